package compare

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/sweepreport"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

var sweepKind = kind{"sweep", "target", "item", [2]string{"Similarity", "Tools"}, ""}

func (c *Comparison) readSweeps(recordings []*cassettes.Recording, plans []*plan.Plan, o Options) error {
	if o.Suite != "" {
		return errors.New("--suite: these recordings are sweeps, which are graded by their catalog; leave out --suite")
	}
	c.kind = sweepKind
	for _, rate := range sweepreport.Headline {
		c.shown = append(c.shown, rate.Name)
	}
	c.judged = c.shown

	// They share a catalog, so a public run would give a private one away.
	private := slices.ContainsFunc(plans, func(p *plan.Plan) bool { return p.Sweep.Private })
	c.withheld = private && !o.Reveal
	graded := make([]*sweepreport.Sweep, len(plans))
	for i, p := range plans {
		p.Sweep.Private = private
		s, err := sweepreport.Grade(recordings[i], p, sweepreport.Options{Price: p.Settings.Price, Reveal: o.Reveal})
		if err != nil {
			return fmt.Errorf("%s: %w", recordings[i].Name, err)
		}
		if graded[i] = s; s.CatalogSHA256 != graded[0].CatalogSHA256 {
			return fmt.Errorf("%s and %s were recorded on different catalogs (SHA-256 %.12s and %.12s), so their items do not pair; record both on one --catalog",
				recordings[0].Name, recordings[i].Name, graded[0].CatalogSHA256, s.CatalogSHA256)
		}
		col := c.columns[i]
		col.origin, col.settings, col.usage = originOfSweep(recordings[i].Manifest, p.Settings, s.Usage.Models), settingsOf(p), s.Usage
		col.addItems(s)
		col.transcripts = func() []render.Transcript { return c.itemTranscripts(s) }
		if s.Forced {
			c.warn("In %s, calls were %s, so call_rate says nothing of the model.", col.label, sweepreport.ForcedNote)
		}
	}
	return nil
}

func itemKey(it sweep.Item) string { return it.Case() + "\n" + it.Rep() }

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
			key: itemKey(it.Key), cluster: it.Key.Target, name: it.Target, groups: [2]string{it.Key.Similarity, strconv.Itoa(it.Key.Count)},
			counts: map[string]stats.Count{}, reasons: map[string]string{},
		}
		for _, rate := range sweepreport.Headline {
			var count stats.Count
			if counts, success := rate.Of(it); counts {
				count.Add(success)
			}
			if u.counts[rate.Name] = count; count.K < count.N {
				u.reasons[rate.Name] = plain.Excerpt(it.Reason(), 120)
			}
		}
		c.add(u)
	}
	if unanswered > 0 {
		c.gaps = fmt.Sprintf("no answer for %s of %s", plain.Number(unanswered), plain.Count(len(s.Items)+len(s.Missing), "item"))
	}
}

// itemTranscripts has only the items on which the recordings disagree, since a
// sweep has thousands on which they do not.
func (c *Comparison) itemTranscripts(s *sweepreport.Sweep) (entries []render.Transcript) {
	for i := range s.Items {
		it := &s.Items[i]
		if !c.disputed(itemKey(it.Key)) {
			continue
		}
		t := it.Transcript()
		t.Facets = append(t.Facets, it.Key.Similarity)
		entries = append(entries, t)
	}
	return entries
}

func (c *Comparison) disputed(key string) bool {
	base := c.columns[0].byKey[key]
	return base != nil && slices.ContainsFunc(c.columns[1:], func(other *column) bool {
		u := other.byKey[key]
		return u != nil && slices.ContainsFunc(c.shown, func(metric string) bool { return u.counts[metric] != base.counts[metric] })
	})
}
