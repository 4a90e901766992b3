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

// inquiry wraps a [blame.Inquiry] so that its Report returns the bridge's interface.
type inquiry struct{ *blame.Inquiry }

func newInquiry(base, other *cassettes.Recording) (bridge.Inquiry, error) {
	q, err := blame.New(base, other)
	if err != nil {
		return nil, err
	}
	return inquiry{q}, nil
}

func (q inquiry) Report(recording *cassettes.Recording, showGate bool) (bridge.Findings, error) {
	report, err := q.Inquiry.Report(recording, showGate)
	if err != nil {
		return nil, err
	}
	return report, nil
}
