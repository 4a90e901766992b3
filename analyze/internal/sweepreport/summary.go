package sweepreport

import (
	"encoding/json"
	"math"
	"slices"
	"sync"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// Report returns the sweep's report.
func (s *Sweep) Report() *result.Report {
	a := s.analyze()
	headline := a.measure(a.headline, allRates...)
	summarize := sync.OnceValue(func() *summary { return a.summarize(headline) })
	return &result.Report{
		Metrics: headline,
		ByCase:  a.byTarget,
		Gaps:    a.gaps(),
		Page:    func() *render.Document { return a.document(summarize()) },
		JSON:    func() any { return summarize() },
		CSV:     a.csv,
		JUnit:   a.junit,
	}
}

// A summary is the JSON report. The text, Markdown and HTML reports are built
// from it too.
type summary struct {
	Kind     string          `json:"kind"`
	Settings settings        `json:"settings"`
	Catalog  catalogIdentity `json:"catalog"`
	Items    itemCounts      `json:"items"`
	Warnings []string        `json:"warnings"`

	totals
	Control *totals      `json:"control"`
	Usage   usage.Totals `json:"usage"`

	Levels     []levelRates    `json:"levels"`
	Cells      []cellRates     `json:"cells"`
	Effects    []*effect       `json:"effects"`
	OutcomeMix []cellOutcomes  `json:"outcome_mix"`
	Positions  []positionRates `json:"positions"`
	Checks     sweep.Checks    `json:"checks"`
	Suspects   []suspect       `json:"suspects"`
	Failures   []failure       `json:"failures"`
}

type settings struct {
	API         string          `json:"api"`
	Model       string          `json:"model"`
	Temperature *float64        `json:"temperature,omitempty"`
	MaxTokens   int             `json:"max_tokens,omitempty"`
	ExtraBody   json.RawMessage `json:"extra_body,omitempty"`
	System      string          `json:"system,omitempty"`
	CallForced  bool            `json:"call_forced"`
}

type catalogIdentity struct {
	Version  string `json:"version"`
	SHA256   string `json:"sha256"`
	Withheld bool   `json:"withheld"`
}

type itemCounts struct {
	Planned int `json:"planned"`
	Graded  int `json:"graded"`
	Missing int `json:"missing"`
	Stale   int `json:"stale"`
	Targets int `json:"targets"`
	Runs    int `json:"runs"`
}

// totals are the results of a set of items: the headline items or the control.
type totals struct {
	Metrics      metrics         `json:"metrics"`
	Outcomes     map[Outcome]int `json:"outcomes"`
	BadArguments int             `json:"invalid_arguments"`
	CallsInText  int             `json:"calls_in_text"`
}

type levelRates struct {
	Axis    string  `json:"axis"`
	Level   string  `json:"level"`
	Metrics metrics `json:"metrics"`
}

type cellRates struct {
	sweep.Cell
	Items        int      `json:"items"`
	Metrics      metrics  `json:"metrics"`
	PromptTokens *float64 `json:"mean_prompt_tokens"`
	// Spread holds each rate's lowest and highest value over the trials.
	Spread map[string][2]float64 `json:"trial_spread,omitempty"`
	Runs   []int                 `json:"runs"`
}

type cellOutcomes struct {
	sweep.Cell
	Outcomes map[Outcome]int `json:"outcomes"`
}

type positionRates struct {
	Third   string  `json:"third"`
	Metrics metrics `json:"metrics"`
}

func (a *analysis) summarize(headline metrics) *summary {
	s := &summary{
		Kind: "sweep",
		Settings: settings{
			API: a.Settings.API, Model: a.Settings.Model, Temperature: a.Settings.Temperature,
			MaxTokens: a.Settings.MaxTokens, CallForced: a.Forced,
		},
		Catalog: catalogIdentity{a.catalogVersion, a.CatalogSHA256, a.Withheld},
		Items: itemCounts{
			Planned: a.planned(), Graded: len(a.Items), Missing: len(a.Missing), Stale: a.stale,
			Targets: a.targets, Runs: len(runsOf(a.all)),
		},
		Warnings: a.warnings(),
		totals:   totalsOf(a.headline, headline),
		Usage:    a.Usage,

		Levels:     a.levelRates(),
		Cells:      lists.Map(groupBy(a.all, sweep.Axes...), a.cellRates),
		Effects:    a.effects(),
		OutcomeMix: lists.Map(groupBy(a.all, sweep.Count, sweep.Similarity), outcomesOfCell),
		Positions:  a.positionRates(),
		Checks:     a.grid.Checks(lists.Map(a.all, func(it *Item) sweep.Item { return it.Key })),
		Suspects:   a.suspects(),
		Failures:   lists.Map(a.failedItems(), failureOf),
	}
	if !a.Withheld { // these may name a private tool
		s.Settings.ExtraBody, s.Settings.System = a.Settings.ExtraBody, a.Settings.System
	}
	if len(a.control) > 0 {
		s.Control = new(totalsOf(a.control, a.measure(a.control, allRates...)))
	}
	return s
}

func (s *Sweep) planned() int { return len(s.Items) + len(s.Missing) + s.stale }

func totalsOf(items []*Item, m metrics) totals {
	return totals{
		Metrics:      m,
		Outcomes:     countOutcomes(items),
		BadArguments: len(lists.Filter(items, func(it *Item) bool { return it.BadArguments != "" })),
		CallsInText:  countCallsInText(items),
	}
}

func countCallsInText(items []*Item) int {
	return len(lists.Filter(items, func(it *Item) bool { return it.CallInText }))
}

// levelRates measures the headline rates at each level of each axis that varies.
func (a *analysis) levelRates() []levelRates {
	levels := []levelRates{}
	for _, axis := range varied(a.headline, axisOrder) {
		for _, g := range groupBy(a.headline, axis) {
			levels = append(levels, levelRates{axis.Name, g.cell.Level(axis), a.measure(g.items, Headline...)})
		}
	}
	return levels
}

func (a *analysis) cellRates(g group) cellRates {
	return cellRates{
		Cell: g.cell, Items: len(g.items), Metrics: a.measure(g.items, Headline...),
		PromptTokens: meanPromptTokens(g.items), Spread: a.spreadOverTrials(g.items), Runs: runsOf(g.items),
	}
}

func outcomesOfCell(g group) cellOutcomes { return cellOutcomes{g.cell, countOutcomes(g.items)} }

// runsOf returns the numbers of the runs that recorded items, in order.
func runsOf(items []*Item) []int {
	runs := lists.Map(items, func(it *Item) int { return it.Run })
	return lists.SortedSet(runs)
}

// meanPromptTokens returns the mean to one decimal place, or nil if no answer
// reported its usage.
func meanPromptTokens(items []*Item) *float64 {
	reported := lists.Filter(items, func(it *Item) bool { return it.Answered() && it.Usage.Input != nil })
	if len(reported) == 0 {
		return nil
	}
	sum := 0
	for _, it := range reported {
		sum += it.Usage.Prompt
	}
	return new(math.Round(float64(10*sum)/float64(len(reported))) / 10)
}

// spreadOverTrials returns the lowest and highest value of each headline rate.
// It leaves out a rate that fewer than two trials measured. Trials with
// different seeds count as different trials.
func (a *analysis) spreadOverTrials(items []*Item) map[string][2]float64 {
	trials := lists.GroupBy(items, func(it *Item) sweep.Item { return sweep.Item{Trial: it.Key.Trial, Seed: it.Key.Seed} })
	spreads := map[string][2]float64{}
	for _, rate := range Headline {
		var values []float64
		for _, members := range trials {
			if count := tally.Sum(a.countByTarget(rate, members)); count.N > 0 {
				values = append(values, stats.Round(count.Rate()))
			}
		}
		if len(values) > 1 {
			spreads[rate.Name] = [2]float64{slices.Min(values), slices.Max(values)}
		}
	}
	return spreads
}

// positionRates measures the headline rates by which third of the list holds
// the target.
func (a *analysis) positionRates() []positionRates {
	positions := []positionRates{}
	for third, name := range []string{"first", "middle", "last"} {
		items := lists.Filter(a.headline, func(it *Item) bool { return it.Key.Count > 1 && thirdOfList(it) == third })
		if len(items) > 0 {
			positions = append(positions, positionRates{name, a.measure(items, Headline...)})
		}
	}
	return positions
}

// thirdOfList returns 0, 1 or 2. It goes by the middle of the target's slot, so
// a list of 4 splits evenly about its centre, as 1, 2 and 1.
func thirdOfList(it *Item) int { return 3 * (2*it.Position + 1) / (2 * it.Key.Count) }
