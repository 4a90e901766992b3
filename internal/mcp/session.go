package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan"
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
func readListing(ctx context.Context, t *interceptor, version string, revision plan.Revision) (*Listing, error) {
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
	if err := listing.readPages(ctx, session, t, revision); err != nil {
		return nil, err
	}
	return listing, nil
}

// readPages adds every page of the tool list to l.
//
// An empty nextCursor is a cursor by the specification, but some servers end
// their list with it. Such a server answers it with its first page, or an error.
func (l *Listing) readPages(ctx context.Context, session *sdk.ClientSession, t *interceptor, revision plan.Revision) error {
	seen := map[string]bool{}
	cursor, size := "", 0
	for {
		_, err := session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
		if err != nil && cursor == emptyCursor && ctx.Err() == nil {
			l.Warnings = append(l.Warnings, fmt.Sprintf("the server gave an empty nextCursor and then refused it, so its tool list is taken to end there: %v", err))
			return nil
		}
		if err != nil {
			return fmt.Errorf("did not list its tools: %w", err)
		}
		result := t.lastPage()
		p, err := decodePage(result)
		if err != nil {
			return fmt.Errorf("sent a tool list that cannot be read: %w", err)
		}
		if cursor == emptyCursor && slices.ContainsFunc(p.tools, l.has) {
			return nil
		}
		l.Tools, l.appOnly = append(l.Tools, p.tools...), append(l.appOnly, p.appOnly...)
		size += len(result)
		cursor = p.next
		switch {
		case size > maxBytes:
			return errors.New("sent a tool list of more than 16 MiB")
		case cursor == "":
			return nil
		case cursor == emptyCursor && (seen[cursor] || revision < plan.Revision2):
			return nil
		case seen[cursor]:
			return errors.New("sent a tool list that never ends: it gave the same nextCursor twice")
		case len(seen)+1 == maxPages:
			return fmt.Errorf("sent a tool list that had not ended after %s", plain.Count(maxPages, "page"))
		}
		seen[cursor] = true
	}
}

func (l *Listing) has(tool catalog.Tool) bool {
	return slices.ContainsFunc(l.Tools, func(listed catalog.Tool) bool { return listed.Name == tool.Name })
}

// A page is one result of tools/list.
type page struct {
	tools   []catalog.Tool
	appOnly []string
	// next is the cursor of the next page. It is "" if there is none, and
	// emptyCursor if the server gave an empty one.
	next string
}

func decodePage(result []byte) (p page, err error) {
	var fields struct {
		NextCursor *string `json:"nextCursor"`
		Tools      []struct {
			Name        string          `json:"name"`
			Description string          `json:"description"`
			InputSchema json.RawMessage `json:"inputSchema"`
		} `json:"tools"`
	}
	if err := json.Unmarshal(result, &fields); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("it has a JSON %s at result.%s", wrong.Value, wrong.Field)
		}
		return page{}, err
	}
	for _, tool := range fields.Tools {
		var schema bytes.Buffer
		if string(tool.InputSchema) != "null" {
			_ = json.Compact(&schema, tool.InputSchema) // fails only if the tool has no schema
		}
		p.tools = append(p.tools, catalog.Tool{Name: tool.Name, Description: tool.Description, Parameters: schema.Bytes()})
	}
	p.appOnly = appOnlyNames(gjson.GetBytes(result, "tools"))
	if fields.NextCursor != nil {
		p.next = cmp.Or(*fields.NextCursor, emptyCursor)
	}
	return p, nil
}
