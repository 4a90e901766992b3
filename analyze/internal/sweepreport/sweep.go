// Package sweepreport grades a recorded sweep and reports on it.
//
// [Grade] turns each exchange into an [Item]. A private catalog's text is
// withheld at that point, so no format has any to leak. [Sweep.Report] then
// works from the items alone.
package sweepreport

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/arguments"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/wire"
)

// Options change how a sweep is graded.
type Options struct {
	// Catalog replaces the recorded one. Answers to requests that it would not
	// have made are stale, and are not graded.
	Catalog *catalog.Catalog
	Price   *plan.Price
	// Reveal keeps the text of a private catalog.
	Reveal bool
}

// A Sweep is a graded recording.
type Sweep struct {
	Settings plan.Settings
	// CatalogSHA256 is the hash of the catalog that it was graded by.
	CatalogSHA256 string
	// Withheld means that the items hold none of the catalog's or the model's text.
	Withheld bool
	// Forced means that the requests made the model call a tool.
	Forced bool
	// ControlOnly means that nothing but the control was planned.
	ControlOnly bool

	// Items are the graded items in plan order, the control's included.
	Items []Item
	// Missing are the planned items that have no exchange.
	Missing []sweep.Item
	Usage   usage.Totals

	grid     *sweep.Grid
	version  string         // of the catalog
	stale    map[string]int // by what has changed
	unplaced int            // exchanges that are no planned item's
	repeats  int            // further exchanges of an item that has one
	targets  int
}

type tags struct{ caseID, rep string }

// Grade reads the recording of the sweep that p describes.
func Grade(r *cassettes.Recording, p *plan.Plan, o Options) (*Sweep, error) {
	c := p.Sweep.Catalog
	if c == nil {
		return nil, errors.New("the plan in the manifest is damaged: it has no catalog")
	}
	s := &Sweep{
		Settings: p.Settings, CatalogSHA256: c.SHA256(), Withheld: p.Sweep.Private && !o.Reveal,
		Forced: forcesCall(p.Settings), stale: map[string]int{},
	}
	changed := o.Catalog != nil && o.Catalog.SHA256() != s.CatalogSHA256
	if changed {
		c, s.CatalogSHA256 = o.Catalog, o.Catalog.SHA256()
	}
	s.grid, s.version = sweep.New(c), s.shown(c.Version)
	planned, err := s.grid.Items(p.Sweep.Grids...)
	switch {
	case err != nil && changed:
		return nil, fmt.Errorf("--catalog: this is not the catalog that was recorded, and it cannot make the recorded grid (%w)", err)
	case err != nil:
		return nil, fmt.Errorf("the plan in the manifest is damaged: %w", err)
	}
	if err := s.read(r, planned, changed, o.Price); err != nil {
		return nil, err
	}
	if changed && len(s.Items) == 0 {
		return nil, errors.New("--catalog: this is not the catalog that was recorded, and it makes none of the recorded requests, " +
			"so nothing can be graded by it; leave out --catalog, or record it with `tooltape sweep --catalog FILE --approve`")
	}
	s.ControlOnly = !slices.ContainsFunc(planned, func(it sweep.Item) bool { return it.Count > 1 })
	s.numberTargets()
	return s, nil
}

func (s *Sweep) read(r *cassettes.Recording, planned []sweep.Item, changed bool, price *plan.Price) error {
	places := make(map[tags]int, len(planned))
	for i, it := range planned {
		places[tags{it.Case(), it.Rep()}] = i
	}
	var (
		meter   usage.Counter
		checker arguments.Checker
		items   = make([]Item, len(planned))
		changes = map[int]string{}
	)
	for e, err := range r.Exchanges {
		if err != nil {
			return err
		}
		_, turn := modelcall.Of(e)
		meter.Add(e, turn)
		if e.Superseded {
			continue
		}
		i, ok := places[tags{e.Case, e.Rep}]
		if !ok {
			s.unplaced++
			continue
		}
		if changed {
			if change := s.change(planned[i], modelcall.PromptOf(e)); change != "" {
				changes[i] = change
				continue
			}
		}
		if items[i].Outcome != "" {
			s.repeats++
		}
		if !items[i].Answered() {
			items[i] = s.grade(planned[i], e, turn, &checker)
		}
	}
	s.Usage, s.Items = meter.Totals(price), items[:0]
	for i, it := range items {
		switch {
		case it.Outcome != "":
			s.Items = append(s.Items, it)
		case changes[i] != "":
			s.stale[changes[i]]++
		default:
			s.Missing = append(s.Missing, planned[i])
		}
	}
	return nil
}

// numberTargets gives each item its cluster, in the order of the targets' true
// names, so that withholding them changes no interval.
func (s *Sweep) numberTargets() {
	clusters := map[string]int{}
	for _, it := range s.Items {
		clusters[it.Key.Target] = 0
	}
	for i, name := range slices.Sorted(maps.Keys(clusters)) {
		clusters[name] = i
	}
	for i := range s.Items {
		s.Items[i].cluster = clusters[s.Items[i].Key.Target]
	}
	s.targets = len(clusters)
}

// staleItems returns the number of answers to requests that the catalog given in
// [Options] would not have made.
func (s *Sweep) staleItems() (n int) {
	for _, count := range s.stale {
		n += count
	}
	return n
}

func forcesCall(settings plan.Settings) bool {
	dialect := wire.Chat
	if settings.API == "anthropic" {
		dialect = wire.Anthropic
	}
	choice := wire.DecodePrompt(dialect, "", settings.ExtraBody).ToolChoice
	return choice != "" && choice != "auto" && choice != "none"
}
