package request

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/wire"
)

var anthropic = API{
	Dialect:       wire.Anthropic,
	SDK:           providers.Anthropic.SDK(),
	Search:        true,
	path:          "/v1/messages",
	header:        http.Header{"Anthropic-Version": {"2023-06-01"}},
	keyHeader:     "X-Api-Key",
	firstRequest:  anthropicFirstRequest,
	historyField:  "messages",
	callEntries:   anthropicCalls,
	resultEntries: anthropicResults,
}

// anthropicMaxTokens is used when --max-tokens is not given, since this API requires a limit.
const anthropicMaxTokens = 4096

type anthropicRequest struct {
	Model     string             `json:"model"`
	MaxTokens int                `json:"max_tokens"`
	Stream    bool               `json:"stream"`
	System    []anthropicBlock   `json:"system,omitempty"`
	Messages  []anthropicMessage `json:"messages"`
	Tools     []anthropicTool    `json:"tools,omitempty"`
}

type anthropicMessage struct {
	Role    string `json:"role"`
	Content any    `json:"content"`
}

type anthropicBlock struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	ToolUseID string          `json:"tool_use_id,omitempty"`
	Content   string          `json:"content,omitempty"`
	Cache     json.RawMessage `json:"cache_control,omitempty"`
}

type anthropicTool struct {
	Type        string          `json:"type,omitempty"`
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"input_schema,omitempty"`
	Deferred    bool            `json:"defer_loading,omitempty"`
	Cache       json.RawMessage `json:"cache_control,omitempty"`
}

// cacheUpToHere asks the provider to cache the prompt up to the marked block.
// This API caches nothing unless it is asked.
var cacheUpToHere = json.RawMessage(`{"type":"ephemeral"}`)

func anthropicFirstRequest(s plan.Settings, c *Conversation) any {
	r := anthropicRequest{
		Model:     s.Model,
		MaxTokens: cmp.Or(s.MaxTokens, anthropicMaxTokens),
		Stream:    true,
		Messages:  []anthropicMessage{{"user", c.Prompt}},
	}
	if c.System != "" {
		r.System = []anthropicBlock{{Type: "text", Text: c.System, Cache: cacheUpToHere}}
	}
	for _, t := range c.Tools {
		r.Tools = append(r.Tools, anthropicTool{Name: t.Name, Description: t.Description, Schema: s.SentSchema(t.Parameters), Deferred: t.Deferred})
	}
	if slices.ContainsFunc(c.Tools, isDeferred) {
		r.Tools = append(r.Tools, anthropicTool{Type: "tool_search_tool_bm25_20251119", Name: "tool_search_tool_bm25"})
	}
	// The API refuses a cache mark on a deferred tool. The last tool is never
	// deferred, because the search tool follows any that are.
	if len(r.Tools) > 0 {
		r.Tools[len(r.Tools)-1].Cache = cacheUpToHere
	}
	return r
}

func anthropicCalls(text string, calls []wire.Call) []any {
	var blocks []anthropicBlock
	if text != "" {
		blocks = append(blocks, anthropicBlock{Type: "text", Text: text})
	}
	for _, call := range calls {
		blocks = append(blocks, anthropicBlock{Type: "tool_use", ID: call.ID, Name: call.Name, Input: json.RawMessage(call.Arguments)})
	}
	return []any{anthropicMessage{"assistant", blocks}}
}

// anthropicResults puts all of a turn's results in one message, as the API requires.
func anthropicResults(results []Result) []any {
	var blocks []anthropicBlock
	for _, r := range results {
		blocks = append(blocks, anthropicBlock{Type: "tool_result", ToolUseID: r.CallID, Content: r.Text})
	}
	return []any{anthropicMessage{"user", blocks}}
}
