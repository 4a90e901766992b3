package request

import (
	"crypto/sha256"
	"fmt"
	"regexp"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/plan"
)

// OpenAI finds a cached prompt by its prompt_cache_key. From GPT-5.6 on, it also
// matches only at breakpoints, and its own breakpoint is after the user's prompt.
// So without one of ours, no case could read the tool list that another wrote.

// takesBreakpoints matches GPT-5.6 and later. Earlier models refuse a breakpoint,
// and match any prefix without one.
var takesBreakpoints = regexp.MustCompile(`^(ft:)?gpt-(5\.([6-9]|\d\d)|[6-9]|[1-9]\d)`)

// marksCache reports whether requests carry OpenAI's cache fields. The user can
// turn all of them off by removing the key with --extra-body.
func marksCache(s plan.Settings) bool {
	key := gjson.GetBytes(s.ExtraBody, "prompt_cache_key")
	removed := key.Exists() && key.Type == gjson.Null
	return s.CacheMarks && !removed
}

// setsBreakpoint reports whether requests mark the end of their shared prefix.
func setsBreakpoint(s plan.Settings) bool {
	return marksCache(s) && takesBreakpoints.MatchString(s.Model)
}

// CacheKey is the same for all conversations that have c's tools and system prompt.
func CacheKey(c *Conversation) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", c.System)
	for _, t := range c.Tools {
		fmt.Fprintf(hash, "%q %q %t", t.Name, t.Description, t.Deferred)
	}
	return fmt.Sprintf("tooltape-%.12x", hash.Sum(nil))
}

// A markedMessage is a message whose end is a breakpoint. Tools cannot carry one,
// so the system prompt does, even if it is empty.
type markedMessage struct {
	Role    string       `json:"role"`
	Content []markedText `json:"content"`
}

type markedText struct {
	Type       string                               `json:"type"`
	Text       string                               `json:"text"`
	Breakpoint openai.ResponsePromptCacheBreakpoint `json:"prompt_cache_breakpoint"`
}

func newMarkedMessage(role, textType, text string) markedMessage {
	return markedMessage{role, []markedText{{textType, text, openai.ResponsePromptCacheBreakpoint{Mode: "explicit"}}}}
}
