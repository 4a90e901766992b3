package trafficdiff

import (
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/text/lists"
)

type diffJSON struct {
	Kind string `json:"kind"`
	// Comparisons is always empty, because nothing gets a verdict.
	Comparisons   []struct{}      `json:"comparisons"`
	Edits         []editJSON      `json:"edits"`
	Changed       []changedJSON   `json:"changed"`
	Added         []threadJSON    `json:"added"`
	Removed       []threadJSON    `json:"removed"`
	RecordedAgain int             `json:"recorded_again"`
	Unchanged     int             `json:"unchanged"`
	OtherRequests []*requestGroup `json:"other_requests"`
	Recordings    []recordingJSON `json:"recordings"`
	Warnings      []string        `json:"warnings"`
}

type editJSON struct {
	Number int `json:"number"`
	changes.Change
	Conversations int `json:"conversations"`
}

type threadJSON struct {
	Title string `json:"title"`
	Case  string `json:"case,omitempty"`
	Rep   string `json:"rep,omitempty"`
	// Exchange is the number of the first request, as "tooltape show" takes it.
	Exchange int `json:"exchange"`
	Turns    int `json:"turns"`
}

type changedJSON struct {
	Base        threadJSON `json:"base"`
	Other       threadJSON `json:"other"`
	Edits       []int      `json:"edits"`
	Calls       *callsJSON `json:"calls,omitempty"`
	TextTurn    int        `json:"text_turn,omitempty"`
	Unexplained int        `json:"unexplained_turn,omitempty"`
}

type callsJSON struct {
	Turn  int    `json:"turn"`
	Base  string `json:"base"`
	Other string `json:"other"`
}

type recordingJSON struct {
	Name  string       `json:"name"`
	Usage usage.Totals `json:"usage"`
	// Unread counts, by URL, the other requests that look like model calls.
	Unread map[string]int `json:"unread,omitempty"`
}

func (d *diff) json() any {
	return diffJSON{
		Kind:          "traffic",
		Comparisons:   []struct{}{},
		Edits:         lists.Map(d.edits.all, func(e *edit) editJSON { return editJSON{e.number, e.example, e.conversations} }),
		Changed:       lists.Map(d.changed, (*difference).json),
		Added:         lists.Map(d.added, (*thread).json),
		Removed:       lists.Map(d.removed, (*thread).json),
		RecordedAgain: d.recordedAgain,
		Unchanged:     d.unchanged,
		OtherRequests: d.requests,
		Recordings:    []recordingJSON{d.base.json(), d.other.json()},
		Warnings:      d.warnings(),
	}
}

func (s *side) json() recordingJSON { return recordingJSON{s.label, s.usage, s.log.Unread} }

func (t *thread) json() threadJSON {
	return threadJSON{t.title(), t.first().Case, t.first().Rep, t.first().Index, len(t.Conversation)}
}

func (c *difference) json() changedJSON {
	out := changedJSON{Base: c.base.json(), Other: c.other.json(), Edits: c.editNumbers(), TextTurn: c.replyTurn, Unexplained: c.unexplainedTurn}
	if turn := c.callsTurn; turn > 0 {
		out.Calls = &callsJSON{turn, c.base.action(turn - 1), c.other.action(turn - 1)}
	}
	return out
}
