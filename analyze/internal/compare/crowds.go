package compare

import (
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// checkSameCrowd returns an error if a recording and the base ran among different
// foreign tools. A verdict would then blame the user's server for another's change.
func (c *Comparison) checkSameCrowd(col *column) error {
	base := c.base()
	if err := suitereport.CheckSameCrowd(base.label, base.suite.Crowd, col.label, col.suite.Crowd); err != nil {
		return err
	}
	bothHaveCrowd := !base.suite.Crowd.IsEmpty() && !col.suite.Crowd.IsEmpty()
	if bothHaveCrowd && base.suite.Size(suite.Alone) != col.suite.Size(suite.Alone) {
		c.warn("%s has %s of its own and %s has %d, so the same count leaves them room for a different number of foreign tools.",
			base.label, plain.Count(base.suite.Size(suite.Alone), "tool"), col.label, col.suite.Size(suite.Alone))
	}
	return nil
}
