// Server is the MCP server of the worked example: a public library's front
// desk. It takes its wording from descriptions.json and hint.txt in the folder
// where it runs, so the folders before and after are two versions of it.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type (
	byTitle struct {
		Title string `json:"title"`
	}
	byRef struct {
		Ref string `json:"ref"`
	}
	byBranch struct {
		Branch string `json:"branch"`
	}
	renewal struct {
		Title string `json:"title"`
		Weeks int    `json:"weeks,omitempty"`
	}
)

func main() {
	var wording struct {
		Instructions string
		Tools        map[string]string
	}
	if err := json.Unmarshal(read("descriptions.json"), &wording); err != nil {
		log.Fatal("descriptions.json: ", err)
	}
	hint := string(read("hint.txt"))

	server := mcp.NewServer(&mcp.Implementation{Name: "library", Version: "1"}, &mcp.ServerOptions{Instructions: wording.Instructions})
	tool := func(name string) *mcp.Tool { return &mcp.Tool{Name: name, Description: wording.Tools[name]} }
	desk := newDesk(hint)
	mcp.AddTool(server, tool("lookup"), answer(desk.lookup))
	mcp.AddTool(server, tool("request"), answer(desk.reserve))
	mcp.AddTool(server, tool("release"), answer(desk.cancel))
	mcp.AddTool(server, tool("status"), answer(desk.listLoans))
	mcp.AddTool(server, tool("update"), answer(desk.renew))
	mcp.AddTool(server, tool("info"), answer(desk.hours))
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

func read(name string) []byte {
	data, err := os.ReadFile(name)
	if err != nil {
		log.Fatal("run the server in before or after: ", err)
	}
	return data
}

// answer makes a tool's handler of a function that returns text.
func answer[In any](do func(In) string) mcp.ToolHandlerFor[In, any] {
	return func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: do(in)}}}, nil, nil
	}
}
