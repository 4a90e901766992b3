package runner

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/text/plain"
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
	sample usageSample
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
	sample      usageSample
}

// A rowState says how a row ends in the recording.
type rowState int

const (
	missing  rowState = iota // one of the row's requests is not recorded
	failed                   // the row's last recorded request got an error
	complete                 // every request has an answer
)

// A finder returns the recorded reply to one of a row's requests, or nil if
// there is none. It never contacts the provider, and is safe for concurrent use.
type finder func(ctx context.Context, r *row, body []byte) (*reply, error)

// manyRows is the number of rows at which planning takes several seconds.
const manyRows = 50_000

// planWork plans the job's rows, and tells the user first if that will be slow.
func (j *job) planWork(ctx context.Context, find finder) (work, error) {
	if len(j.rows) >= manyRows {
		note(j.Notes, "Building the requests of %s to see which are recorded.", plain.Count(len(j.rows), j.rowNoun))
	}
	return planWork(ctx, j.endpoint.api, j.rows, find)
}

// planWork finds out how much of each row is recorded.
//
// It also looks up the rows that are not selected. A run with --approve or
// --fresh keeps only the answers that were looked up, so this is what stops a
// narrow run from dropping the other rows.
func planWork(ctx context.Context, api request.API, rows []*row, find finder) (work, error) {
	tasks := make([]task, len(rows))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, r := range rows {
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() (err error) {
			tasks[i], err = planRow(ctx, api, r, find)
			return err
		})
	}
	err := workers.Wait()
	if ctx.Err() != nil {
		return work{}, errInterrupted
	}

	var w work
	for _, t := range tasks {
		w.answersFound += t.answeredTurns
		w.sample.add(t.sample)
		if t.selected {
			w.tasks = append(w.tasks, t)
		}
	}
	return w, err
}

// errNoAnswer ends a conversation at the first request that must be sent.
var errNoAnswer = errors.New("the recording has no answer")

// planRow follows a row's conversation as far as the recording answers it.
func planRow(ctx context.Context, api request.API, r *row, find finder) (task, error) {
	t := task{row: r}
	err := r.converse(api, func(_ int, body []byte) (reply, error) {
		t.requestSize = len(body)
		got, err := find(ctx, r, body)
		if got == nil {
			return reply{}, cmp.Or(err, errNoAnswer)
		}
		t.sample.add(sampleOf(len(body), got.Turn.Usage))
		if got.stale && r.selected {
			return reply{}, errNoAnswer
		}
		if !got.Answered() {
			t.state = failed
			return reply{}, errNoAnswer
		}
		t.answeredTurns++
		return *got, nil
	})
	if errors.Is(err, errNoAnswer) {
		return t, nil
	}
	t.state = complete
	return t, err
}

// withState returns the tasks that are in one of the given states.
func (w work) withState(states ...rowState) []task {
	return slices.DeleteFunc(slices.Clone(w.tasks), func(t task) bool { return !slices.Contains(states, t.state) })
}

// pending returns the tasks for which a live run must send requests.
func (w work) pending() []task { return w.withState(missing, failed) }
