package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/plain"
)

const (
	// These are versions of the protocol.
	lastVersionWithInitialize = "2025-11-25"
	newestVersion             = "" // whichever the SDK prefers

	maxPages = 1000
	maxBytes = 16 << 20 // applies to one message, to a whole tool list, and to appended text
)

var errRefused = errors.New("did not accept the connection")

// readListing connects with the given version of the protocol and reads every page
// of the tool list. Its errors are written to follow the words "the MCP server".
func readListing(ctx context.Context, t *interceptor, version string) (*Listing, error) {
	client := sdk.NewClient(&sdk.Implementation{Name: "tooltape", Version: "1"}, &sdk.ClientOptions{Capabilities: new(sdk.ClientCapabilities)})
	session, err := client.Connect(ctx, t, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errRefused, err)
	}
	defer session.Close()

	handshake := session.InitializeResult()
	listing := &Listing{Instructions: handshake.Instructions}
	if handshake.ServerInfo != nil {
		listing.Name = handshake.ServerInfo.Name
	}
	seen := map[string]bool{}
	cursor, size := "", 0
	for {
		if _, err := session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor}); err != nil {
			return nil, fmt.Errorf("did not list its tools: %w", err)
		}
		page := t.lastPage()
		cursor, err = listing.addPage(page)
		if err != nil {
			return nil, fmt.Errorf("sent a tool list that cannot be read: %w", err)
		}
		size += len(page)
		switch {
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

// addPage adds the tools in one result of tools/list, and returns the cursor of the next page.
func (l *Listing) addPage(result []byte) (cursor string, err error) {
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
			_ = json.Compact(&schema, tool.InputSchema) // fails only if the tool has no schema
		}
		l.Tools = append(l.Tools, catalog.Tool{Name: tool.Name, Description: tool.Description, Parameters: schema.Bytes()})
	}
	return page.NextCursor, nil
}
