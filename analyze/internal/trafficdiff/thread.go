package trafficdiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// A thread is a conversation of one side.
type thread struct {
	conversation.Conversation
	side *side
	// partner is the same conversation on the other side, or nil.
	partner *thread
	// bytes is equal for conversations whose requests match and whose answers are identical.
	bytes digest
}

func newThread(s *side, c conversation.Conversation) *thread {
	t := &thread{Conversation: c, side: s}
	var parts []string
	for turn := range c {
		e := t.exchange(turn)
		answer := e.answer.Bytes()
		parts = append(parts, c[turn].Host, string(e.request[:]), string(answer[:]))
	}
	t.bytes = digestOf(parts...)
	return t
}

// exchange returns the exchange of a turn, which is counted from 0.
func (t *thread) exchange(turn int) exchange { return t.side.exchanges[t.Conversation[turn].Index] }

func (t *thread) first() *conversation.Step { return t.Conversation[0] }

// tagged returns a digest of the texts and of the conversation's case and rep.
func (t *thread) tagged(texts ...string) digest {
	return digestOf(append([]string{t.first().Case, t.first().Rep}, texts...)...)
}

func (t *thread) opening() string { return strings.Join(t.OpeningMessages(), " ") }

func (t *thread) beginning() digest { return t.tagged(t.opening()) }

// title names the conversation by its case, or else by its first words.
func (t *thread) title() string {
	first := t.first()
	if first.Case != "" && first.Rep != "" {
		return first.Case + ", rep " + first.Rep
	}
	return cmp.Or(first.Case, plain.Excerpt(t.opening(), 80), fmt.Sprint("exchange ", first.Index))
}

// A message is one that a request added, as text.
type message struct{ author, text string }

// messages returns what the program said in all turns, apart from tool results. An
// assistant's message is among them only if it is not a recorded answer.
func (t *thread) messages() (said []message) {
	for _, step := range t.Conversation {
		for _, m := range step.Input {
			if m.Role != wire.ToolResult {
				said = append(said, message{string(m.Role), textOf(m)})
			}
		}
	}
	return said
}

// results returns the tool results that a turn's request added. Their authors are tools.
func (t *thread) results(turn int) (results []message) {
	toolOfCall := map[string]string{}
	if turn > 0 {
		for _, call := range t.Conversation[turn-1].Turn.Calls {
			toolOfCall[call.ID] = call.Name
		}
	}
	for _, m := range t.Conversation[turn].Input {
		if m.Role == wire.ToolResult {
			results = append(results, message{cmp.Or(m.Name, toolOfCall[m.CallID], "a tool"), textOf(m)})
		}
	}
	return results
}

// textOf returns a message's text, with its calls and a description of its attachments.
func textOf(m wire.Message) string {
	texts := append([]string{m.Text}, lists.Map(m.Calls, callText)...)
	for _, part := range m.Parts {
		if part.Kind == wire.AttachmentPart {
			texts = append(texts, fmt.Sprintf("[%s: %s]", part.Name, part.Text))
		}
	}
	return strings.Join(lists.NonEmpty(texts...), "\n")
}

func callsOf(step *conversation.Step) []wire.Call {
	return slices.Concat(step.Turn.ServerCalls, step.Turn.Calls)
}

// callText writes a call without its id, which is new in each recording.
func callText(call wire.Call) string { return call.Name + " " + canonical(call.Arguments) }

// canonical gives JSON one spelling, and keeps every digit of its numbers. Other
// text is returned as it is.
func canonical(text string) string {
	value := jsontext.Value(text)
	if value.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false)) != nil {
		return text
	}
	return string(value)
}

// action says what the model did in a turn, which is counted from 0.
func (t *thread) action(turn int) string {
	if turn >= len(t.Conversation) {
		return "(no such turn)"
	}
	step := t.Conversation[turn]
	calls := strings.Join(lists.Map(callsOf(step), callText), " + ")
	switch {
	case step.Failure() != "":
		return "(error: " + step.Failure() + ")"
	case step.Turn.Rejected:
		return "(rejected call)"
	case step.Refused():
		return strings.TrimSpace(calls + " (refusal)")
	case step.Truncated():
		return strings.TrimSpace(calls + " (out of tokens)")
	}
	return cmp.Or(calls, "(reply)")
}
