package compare

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/sweepreport"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

var sweepKind = kind{
	name: "sweep", caseNoun: "target", trialNoun: "item", clusterPlural: "families of targets",
	groupings:   [2]string{"Similarity", "Tools"},
	pairingRule: "items are paired by target, levels, trial and seed, and on different catalogs only if their text is the same",
}

// readSweeps grades each sweep and fills in its column.
func (c *Comparison) readSweeps(recordings []*cassettes.Recording, plans []*plan.Plan) error {
	if c.options.Suite != "" {
		err := errors.New("these recordings are sweeps, which are graded by their catalog and not by a suite")
		return exitcode.WithHint(err, "leave out --suite")
	}
	c.kind, c.facets = sweepKind, sweepreport.Facets()
	for _, rate := range sweepreport.Headline {
		c.metrics = append(c.metrics, rate.Name)
	}
	c.judged = c.metrics

	// The sweeps share text. If any of them is private, treat all as private,
	// or the text of a public one would reveal it.
	private := slices.ContainsFunc(plans, func(p *plan.Plan) bool { return p.Sweep.Private })
	c.withheld = private && !c.options.Reveal
	graded := make([]*sweepreport.Sweep, len(plans))
	for i, p := range plans {
		p.Sweep.Private = private
		s, err := sweepreport.Grade(recordings[i], p, sweepreport.Options{Prices: plan.OnePrice(p.Settings.Price), Reveal: c.options.Reveal})
		if err != nil {
			return fmt.Errorf("%s: %w", recordings[i].Name, err)
		}
		graded[i] = s
		if s.CatalogSHA256 != graded[0].CatalogSHA256 {
			c.warn("%s and %s were recorded on different catalogs (SHA-256 %.12s and %.12s). Only items with the same tools and query are compared.",
				c.base().label, c.columns[i].label, graded[0].CatalogSHA256, s.CatalogSHA256)
		}
		col := c.columns[i]
		col.origin = originOfSweep(recordings[i].Manifest, p.Settings, s.Usage.Models)
		col.settings, col.usage = settingsOf(p), s.Usage
		col.addItems(s)
		col.transcripts = func() []render.Transcript { return c.itemTranscripts(s) }
		if s.Forced {
			c.warn("In %s, calls were %s, so call_rate says nothing about the model.", col.label, sweepreport.ForcedNote)
		}
	}
	return nil
}

// addItems adds a unit for each item that the headline rates count, and notes
// how many items have no answer.
func (c *column) addItems(s *sweepreport.Sweep) {
	unanswered := len(s.Missing)
	for i := range s.Items {
		it := &s.Items[i]
		if !it.Answered() {
			unanswered++
		}
		if !s.InHeadline(it) {
			continue
		}
		u := &unit{
			key: s.PairingKey(it.Key), caseID: it.Key.Target, cluster: s.Family(it.Key.Target), name: it.Target, item: it,
			groups: [2]string{it.Key.Similarity, strconv.Itoa(it.Key.Count)},
			counts: map[string]stats.Count{}, reasons: map[string]string{},
		}
		for _, rate := range sweepreport.Headline {
			var count stats.Count
			if counts, success := rate.Of(it); counts {
				count.Add(success)
			}
			u.counts[rate.Name] = count
			if count.K < count.N {
				u.reasons[rate.Name] = plain.Excerpt(it.Reason(), 120)
			}
		}
		c.add(u)
	}
	if unanswered > 0 {
		c.gaps = fmt.Sprintf("no answer for %s of %s", plain.Number(unanswered), plain.Count(len(s.Items)+len(s.Missing), "item"))
	}
}

// itemTranscripts returns only the items on which the recordings disagree,
// because a sweep has thousands on which they agree.
func (c *Comparison) itemTranscripts(s *sweepreport.Sweep) (entries []render.Transcript) {
	for i := range s.Items {
		it := &s.Items[i]
		if c.recordingsDisagree(s.PairingKey(it.Key)) {
			entries = append(entries, s.Transcript(it))
		}
	}
	return entries
}

// recordingsDisagree reports whether any recording's result for a unit differs from the base's.
func (c *Comparison) recordingsDisagree(key string) bool {
	base := c.base().byKey[key]
	return base != nil && slices.ContainsFunc(c.columns[1:], func(other *column) bool {
		u := other.byKey[key]
		return u != nil && slices.ContainsFunc(c.metrics, func(metric string) bool { return u.counts[metric] != base.counts[metric] })
	})
}
