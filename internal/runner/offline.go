package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/tooltape/tooltape/internal/fault"
	"github.com/tooltape/tooltape/internal/plain"
)

// replay plays the chosen rows from the recording, and fails if it lacks any.
func (r *run) replay(ctx context.Context) error {
	var missing []*row
	for _, row := range r.pending() {
		if row.state == unrecorded {
			missing = append(missing, row)
		}
	}
	if len(missing) > 0 {
		lack := fmt.Sprintf("%s does not answer %s of %s", r.Cassette, plain.Number(len(missing)), plain.Count(len(r.chosen()), r.unit))
		if len(r.changes) > 0 {
			return fault.Check("%s, because of:%sTo record them, run this command with --approve in place of --offline.", lack, list(r.changes))
		}
		return fault.Check("%s, such as\n  %s\nTo record them, run this command without --offline.", lack, missing[0].label)
	}
	for _, row := range r.chosen() {
		err := r.converse(row, func(body []byte) (reply, error) {
			got, _, err := r.roundTrip(ctx, row, body)
			if err == nil && got.turn.Failure() != "" {
				err = errNoAnswer
			}
			return got, err
		})
		if ctx.Err() != nil {
			return errInterrupted
		}
		if err != nil && (row.state != failed || !errors.Is(err, errNoAnswer)) {
			return fault.Check("replaying %s: %w", row.label, err)
		}
	}
	return nil
}
