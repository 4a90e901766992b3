package analyze

import (
	"github.com/tooltape/tooltape/analyze/internal/blame"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan/bridge"
)

// The command needs these, and users do not, so they are not exported.
func init() {
	bridge.Grade = gradeWithPrices
	bridge.Compare = compareWithPrices
	bridge.Blame = newInquiry
}

// inquiry fits a [blame.Inquiry] to [bridge.Inquiry].
type inquiry struct{ *blame.Inquiry }

func newInquiry(base, other *cassettes.Recording) (bridge.Inquiry, error) {
	q, err := blame.New(base, other)
	return inquiry{q}, err
}

func (q inquiry) Report(recording *cassettes.Recording, showGate bool) (bridge.Findings, error) {
	return q.Inquiry.Report(recording, showGate)
}
