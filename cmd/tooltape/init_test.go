package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func init() { programs["mcpserver"] = mcpServer }

// mcpserver FILE serves the tools in a JSON list over stdio, one to a page.
func mcpServer() {
	var tools []*mcp.Tool
	data, err := os.ReadFile(os.Args[1])
	if err == nil {
		err = json.Unmarshal(data, &tools)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "mcpserver:", err)
		os.Exit(9)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "@acme/garden"}, &mcp.ServerOptions{PageSize: 1})
	for _, tool := range tools {
		server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			panic("a tool was called")
		})
	}
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}
