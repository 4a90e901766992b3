package trafficdiff

import (
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// finding returns the paragraphs with which the report opens.
func (d *diff) finding() []string {
	return lists.NonEmpty(strings.Join(lists.NonEmpty(d.conversationsSentence(), d.callsSentence()), " "), d.otherSentence())
}

func (d *diff) conversationsSentence() string {
	if len(d.base.threads)+len(d.other.threads) == 0 {
		return "Neither recording has a conversation that tooltape can read."
	}
	counts := lists.NonEmpty(
		plain.NumberIfAny(len(d.changed), "changed"),
		plain.NumberIfAny(len(d.added), "added"),
		plain.NumberIfAny(len(d.removed), "removed"),
		plain.NumberIfAny(d.recordedAgain, "recorded again with the same prompts, calls and replies"),
		plain.NumberIfAny(d.unchanged, "unchanged"),
	)
	return "Conversations: " + strings.Join(counts, ", ") + "."
}

func (d *diff) callsSentence() string {
	if len(d.changed) == 0 {
		return ""
	}
	edits := "No edit to prompts or tools was found"
	if n := len(lists.Filter(d.edits.all, func(e *edit) bool { return !e.isResult() })); n > 0 {
		edits = "Prompts, tools and settings have " + plain.Count(n, "edit")
	}
	if n := len(lists.Filter(d.changed, func(c *difference) bool { return c.callsTurn > 0 })); n > 0 {
		return fmt.Sprintf("%s, and the model's calls differ in %s.", edits, plain.Count(n, "conversation"))
	}
	return edits + ", and the changed conversations have the same calls as before."
}

func (d *diff) otherSentence() string {
	if len(d.requests) == 0 {
		return ""
	}
	var all requestGroup
	for _, g := range d.requests {
		all.Changed += g.Changed
		all.Added += g.Added
		all.Removed += g.Removed
		all.Unchanged += g.Unchanged
	}
	counts := lists.NonEmpty(
		plain.NumberIfAny(all.Changed, "with another answer"),
		plain.NumberIfAny(all.Added, "added"),
		plain.NumberIfAny(all.Removed, "removed"),
		plain.NumberIfAny(all.Unchanged, "unchanged"),
	)
	return "Requests outside conversations: " + strings.Join(counts, ", ") + "."
}

// warnings say what the comparison could not see.
func (d *diff) warnings() []string {
	warnings := []string{}
	for _, s := range []*side{d.base, d.other} {
		for _, warning := range s.log.UnreadWarnings() {
			warnings = append(warnings, s.label+": "+warning)
		}
		if failed := lists.Filter(s.threads, func(t *thread) bool { return t.Last().Failure() != "" }); len(failed) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s has %s whose last request got an error, or an answer that cannot be read: %s.",
				s.label, plain.Count(len(failed), "conversation"), plain.ShortList(lists.Map(failed, (*thread).title))))
		}
		if n := s.countUnreadPrompts(); n > 0 {
			warnings = append(warnings, fmt.Sprintf("%s has %s with no prompt that tooltape can read, so edits there are not shown.", s.label, plain.Count(n, "model call")))
		}
	}
	if d.olderVersions > 0 {
		warnings = append(warnings, fmt.Sprintf("%s has %s with the same opening as one that it kept. If the old version is no longer used, `record --prune` drops it, and the edits are then shown here.",
			d.other.label, plain.Count(d.olderVersions, "added conversation")))
	}
	return warnings
}

// lines says what changed in a conversation, apart from its edits.
func (d *diff) lines(c *difference) (lines []string) {
	if turn := c.callsTurn; turn > 0 {
		lines = append(lines, fmt.Sprintf("The calls first differ at turn %d%s:", turn, d.exchangesAt(c, turn)))
		before, after := excerpts(c.base.action(turn-1), c.other.action(turn-1))
		lines = append(lines, d.base.label+": "+before, d.other.label+": "+after)
	}
	if turn := c.unexplainedTurn; turn > 0 {
		lines = append(lines, fmt.Sprintf("The request of turn %d differs in a part that is not shown here, such as an image's content%s.", turn, d.exchangesAt(c, turn)))
	}
	if turn := c.replyTurn; turn > 0 && c.callsTurn == 0 {
		lines = append(lines, fmt.Sprintf("The calls are the same. The model's text first differs at turn %d%s.", turn, d.exchangesAt(c, turn)))
	}
	return lines
}

// exchangesAt gives a turn's numbers on both sides, as "tooltape show" takes them.
func (d *diff) exchangesAt(c *difference, turn int) string {
	var places []string
	for _, t := range []*thread{c.base, c.other} {
		if turn <= len(t.Conversation) {
			places = append(places, fmt.Sprintf("%d of %s", t.Conversation[turn-1].Index, t.side.label))
		}
	}
	return " (exchange " + strings.Join(places, ", ") + ")"
}

// excerpts shortens two texts, and keeps the place at which they first differ.
func excerpts(a, b string) (string, string) {
	const width, context = 160, 40
	x, y := []rune(a), []rune(b)
	same := 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	if same > width-context {
		a = string(x[:context]) + "…" + string(x[same-context:])
		b = string(y[:context]) + "…" + string(y[same-context:])
	}
	return plain.Distinguish(plain.Excerpt(a, width), plain.Excerpt(b, width))
}
