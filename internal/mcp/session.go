package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/plain"
)

const (
	lastVersionWithInitialize = "2025-11-25"

	maxPages = 1000
	maxBytes = 16 << 20 // of a message, of a whole tool list, and of appended text
)

var errRefused = errors.New("did not accept the connection")

// converse connects with a version of the protocol, or with the newest if it
// is empty, and reads every page. Its errors continue "the MCP server ...".
func converse(ctx context.Context, t *tap, version string) (*Listing, error) {
	client := sdk.NewClient(&sdk.Implementation{Name: "tooltape", Version: "1"}, &sdk.ClientOptions{Capabilities: new(sdk.ClientCapabilities)})
	session, err := client.Connect(ctx, t, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errRefused, err)
	}
	defer session.Close()

	greeting := session.InitializeResult()
	listing := &Listing{Instructions: greeting.Instructions}
	if greeting.ServerInfo != nil {
		listing.Name = greeting.ServerInfo.Name
	}
	seen := map[string]bool{}
	for cursor, size := "", 0; ; {
		if _, err := session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor}); err != nil {
			return nil, fmt.Errorf("did not list its tools: %w", err)
		}
		page := t.lastPage()
		if cursor, err = listing.add(page); err != nil {
			return nil, fmt.Errorf("sent a tool list that cannot be read: %w", err)
		}
		switch size += len(page); {
		case size > maxBytes:
			return nil, errors.New("sent a tool list of more than 16 MiB")
		case cursor == "":
			return listing, nil
		case seen[cursor]:
			return nil, errors.New("sent a tool list that never ends: it gave the same nextCursor twice")
		case len(seen)+1 == maxPages:
			return nil, fmt.Errorf("sent a tool list that had not ended after %s", plain.Count(maxPages, "page"))
		}
		seen[cursor] = true
	}
}

// add takes in the result of tools/list and returns its cursor.
func (l *Listing) add(result []byte) (cursor string, err error) {
	var page struct {
		NextCursor string `json:"nextCursor"`
		Tools      []struct {
			Name        string          `json:"name"`
			Description string          `json:"description"`
			InputSchema json.RawMessage `json:"inputSchema"`
		} `json:"tools"`
	}
	if err := json.Unmarshal(result, &page); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("it has a JSON %s at result.%s", wrong.Value, wrong.Field)
		}
		return "", err
	}
	for _, tool := range page.Tools {
		var schema bytes.Buffer
		if string(tool.InputSchema) != "null" {
			_ = json.Compact(&schema, tool.InputSchema) // fails only if there is none
		}
		l.Tools = append(l.Tools, catalog.Tool{Name: tool.Name, Description: tool.Description, Parameters: schema.Bytes()})
	}
	return page.NextCursor, nil
}

// A tap is a transport that takes the results of tools/list as bytes. The SDK
// would decode schemas into maps, which loses the order of their keys and the
// digits of large numbers.
type tap struct {
	transport sdk.Transport
	sdk.Connection

	mu      sync.Mutex
	methods map[jsonrpc.ID]string // of the requests that await an answer
	page    []byte
	version string // that initialize settled on
}

func (t *tap) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	t.methods = map[jsonrpc.ID]string{}
	t.Connection, err = t.transport.Connect(ctx)
	return t, err
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		t.mu.Lock()
		t.methods[request.ID] = request.Method
		t.mu.Unlock()
	}
	return t.Connection.Write(ctx, message)
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	if response, ok := message.(*jsonrpc.Response); ok {
		t.mu.Lock()
		defer t.mu.Unlock()
		switch t.methods[response.ID] {
		case "initialize":
			t.version = gjson.GetBytes(response.Result, "protocolVersion").String()
		case "tools/list":
			t.page, response.Result = response.Result, json.RawMessage(`{"tools":[]}`)
		}
		delete(t.methods, response.ID)
	}
	return message, err
}

// unanswered reports whether the server left a request without any answer.
func (t *tap) unanswered() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.methods) > 0
}

func (t *tap) lastPage() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.page
}

func (t *tap) protocolVersion() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.version
}
