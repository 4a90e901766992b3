package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/parallel"
	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/run/spending"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A work value is the plan of what a run must do. It is computed from the rows
// and the recording alone, before anything is sent.
type work struct {
	// tasks has one entry for each selected row, in the order of the rows.
	tasks []task
	// answersFound counts the recorded answers that the rows use, including
	// rows that are not selected.
	answersFound int
	// sample holds the token usage of the recorded answers, for estimating cost.
	sample spending.Sample
}

// A task is a row, and how much of that row is already recorded.
type task struct {
	*row
	state rowState
	// answeredTurns is how many of the row's requests have a recorded answer.
	answeredTurns int
	// requestSize is the length in bytes of the first request that has no
	// answer. For a complete row, it is the length of the last request.
	requestSize int
	sample      spending.Sample
}

// A rowState says how a row ends in the recording.
type rowState int

const (
	missing  rowState = iota // one of the row's requests is not recorded
	failed                   // the row's last recorded request got an error
	complete                 // every request has an answer
)

// A finder returns the recorded exchange for one of a row's requests, or nil if
// there is none. If --fresh is going to replace the exchange, it is marked as
// superseded. A finder never contacts the provider, and is safe for concurrent use.
type finder func(ctx context.Context, r *row, body []byte) (*cassettes.Exchange, error)

// planWork finds out how much of each row is recorded.
//
// It also looks up the rows that are not selected. A run with --approve or
// --fresh keeps only the answers that were looked up, so this is what stops a
// narrow run from dropping the other rows.
func planWork(ctx context.Context, api request.API, rows []*row, find finder) (work, error) {
	var w work
	planOne := func(r *row) (task, error) { return planRow(ctx, api, r, find) }
	for t, err := range parallel.Map(parallel.Values(rows), planOne) {
		if ctx.Err() != nil {
			return work{}, errInterrupted
		}
		if err != nil {
			return work{}, err
		}
		w.answersFound += t.answeredTurns
		w.sample.Add(t.sample)
		if t.selected {
			w.tasks = append(w.tasks, t)
		}
	}
	return w, nil
}

// errNoAnswer ends a conversation at the first request that must be sent.
var errNoAnswer = errors.New("the recording has no answer")

// planRow follows a row's conversation as far as the recording answers it.
func planRow(ctx context.Context, api request.API, r *row, find finder) (task, error) {
	t := task{row: r}
	err := r.converse(api, func(_ int, body []byte) (reply, error) {
		t.requestSize = len(body)
		recorded, err := find(ctx, r, body)
		if err != nil || recorded == nil {
			return reply{}, cmp.Or(err, errNoAnswer)
		}
		got := replyOf(recorded)
		t.sample.Add(spending.SampleOf(len(body), got.Turn.Usage))
		if recorded.Superseded && r.selected {
			return reply{}, errNoAnswer
		}
		if !got.Answered() {
			t.state = failed
			return reply{}, errNoAnswer
		}
		t.answeredTurns++
		return got, nil
	})
	if errors.Is(err, errNoAnswer) {
		return t, nil
	}
	t.state = complete
	return t, err
}

// withState returns the tasks that are in one of the given states.
func (w work) withState(states ...rowState) []task {
	return lists.Filter(w.tasks, func(t task) bool { return slices.Contains(states, t.state) })
}
