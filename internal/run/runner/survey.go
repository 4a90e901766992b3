package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/plain"
)

var errNoAnswer = errors.New("the recording has no answer")

// slowSurvey is the number of rows from which a survey takes some seconds.
const slowSurvey = 50_000

// survey finds out how much of each row is recorded, and sends nothing. What
// it finds stays in a new take, so rows that this run leaves out are not lost.
func (r *run) survey(ctx context.Context) error {
	if len(r.rows) >= slowSurvey {
		note(r.Notes, "Building the requests of %s to see which are recorded.", plain.Count(len(r.rows), r.unit))
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, row := range r.rows {
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() error {
			err := r.converse(row, func(body []byte) (reply, error) { return r.lookUp(ctx, row, body) })
			if err == nil {
				row.state = complete
			} else if errors.Is(err, errNoAnswer) {
				return nil
			}
			return err
		})
	}
	err := workers.Wait()
	if ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

// lookUp is the survey's [asker]. Offline, it also replays what it finds. It
// looks first because the proxy takes far longer to explain a miss.
func (r *run) lookUp(ctx context.Context, row *row, body []byte) (got reply, err error) {
	row.size = len(body)
	req, err := r.post(ctx, row, body)
	if err != nil {
		return got, err
	}
	recorded, err := r.proxy.Recall(req)
	switch {
	case err != nil:
		return got, err
	case recorded == nil:
		return got, errNoAnswer
	case r.Offline:
		if got, _, err = r.roundTrip(ctx, row, body); err != nil {
			return got, err
		}
	default:
		got = replyOf(recorded)
	}
	r.meter.observe(len(body), got.turn.Usage)
	if recorded.Superseded && row.chosen { // --fresh will replace it
		return got, errNoAnswer
	}
	if got.turn.Failure() != "" {
		row.state = failed
		return got, errNoAnswer
	}
	row.turns++
	return got, nil
}

// checkReplay fails if the recording lacks a chosen row. A recorded error counts.
func (r *run) checkReplay() error {
	var missing []*row
	for _, row := range r.pending() {
		if row.state == unrecorded {
			missing = append(missing, row)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	lack := fmt.Sprintf("%s does not answer %s of %s", r.Cassette, plain.Number(len(missing)), plain.Count(len(r.chosen()), r.unit))
	if len(r.changes) > 0 {
		return exitcode.Check("%s, because of:%sTo record them, run this command with --approve in place of --offline.", lack, list(r.changes))
	}
	return exitcode.Check("%s, such as\n  %s\nTo record them, run this command without --offline.", lack, missing[0].label)
}
