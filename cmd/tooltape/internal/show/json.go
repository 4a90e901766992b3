package show

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/rpc"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// A jsonLine is one exchange in the JSON output.
type jsonLine struct {
	Index        int           `json:"index"`
	Dialect      *wire.Dialect `json:"dialect"`
	Stream       bool          `json:"stream"`
	Status       int           `json:"status"`
	Model        *string       `json:"model"`
	Calls        []call        `json:"tool_calls"`
	ServerCalls  []string      `json:"server_tool_calls"`
	Text         string        `json:"text"`
	InputTokens  *int          `json:"input_tokens"`
	OutputTokens *int          `json:"output_tokens"`
	Error        bool          `json:"error"`

	// Found is left out if the provider ran no tool search.
	Found []string `json:"found,omitzero"`

	Case       string        `json:"case,omitempty"`
	Rep        string        `json:"rep,omitempty"`
	Cut        cassettes.Cut `json:"cut,omitempty"`
	Superseded bool          `json:"superseded,omitempty"`
	MCP        *mcpRequest   `json:"mcp,omitempty"`
}

// An mcpRequest says what was asked of an MCP server.
type mcpRequest struct {
	Server string  `json:"server"`
	Method *string `json:"method"` // null for the client's answer to the server
	Tool   *string `json:"tool"`
}

type call struct {
	Name      string `json:"name"`
	Arguments any    `json:"arguments"` // JSON, or a string if the model wrote invalid JSON
}

func writeJSON(w io.Writer, views iter.Seq2[*view, error]) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for v, err := range views {
		if err != nil {
			return err
		}
		text.Reset()
		if err := encoder.Encode(jsonLineOf(v)); err != nil {
			return err
		}
		if _, err := io.WriteString(w, plain.JSON(text.String())); err != nil {
			return err
		}
	}
	return nil
}

func jsonLineOf(v *view) jsonLine {
	l := jsonLine{
		Index: v.index, Dialect: orNull(v.dialect), Stream: v.prompt.Stream, Status: v.Response.Status,
		Model: orNull(v.turn.Model), Calls: []call{}, ServerCalls: wire.CallNames(v.turn.ServerCalls), Text: v.turn.Text,
		InputTokens: v.turn.Usage.Input, OutputTokens: v.turn.Usage.Output, Error: v.problem() != "",
		Case: v.Case, Rep: v.Rep, Cut: v.cut(), Superseded: v.Superseded, MCP: mcpRequestOf(v.Request),
		Found: wire.FoundTools(v.turn.Parts),
	}
	for _, c := range v.turn.Calls {
		var arguments any = c.Arguments
		if raw := json.RawMessage(c.Arguments); json.Valid(raw) {
			arguments = raw
		}
		l.Calls = append(l.Calls, call{c.Name, arguments})
	}
	return l
}

// mcpRequestOf returns nil for a request that did not go to an MCP server.
func mcpRequestOf(r cassettes.Request) *mcpRequest {
	message, ok := rpc.ParseMCP(r.Body)
	if !ok {
		return nil
	}
	request := &mcpRequest{Server: rpc.ServerName(r.URL), Method: orNull(message.Method)}
	if message.Method == rpc.CallTool {
		request.Tool = orNull(message.Target())
	}
	return request
}

// orNull returns nil for an empty string, so that JSON shows it as null.
func orNull[T ~string](s T) *T {
	if s == "" {
		return nil
	}
	return &s
}
