package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/run/spending"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// An executor sends the requests that planned work still needs. It can execute
// several batches of work in turn, and they share its budget and its rate limit.
type executor struct {
	client
	options Options
	// rowNoun and private are the job's, and only affect messages.
	rowNoun string
	private bool
	// openEnded is true if more batches may follow, so nobody knows how many rows are left.
	openEnded bool
	// copiesAnswers is true if the proxy can take answers from other recordings.
	copiesAnswers bool

	spending  spending.Meter
	rateLimit pause
	// answered becomes true when the provider gives its first answer.
	answered atomic.Bool
	// warmUps has a *sync.Once for the first request with each cache key.
	warmUps sync.Map
}

// A batch is the state of one call to [executor.execute].
type batch struct {
	*executor
	progress *progress
	// largest is the row that has the longest request.
	largest *row

	// requests ends when the user interrupts the run, which cancels the requests
	// in flight. running also ends when stop is called. That starts no more
	// requests, but lets those in flight finish, since they are being paid for.
	requests, running context.Context
	stop              context.CancelCauseFunc

	mu       sync.Mutex
	rowsLeft int
	failures []*failure
	// streak counts, by subject, the rows that have failed since the last success.
	streak map[string]int
}

// An ending says how far the executor got with a batch.
type ending int

const (
	allAnswered            ending = iota
	restRefused                   // every row was tried, and the provider will always refuse those that failed
	unfinished                    // running again may get more answers
	stoppedBeforeAnyAnswer        // the run stopped early, and the provider answered nothing
)

// execute sends the work's pending rows. It returns an error unless every row
// ends up with its answers.
func (x *executor) execute(ctx context.Context, w work) (ending, error) {
	pending := w.withState(missing, failed)
	x.spending.Learn(w.sample)
	b := &batch{executor: x, requests: ctx, rowsLeft: len(pending), streak: map[string]int{}}
	b.progress = newProgress(x.options.Notes, len(pending), &x.spending)
	b.running, b.stop = context.WithCancelCause(ctx)
	defer b.stop(nil)

	if x.copiesAnswers {
		// The proxy copies an answer into this recording when it replays it.
		b.runInOrder(w.withState(complete)...)
	}
	if len(pending) > 0 {
		b.largest = slices.MaxFunc(w.tasks, func(a, b task) int { return cmp.Compare(a.requestSize, b.requestSize) }).row
		b.runInParallel(b.probe(pending))
	}
	b.progress.clear()
	return b.result(len(w.tasks))
}

// probe runs the first tasks one at a time, to find out cheaply whether the run
// can work at all. It returns the tasks that it did not run.
func (b *batch) probe(tasks []task) []task {
	// If the largest request is too long for the model, the user should learn
	// that before paying for the rest.
	if i := slices.IndexFunc(tasks, func(t task) bool { return t.row == b.largest }); i >= 0 {
		b.runInOrder(tasks[i])
		tasks = slices.Delete(tasks, i, i+1)
	}
	// A wrong key or model should cost one request, not one for each worker.
	for len(tasks) > 0 && !b.answered.Load() && len(b.failures) < maxFailuresAtStart {
		b.runInOrder(tasks[0])
		tasks = tasks[1:]
	}
	return tasks
}

// runInParallel gives each cache group of tasks to one of --parallel workers.
func (b *batch) runInParallel(tasks []task) {
	var workers errgroup.Group
	workers.SetLimit(b.options.Parallel)
	for len(tasks) > 0 && b.running.Err() == nil {
		size := 1
		for size < len(tasks) && tasks[size].cacheGroup == tasks[0].cacheGroup {
			size++
		}
		group := tasks[:size]
		tasks = tasks[size:]
		workers.Go(func() error {
			b.runInOrder(group...)
			return nil
		})
	}
	_ = workers.Wait() // workers report errors through b.stop
}

// runInOrder runs tasks one after another, until the batch stops.
func (b *batch) runInOrder(tasks ...task) {
	for _, t := range tasks {
		if b.running.Err() != nil {
			return
		}
		err := t.converse(b.api, b.afterWarmUp(t, b.askerFor(t)))
		f, rowFailed := errors.AsType[*failure](err)
		newlyAnswered := err == nil && t.state != complete
		if rowFailed || newlyAnswered {
			err = b.countRow(f)
		}
		if err != nil {
			b.stop(err)
		}
	}
}

// countRow counts a row that has ended, with f nil if it got its answers. It
// returns an error if the batch should stop.
func (b *batch) countRow(f *failure) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.progress.rowEnded(f != nil)
	if f == nil {
		b.rowsLeft--
		clear(b.streak)
		return nil
	}
	b.failures = append(b.failures, f)
	// A row that also failed in an earlier run is probably at fault itself, so
	// it is no sign that the provider is down.
	if f.task.state != failed {
		b.streak[f.task.subject]++
	}
	return b.reasonToStop(f)
}

// result says how the batch ended and, if rows are left, what the user can do.
func (b *batch) result(totalRows int) (ending, error) {
	if b.rowsLeft == 0 {
		return allAnswered, nil
	}
	stopped := context.Cause(b.running)
	if b.requests.Err() != nil {
		stopped = errInterrupted
	}
	if stopped != nil && !b.answered.Load() {
		return stoppedBeforeAnyAnswer, stopped
	}
	if stopped != nil && b.openEnded {
		return unfinished, fmt.Errorf("%w\nRun the same command again to continue.", stopped) //nolint:staticcheck // a message of several sentences
	}
	left := plain.Number(b.rowsLeft) + " of " + plain.Count(totalRows, b.rowNoun)
	if stopped != nil {
		return unfinished, fmt.Errorf("%w\n%s are left. Run the same command again to continue.", stopped, left) //nolint:staticcheck // a message of several sentences
	}

	end, command := restRefused, "the same command again"
	if slices.ContainsFunc(b.failures, func(f *failure) bool { return !f.permanent() }) {
		end = unfinished
	} else if b.options.Fresh {
		command = "the command without --fresh" // the new answers are saved, and --fresh would replace them
	}
	example := b.failures[0]
	problem := fmt.Sprintf("%s ended in error, such as %s: %s", left, example.task.label, b.describe(example))
	return end, exitcode.Unfinished("%s\nRun %s to retry only those.", wrapError(problem), command)
}

// noteSpending tells the user what the executor has paid for in all its batches.
func (x *executor) noteSpending(last ending) {
	if x.answered.Load() {
		note(x.options.Notes, "%s", x.spending.Summary())
	} else if last == allAnswered {
		note(x.options.Notes, "Sent no requests: every answer was already recorded.")
	}
}
