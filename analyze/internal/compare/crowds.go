package compare

import (
	"fmt"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// checkSameCrowd returns an error if a recording and the base ran among different
// foreign tools. A verdict would then blame the user's server for another's change.
//
// It is no error if only one has a crowd, because rows pair only at the same count.
func (c *Comparison) checkSameCrowd(col *column) error {
	base := c.base()
	if differences := changes.Crowds(base.suite.Crowd, col.suite.Crowd); len(differences) > 0 {
		titles := plain.ShortList(lists.Map(differences, changes.Change.Title))
		err := fmt.Errorf("%s and %s ran in different crowds (%s), which alone could change the results", base.label, col.label, titles)
		return exitcode.WithHint(err, "record both with the same saved tool lists and --seed")
	}
	bothHaveCrowd := !base.suite.Crowd.IsEmpty() && !col.suite.Crowd.IsEmpty()
	if bothHaveCrowd && base.suite.Size(suite.Alone) != col.suite.Size(suite.Alone) {
		c.warn("%s has %s of its own and %s has %d, so the same count leaves them room for a different number of foreign tools.",
			base.label, plain.Count(base.suite.Size(suite.Alone), "tool"), col.label, col.suite.Size(suite.Alone))
	}
	return nil
}
