package compare

import (
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// Gate returns a failed check if a recording regressed or is missing a planned
// answer. If strict is true, a broken case also fails the gate.
func (c *Comparison) Gate(strict bool) error {
	if failures := c.gateFailures(strict); len(failures) > 0 {
		return exitcode.Check("the gate failed: %s", strings.Join(failures, "; "))
	}
	return nil
}

// gateFailures returns a phrase for each reason why the gate fails.
func (c *Comparison) gateFailures(strict bool) []string {
	failures := []string{} // The JSON report must show [] and not null.
	for _, v := range c.verdicts {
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
	return failures
}
