package request

import (
	"slices"

	"github.com/sashabaranov/go-openai"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/wire"
)

var responses = API{
	Dialect:       wire.Responses,
	SDK:           providers.OpenAI.SDK(),
	Search:        true,
	path:          "/responses",
	keyHeader:     "Authorization",
	keyPrefix:     "Bearer ",
	firstRequest:  responsesFirstRequest,
	historyField:  "input",
	callEntries:   responsesCalls,
	resultEntries: responsesResults,
}

func responsesFirstRequest(s plan.Settings, c *Conversation) any {
	r := openai.CreateResponseRequest{
		Model:           s.Model,
		Instructions:    c.System,
		Input:           []openai.ResponseInputMessage{{Role: openai.ChatMessageRoleUser, Content: c.Prompt}},
		MaxOutputTokens: s.MaxTokens,
		Stream:          true,
		// Each request carries its whole history, because a run may resume long
		// after the provider has deleted a stored response.
		Store: new(false),
	}
	if marksCache(s) {
		r.PromptCacheKey = CacheKey(c)
	}
	if setsBreakpoint(s) {
		// Instructions cannot carry a breakpoint. A developer message means the same, and can.
		r.Instructions = ""
		r.Input = []any{
			newMarkedMessage(openai.ChatMessageRoleDeveloper, "input_text", c.System),
			openai.ResponseInputMessage{Role: openai.ChatMessageRoleUser, Content: c.Prompt},
		}
	}
	for _, t := range c.Tools {
		tool := openai.NewResponseFunctionTool(openAIFunction(s, t))
		tool.Parameters["strict"] = false // strict mode, the default, rewrites the schema
		if t.Deferred {
			tool.Parameters["defer_loading"] = true
		}
		r.Tools = append(r.Tools, tool)
	}
	if slices.ContainsFunc(c.Tools, isDeferred) {
		r.Tools = append(r.Tools, openai.ResponseTool{Type: "tool_search", Parameters: map[string]any{"execution": "server"}})
	}
	return r
}

func responsesCalls(text string, calls []wire.Call) (entries []any) {
	if text != "" {
		entries = append(entries, textMessage{openai.ChatMessageRoleAssistant, text})
	}
	for _, call := range calls {
		entries = append(entries, map[string]string{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Arguments})
	}
	return entries
}

func responsesResults(results []Result) (entries []any) {
	for _, r := range results {
		entries = append(entries, openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: r.CallID, Output: r.Text})
	}
	return entries
}
