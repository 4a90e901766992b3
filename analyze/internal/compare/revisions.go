package compare

import (
	"strings"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// warnIfBuiltDifferently warns about each recording in which the model saw a
// tool's schema in another form than in the base, because of tooltape's release.
func (c *Comparison) warnIfBuiltDifferently(plans []*plan.Plan) {
	const maxNamed = 5
	base := plans[0]
	for i, other := range plans {
		if base == nil || other == nil {
			continue
		}
		// Only a tool that the base has can have been sent in two forms.
		tools := base.ToolsSentDifferently(other.Settings.Revision)
		if len(tools) == 0 {
			continue
		}
		which := plain.Count(len(tools), "tool")
		if !c.withheld && len(tools) <= maxNamed {
			which = strings.Join(tools, ", ")
		}
		c.warn("The requests of %s and %s were built by different releases, which send the schemas of %s differently. "+
			"That alone could change the results; record the older one again with --fresh to rule it out.", c.base().label, c.columns[i].label, which)
	}
}
