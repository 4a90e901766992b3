// Package sweepreport grades a recorded sweep and reports on it.
//
// [Grade] turns each exchange into an [Item]. [Sweep.Report] then works from
// the items alone. A private catalog's text is removed during grading, so no
// report format can leak it.
package sweepreport

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/arguments"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/wire"
)

// Options change how a sweep is graded.
type Options struct {
	// Catalog replaces the recorded catalog. If it would build a different
	// request for an item, that item is stale and is not graded.
	Catalog *catalog.Catalog
	Prices  plan.Prices
	// Reveal shows the text of a private catalog.
	Reveal bool
}

// A Sweep is a graded recording.
type Sweep struct {
	Settings plan.Settings
	// CatalogSHA256 is the hash of the catalog used for grading.
	CatalogSHA256 string
	// Withheld means that the text of the catalog and the model is hidden.
	Withheld bool
	// Forced means that the requests made the model call a tool.
	Forced bool
	// ControlOnly means that the plan has only control items.
	ControlOnly bool

	// Items are the graded items in plan order, including the control.
	Items []Item
	// Missing are the planned items that have no exchange.
	Missing []sweep.Item
	Usage   usage.Totals

	grid           *sweep.Grid
	catalogVersion string
	// These say how many targets and families the graded items have.
	targets, families int

	prompts usage.PromptSizes

	stale        int            // items that [Options.Catalog] would ask differently
	staleReasons map[string]int // the stale items, counted by what differs
	unplanned    int            // exchanges that belong to no planned item
	repeats      int            // exchanges for an item that already had one
}

// tags identify an item in a recording.
type tags struct{ caseID, rep string }

// Grade reads the recording of the sweep that p describes.
func Grade(r *cassettes.Recording, p *plan.Plan, o Options) (*Sweep, error) {
	c := p.Sweep.Catalog
	if c == nil {
		return nil, errors.New("the plan in the manifest is damaged: it has no catalog")
	}
	s := &Sweep{
		Settings: p.Settings, CatalogSHA256: c.SHA256(), Withheld: p.Sweep.Private && !o.Reveal,
		Forced: forcesCall(p.Settings), staleReasons: map[string]int{},
	}
	otherCatalog := o.Catalog != nil && o.Catalog.SHA256() != s.CatalogSHA256
	if otherCatalog {
		c, s.CatalogSHA256 = o.Catalog, o.Catalog.SHA256()
	}
	s.grid = sweep.New(c)
	s.catalogVersion = s.shownText(c.Version)
	planned, err := s.grid.Items(p.Sweep.Grids...)
	switch {
	case err != nil && otherCatalog:
		return nil, exitcode.WithHint(fmt.Errorf("the given catalog is not the recorded one, and cannot fill the recorded levels (%w)", err),
			"leave out --catalog")
	case err != nil:
		return nil, fmt.Errorf("the plan in the manifest is damaged: %w", err)
	}
	if err := s.read(r, planned, otherCatalog, o.Prices); err != nil {
		return nil, err
	}
	if otherCatalog && len(s.Items) == 0 {
		return nil, exitcode.WithHint(errors.New("the given catalog builds none of the recorded requests, so it can grade nothing"),
			"leave out --catalog, or record it with `tooltape sweep --catalog FILE --approve`")
	}
	s.ControlOnly = !slices.ContainsFunc(planned, func(it sweep.Item) bool { return it.Count > 1 })
	s.numberTargets()
	return s, nil
}

// read grades each planned item on its first answer, or on its last failure if
// it has no answer. Every exchange counts towards the usage.
func (s *Sweep) read(r *cassettes.Recording, planned []sweep.Item, otherCatalog bool, prices plan.Prices) error {
	indexOf := make(map[tags]int, len(planned))
	for i, it := range planned {
		indexOf[tags{it.Case(), it.Rep()}] = i
	}
	var (
		counter  usage.Counter
		checker  arguments.Checker
		items    = make([]Item, len(planned))
		changes  = map[int]string{}
		position = -1
	)
	for e, err := range r.Exchanges {
		if err != nil {
			return err
		}
		position++
		_, turn := modelcall.Of(e)
		counter.Add(e, s.Settings.Model, turn)
		if e.Superseded {
			continue
		}
		s.prompts.Add(len(e.Request.Body), turn.Usage)
		i, ok := indexOf[tags{e.Case, e.Rep}]
		if !ok {
			s.unplanned++
			continue
		}
		if otherCatalog {
			if change := s.change(planned[i], modelcall.PromptOf(e)); change != "" {
				changes[i] = change
				continue
			}
		}
		if items[i].Outcome != notGraded {
			s.repeats++
		}
		if !items[i].Answered() {
			items[i] = s.grade(planned[i], e, turn, &checker)
			items[i].exchange = position
		}
	}
	s.Usage = counter.Totals(prices)
	s.Items = items[:0] // reuse the memory
	for i, it := range items {
		switch {
		case it.Outcome != notGraded:
			s.Items = append(s.Items, it)
		case changes[i] != "":
			s.stale++
			s.staleReasons[changes[i]]++
		default:
			s.Missing = append(s.Missing, planned[i])
		}
	}
	return nil
}

// numberTargets sets each item's targetIndex and familyIndex. It goes by real
// names, so the intervals are the same whether or not names are withheld.
func (s *Sweep) numberTargets() {
	targets := lists.SortedSet(lists.Map(s.Items, func(it Item) string { return it.Key.Target }))
	families := lists.SortedSet(lists.Map(targets, s.Family))
	for i, it := range s.Items {
		s.Items[i].targetIndex, _ = slices.BinarySearch(targets, it.Key.Target)
		s.Items[i].familyIndex, _ = slices.BinarySearch(families, s.Family(it.Key.Target))
	}
	s.targets, s.families = len(targets), len(families)
}

// Family identifies a target's family. Like the target's real name, the result may be private.
func (s *Sweep) Family(target string) string { return s.grid.Family(target) }

// forcesCall reports whether the extra body has a tool_choice that makes the
// model call a tool.
func forcesCall(settings plan.Settings) bool {
	dialect := wire.Chat
	if settings.API == "anthropic" {
		dialect = wire.Anthropic
	}
	choice := wire.DecodePrompt(dialect, "", settings.ExtraBody).ToolChoice
	return choice != "" && choice != "auto" && choice != "none"
}
