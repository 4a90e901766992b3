package compare

import (
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
)

// shared counts the pair's rows that are one recording on both sides, as after
// --reuse or --approve, and that got the same grade on both.
func (p pair) shared(metric string) (count stats.Count) {
	if p.base.counts[metric].N == 0 { // The base lacks a tool that this check names.
		return count
	}
	baseRows := map[int]*suitereport.Row{}
	for _, row := range p.base.rows {
		baseRows[row.Rep] = row
	}
	for _, row := range p.other.rows {
		base := baseRows[row.Rep]
		if base == nil || !slices.EqualFunc(base.Steps, row.Steps, sameAnswer) {
			continue
		}
		passed, applies := row.Metrics[metric]
		basePassed, baseApplies := base.Metrics[metric]
		if applies && baseApplies && passed == basePassed {
			count.Add(passed)
		}
	}
	return count
}

// sameAnswer reports whether one step's answer is a copy of the other's. Equal
// words do not show that, since a model often repeats itself. A copy also keeps
// the answer's id and both of its times, which are measured to the microsecond.
func sameAnswer(a, b *conversation.Step) bool {
	timed := a.Response.FirstByte > 0
	sameTimes := a.Response.FirstByte == b.Response.FirstByte && a.Response.Duration == b.Response.Duration
	return timed && sameTimes && a.Turn.ID == b.Turn.ID && a.Turn.Text == b.Turn.Text
}
