package wire

import (
	"net/http"
	"slices"
	"strings"
)

// notGenerating are the last words of paths that take a prompt but ask for no answer.
var notGenerating = []string{"count_tokens", "countTokens", "count-tokens", "input_tokens", "tokenize", "cachedContents", "assistants"}

// UnreadModelCall returns the path of a request that looks like a model call but
// is in no dialect, such as Cohere's /v2/chat. For any other request it returns "".
func UnreadModelCall(method, url string, requestBody []byte) string {
	request := newPost(url, requestBody)
	if !strings.EqualFold(method, http.MethodPost) || Detect(method, url, requestBody) != "" {
		return ""
	}
	if slices.Contains(notGenerating, request.verb) {
		return ""
	}
	namesModel := request.has("model") || request.has("agent") || modelInPath(request.path) != ""
	hasPrompt := slices.ContainsFunc([]string{"messages", "message", "contents", "tools"}, request.has)
	byPath := slices.Contains([]string{"completions", "interactions", "invoke-with-response-stream"}, request.verb)
	if namesModel && (hasPrompt || byPath) {
		return request.path
	}
	return ""
}
