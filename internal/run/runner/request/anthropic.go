package request

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/wire"
)

var anthropic = API{
	Dialect: wire.Anthropic,
	SDK:     providers.Anthropic.SDK(),
	Search:  true,
	path:    "/v1/messages", history: "messages",
	opening: anthropicOpening, results: anthropicResults,
}

// anthropicMaxTokens stands in for --max-tokens, which this API requires.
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

// cacheUpToHere asks for prompt caching, which is off by default on this API.
var cacheUpToHere = json.RawMessage(`{"type":"ephemeral"}`)

func anthropicOpening(s plan.Settings, c *Conversation) any {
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
		r.Tools = append(r.Tools, anthropicTool{Name: t.Name, Description: t.Description, Schema: anthropicSchema(t.Parameters), Deferred: t.Deferred})
	}
	if slices.ContainsFunc(c.Tools, func(t wire.Tool) bool { return t.Deferred }) {
		r.Tools = append(r.Tools, anthropicTool{Type: "tool_search_tool_bm25_20251119", Name: "tool_search_tool_bm25"})
	}
	// The last tool is never a deferred one, on which this would be refused.
	if len(r.Tools) > 0 {
		r.Tools[len(r.Tools)-1].Cache = cacheUpToHere
	}
	return r
}

func anthropicResults(results []Result) []any {
	var blocks []anthropicBlock
	for _, r := range results {
		blocks = append(blocks, anthropicBlock{Type: "tool_result", ToolUseID: r.CallID, Content: r.Text})
	}
	return []any{anthropicMessage{"user", blocks}}
}
