package request

import (
	"regexp"

	"github.com/sashabaranov/go-openai"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/wire"
)

var chat = API{
	Dialect: wire.Chat,
	SDK:     providers.OpenAI.SDK(),
	path:    "/chat/completions", history: "messages",
	opening: chatOpening, results: chatResults,
}

var responses = API{
	Dialect: wire.Responses,
	SDK:     providers.OpenAI.SDK(),
	Search:  true,
	path:    "/responses", history: "input",
	opening: responsesOpening, results: responsesResults,
}

// reasoningModel matches the OpenAI models that refuse max_tokens, the only
// name that many compatible servers know. It goes by the model and not by the
// host, so that a request stays the same behind a gateway.
var reasoningModel = regexp.MustCompile(`^(ft:)?(o\d|gpt-[5-9])`)

func function(t wire.Tool) openai.FunctionDefinition {
	return openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: openAISchema(t.Parameters)}
}

func chatOpening(s plan.Settings, c *Conversation) any {
	r := openai.ChatCompletionRequest{Model: s.Model, Stream: true, StreamOptions: &openai.StreamOptions{IncludeUsage: true}}
	if reasoningModel.MatchString(s.Model) {
		r.MaxCompletionTokens = s.MaxTokens
	} else {
		r.MaxTokens = s.MaxTokens //nolint:staticcheck // deprecated by OpenAI alone
	}
	if c.System != "" {
		r.Messages = append(r.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: c.System})
	}
	r.Messages = append(r.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: c.Prompt})
	for _, t := range c.Tools {
		r.Tools = append(r.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: new(function(t))})
	}
	return r
}

func chatResults(results []Result) (entries []any) {
	for _, r := range results {
		// go-openai's message would leave out an empty content, which is required.
		entries = append(entries, map[string]string{"role": openai.ChatMessageRoleTool, "tool_call_id": r.CallID, "content": r.Text})
	}
	return entries
}

func responsesOpening(s plan.Settings, c *Conversation) any {
	r := openai.CreateResponseRequest{
		Model:           s.Model,
		Instructions:    c.System,
		Input:           []openai.ResponseInputMessage{{Role: openai.ChatMessageRoleUser, Content: c.Prompt}},
		MaxOutputTokens: s.MaxTokens,
		Stream:          true,
		// A recorded turn may be continued long after the provider has dropped it.
		Store: new(false),
	}
	search := false
	for _, t := range c.Tools {
		tool := openai.NewResponseFunctionTool(function(t))
		tool.Parameters["strict"] = false // by default the provider rewrites the schema
		if t.Deferred {
			tool.Parameters["defer_loading"], search = true, true
		}
		r.Tools = append(r.Tools, tool)
	}
	if search {
		r.Tools = append(r.Tools, openai.ResponseTool{Type: "tool_search", Parameters: map[string]any{"execution": "server"}})
	}
	return r
}

func responsesResults(results []Result) (entries []any) {
	for _, r := range results {
		entries = append(entries, openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: r.CallID, Output: r.Text})
	}
	return entries
}
