package runner

import (
	"fmt"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// checkOffline returns an error if a selected row is missing from the recording.
// A row that ended in a recorded error is not missing.
//
// It also returns the recording with this run's plan in its manifest, so that
// the report uses the current expectations and price. If rows are missing
// because the plan has changed, it returns no recording.
func (j *job) checkOffline(w work, recording cassettes.Recording, planJSON []byte) (*cassettes.Recording, error) {
	recording.Manifest.Plan = planJSON
	unanswered := w.withState(missing)
	if len(unanswered) == 0 {
		return &recording, nil
	}
	problem := fmt.Sprintf("%s does not answer %s of %s", j.Cassette, plain.Number(len(unanswered)), plain.Count(len(w.tasks), j.rowNoun))
	if len(j.changes()) > 0 {
		return nil, exitcode.Check("%s, because of:%sTo record them, run this command with --approve in place of --offline.", problem, indentedList(j.changes()))
	}
	return &recording, exitcode.Check("%s, such as\n  %s\nTo record them, run this command without --offline.", problem, unanswered[0].label)
}
