package modelcall

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/rpc"
	"github.com/tooltape/tooltape/internal/wire"
)

// MCPTitle names the server, method and tool of an exchange with an MCP server, as
// in "tickets: tools/call create_ticket". It returns "" for any other exchange.
func MCPTitle(e *cassettes.Exchange) string {
	request, ok := rpc.ParseMCP(e.Request.Body)
	if !ok {
		return ""
	}
	return rpc.ServerName(e.Request.URL) + ": " + request.Title()
}

// ListedTools returns the tools that an MCP server listed in e, if any.
func ListedTools(e *cassettes.Exchange) (tools []wire.Tool) {
	if request, _ := rpc.ParseMCP(e.Request.Body); request.Method != rpc.ListTools {
		return nil
	}
	answer, _ := rpc.AnswerIn(e.Response.Body)
	for _, tool := range gjson.GetBytes(answer.Result(), "tools").Array() {
		tools = append(tools, wire.Tool{Definition: wire.Definition{
			Name: tool.Get("name").Str, Description: tool.Get("description").Str, Parameters: json.RawMessage(tool.Get("inputSchema").Raw),
		}})
	}
	return tools
}
