package compare

import (
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// Gate returns a failed check if a recording regressed, is missing a planned
// answer, or has nothing to compare on a judged metric. If strict is true, a
// broken case also fails the gate.
func (c *Comparison) Gate(strict bool) error {
	if failures := c.gateFailures(strict); len(failures) > 0 {
		return exitcode.Check("the gate failed: %s", strings.Join(failures, "; "))
	}
	return nil
}

// gateFailures returns a phrase for each reason why the gate fails.
func (c *Comparison) gateFailures(strict bool) []string {
	return c.gateFailuresGiven(c.verdicts, strict)
}

// gateFailuresGiven is like gateFailures, but looks for regressions only in the given verdicts.
func (c *Comparison) gateFailuresGiven(verdicts []Verdict, strict bool) []string {
	failures := []string{} // The JSON report must show [] and not null.
	for _, v := range verdicts {
		if v.Verdict == stats.Regressed {
			failures = append(failures, fmt.Sprintf("%s regressed on %s (%s)", v.Recording, v.Metric, v.pValueText()))
		}
		if strict && len(v.Broken) > 0 {
			broken := plain.Count(countMoved(v.Moved, Move.isBroken), c.caseNoun)
			failures = append(failures, fmt.Sprintf("%s broke %s on %s: %s", v.Recording, broken, v.Metric, plain.ShortList(v.Broken)))
		}
	}
	for _, col := range c.columns {
		if col.gaps != "" {
			failures = append(failures, fmt.Sprintf("%s has %s", col.label, col.gaps))
		}
	}
	// Another failure, such as a missing answer, is often why nothing was compared, and says more.
	if len(failures) > 0 {
		return failures
	}
	for _, v := range c.verdicts {
		if v.Difference == nil {
			failures = append(failures, fmt.Sprintf("nothing was compared, since %s and %s have no %s that counts towards %s in both",
				v.Recording, c.base().label, c.trialNoun, v.Metric))
		}
	}
	return failures
}
