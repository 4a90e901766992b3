package compare

import (
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// warnIfRatesAreNotOwn warns, in a comparison across models, wherever a rate differs
// from that in the recording's own report. For example, accuracy when called is
// compared only on the items for which both models made a call.
func (c *Comparison) warnIfRatesAreNotOwn() {
	if !c.options.AcrossModels {
		return
	}
	for _, other := range c.columns[1:] {
		for _, metric := range c.judged {
			var sharedBase, sharedOther stats.Count
			for _, p := range c.pairs(other, metric) {
				sharedBase = sharedBase.Plus(p.base.counts[metric])
				sharedOther = sharedOther.Plus(p.other.counts[metric])
			}
			ownBase, ownOther := c.base().total(metric), other.total(metric)
			if sharedBase == ownBase && sharedOther == ownOther {
				continue
			}
			c.warn("%s counts only shared %ss here: the %s for which both have it. On all their own, %s has %s and %s has %s. "+
				"`tooltape report` ranks several recordings and gives their own figures.",
				metric, c.trialNoun, plain.Number(sharedOther.N), c.base().label, rateText(ownBase), other.label, rateText(ownOther))
		}
	}
}

// total counts a metric over all of a recording's units, paired or not.
func (c *column) total(metric string) (total stats.Count) {
	for _, u := range c.units {
		total = total.Plus(u.counts[metric])
	}
	return total
}

func rateText(count stats.Count) string {
	if count.N == 0 {
		return "no rate"
	}
	return render.Percent(count.Rate()) + " (" + ratioText(count) + ")"
}
