package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// An interceptor wraps a transport to keep the raw bytes of each tools/list result,
// and hands the SDK an empty list instead. The SDK would decode schemas into maps,
// which loses the order of their keys and the digits of large numbers.
type interceptor struct {
	transport sdk.Transport
	sdk.Connection

	mu      sync.Mutex
	methods map[jsonrpc.ID]string // the method of each request that has no response yet
	page    []byte                // the latest tools/list result
	version string                // the protocol version that the server chose
}

func (t *interceptor) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	t.methods = map[jsonrpc.ID]string{}
	t.Connection, err = t.transport.Connect(ctx)
	return t, err
}

// emptyCursor stands for the cursor "", which the SDK would leave out of a request.
// [interceptor.Write] sends it as "".
const emptyCursor = "tooltape:empty-cursor"

func (t *interceptor) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		t.mu.Lock()
		t.methods[request.ID] = request.Method
		t.mu.Unlock()
		request.Params = bytes.ReplaceAll(request.Params, []byte(emptyCursor), nil)
	}
	return t.Connection.Write(ctx, message)
}

func (t *interceptor) Read(ctx context.Context) (jsonrpc.Message, error) {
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

// hasPendingRequest reports whether some request has had no response.
func (t *interceptor) hasPendingRequest() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.methods) > 0
}

func (t *interceptor) lastPage() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.page
}

func (t *interceptor) protocolVersion() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.version
}
