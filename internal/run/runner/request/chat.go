package request

import (
	"regexp"

	"github.com/sashabaranov/go-openai"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/wire"
)

var chat = API{
	Dialect:       wire.Chat,
	SDK:           providers.OpenAI.SDK(),
	path:          "/chat/completions",
	keyHeader:     "Authorization",
	keyPrefix:     "Bearer ",
	firstRequest:  chatFirstRequest,
	historyField:  "messages",
	callEntries:   chatCalls,
	resultEntries: chatResults,
}

// reasoningModel matches the OpenAI models that refuse max_tokens and need
// max_completion_tokens. Other models get max_tokens, because many compatible
// servers know no other name. The model decides and the host does not, so that
// a request stays the same behind a gateway.
var reasoningModel = regexp.MustCompile(`^(ft:)?(o\d|gpt-[5-9])`)

func openAIFunction(s plan.Settings, t wire.Tool) openai.FunctionDefinition {
	return openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: s.SentSchema(t.Parameters)}
}

func chatFirstRequest(s plan.Settings, c *Conversation) any {
	r := openai.ChatCompletionRequest{Model: s.Model, Stream: true, StreamOptions: &openai.StreamOptions{IncludeUsage: true}}
	if reasoningModel.MatchString(s.Model) {
		r.MaxCompletionTokens = s.MaxTokens
	} else {
		r.MaxTokens = s.MaxTokens //nolint:staticcheck // only OpenAI has deprecated it
	}
	if c.System != "" {
		r.Messages = append(r.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: c.System})
	}
	r.Messages = append(r.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: c.Prompt})
	for _, t := range c.Tools {
		r.Tools = append(r.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: new(openAIFunction(s, t))})
	}
	if !marksCache(s) {
		return r
	}
	marked := markedChatRequest{ChatCompletionRequest: r, CacheKey: CacheKey(c), Messages: r.Messages}
	if setsBreakpoint(s) {
		prompt := r.Messages[len(r.Messages)-1]
		marked.Messages = []any{newMarkedMessage(openai.ChatMessageRoleSystem, "text", c.System), prompt}
	}
	return marked
}

// A markedChatRequest adds the cache fields, which go-openai's type lacks.
type markedChatRequest struct {
	openai.ChatCompletionRequest
	Messages any    `json:"messages"`
	CacheKey string `json:"prompt_cache_key"`
}

func chatCalls(text string, calls []wire.Call) []any {
	message := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: text}
	for _, call := range calls {
		function := openai.FunctionCall{Name: call.Name, Arguments: call.Arguments}
		message.ToolCalls = append(message.ToolCalls, openai.ToolCall{ID: call.ID, Type: openai.ToolTypeFunction, Function: function})
	}
	return []any{message}
}

func chatResults(results []Result) (entries []any) {
	for _, r := range results {
		// go-openai's message type would omit an empty content, but the API requires it.
		entries = append(entries, map[string]string{"role": openai.ChatMessageRoleTool, "tool_call_id": r.CallID, "content": r.Text})
	}
	return entries
}
