package runner

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A trialPlayer plays the rows of an inquiry, a few at a time, under one budget.
type trialPlayer struct {
	*executor
	ctx context.Context
	// positions has the order in which the rows were asked for.
	positions map[tags]int
	lastNote  time.Time

	// end is how the last batch that was sent ended.
	end ending
	// stopped is why nothing more is sent. refused tells of a row that the
	// provider will never answer, which ends only that row's case.
	stopped, refused error
}

func newTrialPlayer(ctx context.Context) *trialPlayer {
	return &trialPlayer{ctx: ctx, positions: map[tags]int{}, lastNote: time.Now()}
}

// play is the [plan.Player] of a live run.
func (p *trialPlayer) play(trials []plan.Trial) [][]*cassettes.Exchange {
	conversations := make([][]*cassettes.Exchange, len(trials))
	var rows []*row
	for i, t := range trials {
		r := suiteRow(t.Plan, t.Row, true)
		r.rep, r.label = t.RepTag, fmt.Sprintf("%s (%s, %s)", t.Row.Case.ID, t.Row.Mode, t.RepTag)
		r.advice = "`tooltape show` on the inquiry's cassette has the request."
		r.ended = func(exchanges []*cassettes.Exchange) { conversations[i] = exchanges }
		p.positions[r.tags] = len(p.positions)
		rows = append(rows, r)
	}
	if p.stopped == nil {
		p.stopped = p.run(rows)
	}
	// A batch is too short for its own lines of progress.
	if time.Since(p.lastNote) >= logInterval {
		p.lastNote = time.Now()
		note(p.options.Notes, "%s so far, %s", plain.Count(len(p.positions), "row"), p.spending.Total())
	}
	return conversations
}

// run replays or sends some rows. It returns an error if the inquiry must stop.
func (p *trialPlayer) run(rows []*row) error {
	w, err := planWork(p.ctx, p.api, rows, p.lookUp)
	if err != nil {
		p.end = unfinished
		return err
	}
	p.end, err = p.execute(p.ctx, w)
	if p.end == restRefused {
		p.refused = err
		return nil
	}
	return err
}

// rank orders the cassette as the rows were asked for, so that it does not depend
// on which answer arrived first. Rows that this run did not reach come last.
func (p *trialPlayer) rank(caseTag, rep string) int {
	if position, asked := p.positions[tags{caseTag, rep}]; asked {
		return position
	}
	return math.MaxInt
}
