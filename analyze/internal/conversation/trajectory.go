package conversation

import (
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// Trajectory sums up a conversation in one line, as in "find + find → show →
// (reply)". Calls that the provider ran itself are in square brackets.
func (c Conversation) Trajectory() string {
	var parts []string
	for _, step := range c {
		for _, call := range step.Turn.ServerCalls {
			parts = append(parts, "["+call.Name+"]")
		}
		switch {
		case step.Turn.Failure() != "":
			parts = append(parts, "(error)")
		case step.Turn.Rejected:
			parts = append(parts, "(rejected call)")
		case len(step.Turn.Calls) > 0:
			parts = append(parts, strings.Join(wire.CallNames(step.Turn.Calls), " + "))
		case step.Turn.Stop != wire.StopPause:
			parts = append(parts, "(reply)")
		}
	}
	return plain.Excerpt(strings.Join(parts, " → "), 300)
}
