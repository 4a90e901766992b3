package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/plain"
)

var errInterrupted = exitcode.Unfinished("interrupted")

// A liveRun sends a run's pending rows to the provider.
type liveRun struct {
	*run
	progress *progress
	largest  *row

	// A signal ends abort, and with it the requests in flight. Any other stop
	// ends only going, so that answers already being paid for still arrive.
	abort, going context.Context
	stop         context.CancelCauseFunc

	answered  atomic.Bool // by the provider, in this run
	notBefore atomic.Pointer[time.Time]

	mu       sync.Mutex
	failures []*failure
	streak   map[string]int // failed rows by subject, since the last success
}

// record plays the chosen rows, paying for what the recording lacks.
func (r *run) record(ctx context.Context) error {
	pending := r.pending()
	l := &liveRun{run: r, abort: ctx, streak: map[string]int{}}
	l.going, l.stop = context.WithCancelCause(ctx)
	defer l.stop(nil)
	l.notBefore.Store(new(time.Time))
	l.progress = newProgress(r.Notes, len(pending), r.meter)

	for _, row := range r.chosen() {
		if row.state == complete && len(r.Reuse)+r.revisited > 0 {
			l.play(row) // which copies it from the other recording
		}
	}
	// The largest request goes first, so that one that cannot fit shows before
	// the rest are paid for.
	l.largest = slices.MaxFunc(r.chosen(), func(a, b *row) int { return cmp.Compare(a.size, b.size) })
	if i := slices.Index(pending, l.largest); i >= 0 {
		l.play(l.largest)
		pending = slices.Delete(pending, i, i+1)
	}
	// A wrong key or model should cost a request, not one for every worker.
	for len(pending) > 0 && !l.answered.Load() && len(l.failures) < coldStreak && l.going.Err() == nil {
		l.play(pending[0])
		pending = pending[1:]
	}
	var workers errgroup.Group
	workers.SetLimit(r.Parallel)
	for len(pending) > 0 && l.going.Err() == nil {
		n := 1
		for n < len(pending) && pending[n].batch == pending[0].batch {
			n++
		}
		batch := pending[:n]
		pending = pending[n:]
		workers.Go(func() error {
			for _, row := range batch {
				l.play(row)
			}
			return nil
		})
	}
	_ = workers.Wait()
	l.progress.clear()
	return l.outcome()
}

func (l *liveRun) play(row *row) {
	if l.going.Err() != nil {
		return
	}
	err := l.converse(row, l.asker(row))
	f, inError := errors.AsType[*failure](err)
	switch {
	case inError:
		l.progress.step(true)
		err = l.judge(f)
	case err == nil && row.state != complete:
		l.progress.step(false)
		row.state = complete
		l.mu.Lock()
		clear(l.streak)
		l.mu.Unlock()
	}
	if err != nil {
		l.stop(err)
	}
}

// outcome says what the run paid, and why it is not finished if it is not.
func (l *liveRun) outcome() error {
	left := len(l.pending())
	if sent, spent := l.meter.spent(); l.answered.Load() {
		note(l.Notes, "Sent %s (%s).%s", plain.Count(sent, "request"), spent, l.meter.caveat())
	} else if left == 0 {
		note(l.Notes, "Sent no requests: every answer was already recorded.")
	}
	if left == 0 {
		return nil
	}
	stopped := context.Cause(l.going)
	if l.abort.Err() != nil {
		stopped = errInterrupted
	}
	l.stalled = stopped != nil && !l.answered.Load()
	all := plain.Count(len(l.chosen()), l.unit)
	switch {
	case stopped == nil:
		f := l.failures[0]
		text := fmt.Sprintf("%s of %s ended in error, such as %s: %s", plain.Number(left), all, f.row.label, l.reason(f))
		l.settled = !slices.ContainsFunc(l.failures, func(f *failure) bool { return !f.refusal() })
		again := "the same command again"
		if l.settled && l.Fresh {
			again = "the command without --fresh"
		}
		return exitcode.Unfinished("%s\nRun %s to retry only those.", plain.Wrap(text, plain.Width-len("tooltape: ")), again)
	case l.stalled:
		return stopped
	}
	return fmt.Errorf("%w\n%s of %s are left. Run the same command again to go on.", stopped, plain.Number(left), all) //nolint:staticcheck // a message of several sentences
}
