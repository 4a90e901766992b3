package sweepreport

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/render"
)

// Report returns the sweep's report.
func (s *Sweep) Report() *result.Report {
	a := s.analyze()
	headline := a.measure(a.headline, accuracy, callRate, score)
	summarize := sync.OnceValue(func() *summary { return a.summarize(headline) })
	return &result.Report{
		Metrics: headline,
		Gaps:    s.gaps(),
		Page:    func() *render.Document { return a.document(summarize()) },
		JSON:    func() any { return summarize() },
		CSV:     s.rows,
		JUnit:   a.tests,
	}
}

// A summary is the JSON report, and what the page is drawn from.
type summary struct {
	Kind     string          `json:"kind"`
	Settings settings        `json:"settings"`
	Catalog  catalogIdentity `json:"catalog"`
	Items    itemCounts      `json:"items"`
	Warnings []string        `json:"warnings"`

	tally
	Control *tally       `json:"control"`
	Usage   usage.Totals `json:"usage"`

	Levels     []levelRates    `json:"levels"`
	Cells      []cellRates     `json:"cells"`
	Effects    []effect        `json:"effects"`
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

type tally struct {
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

// cell is [sweep.Cell] with its JSON names.
type cell struct {
	Count       int    `json:"count"`
	Similarity  string `json:"similarity,omitempty"`
	Cue         string `json:"cue,omitempty"`
	Density     string `json:"fillers,omitempty"`
	Description string `json:"description,omitempty"`
}

type cellRates struct {
	cell
	Items        int      `json:"items"`
	Metrics      metrics  `json:"metrics"`
	PromptTokens *float64 `json:"mean_prompt_tokens"`
	// Spread is each rate's lowest and highest value in any one trial.
	Spread map[string][2]float64 `json:"trial_spread,omitempty"`
	Runs   []int                 `json:"runs"`
}

type cellOutcomes struct {
	cell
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
		Catalog:  catalogIdentity{a.version, a.CatalogSHA256, a.Withheld},
		Items:    itemCounts{a.planned(), len(a.Items), len(a.Missing), a.staleItems(), a.targets, len(runsOf(a.all))},
		Warnings: a.warnings(),
		tally:    tallyOf(a.headline, headline),
		Usage:    a.Usage,

		Levels: []levelRates{}, Cells: []cellRates{}, OutcomeMix: []cellOutcomes{},
		Effects: a.effects(), Positions: a.positions(), Suspects: a.suspects(), Failures: a.failures(),
	}
	if !a.Withheld { // it may name a tool
		s.Settings.ExtraBody = a.Settings.ExtraBody
	}
	if len(a.control) > 0 {
		s.Control = new(tallyOf(a.control, a.measure(a.control, accuracy, callRate, score)))
	}
	for _, ax := range varied(a.headline, axes...) {
		for _, g := range groupBy(a.headline, ax) {
			s.Levels = append(s.Levels, levelRates{ax.name, ax.level(g.cell), a.measure(g.items, Headline...)})
		}
	}
	for _, g := range groupBy(a.all, axes...) {
		s.Cells = append(s.Cells, cellRates{
			cell(g.cell), len(g.items), a.measure(g.items, Headline...), meanPromptTokens(g.items), spread(g.items), runsOf(g.items),
		})
	}
	for _, g := range groupBy(a.all, byCount, bySimilarity) {
		s.OutcomeMix = append(s.OutcomeMix, cellOutcomes{cell(g.cell), outcomesOf(g.items)})
	}
	keys := make([]sweep.Item, len(a.Items))
	for i, it := range a.all {
		keys[i] = it.Key
	}
	s.Checks = a.grid.Checks(keys)
	return s
}

func (s *Sweep) planned() int { return len(s.Items) + len(s.Missing) + s.staleItems() }

func tallyOf(items []*Item, m metrics) tally {
	return tally{
		Metrics:      m,
		Outcomes:     outcomesOf(items),
		BadArguments: count(items, func(it *Item) bool { return it.BadArguments != "" }),
		CallsInText:  count(items, func(it *Item) bool { return it.CallInText }),
	}
}

func count(items []*Item, is func(*Item) bool) (n int) {
	for _, it := range items {
		if is(it) {
			n++
		}
	}
	return n
}

func runsOf(items []*Item) []int {
	runs := map[int]bool{}
	for _, it := range items {
		runs[it.Run] = true
	}
	return slices.Sorted(maps.Keys(runs))
}

func meanPromptTokens(items []*Item) *float64 {
	sum, n := 0, 0
	for _, it := range items {
		if it.Answered() && it.Usage.Input != nil {
			sum, n = sum+it.Usage.Prompt, n+1
		}
	}
	if n == 0 {
		return nil
	}
	return new(math.Round(float64(10*sum)/float64(n)) / 10)
}

func spread(items []*Item) map[string][2]float64 {
	spreads := map[string][2]float64{}
	for _, rate := range Headline {
		trials := map[[2]int64]stats.Count{}
		for _, it := range items {
			if counted, success := rate.Of(it); counted {
				key := [2]int64{it.Key.Seed, int64(it.Key.Trial)}
				c := trials[key]
				c.Add(success)
				trials[key] = c
			}
		}
		var rates []float64
		for _, c := range trials {
			rates = append(rates, stats.Round(float64(c.K)/float64(c.N)))
		}
		if len(rates) > 1 {
			spreads[rate.Name] = [2]float64{slices.Min(rates), slices.Max(rates)}
		}
	}
	return spreads
}

func (a *analysis) positions() []positionRates {
	var thirds [3][]*Item
	for _, it := range a.headline {
		if n := it.Key.Count; n > 1 {
			third := 3 * (2*it.Position + 1) / (2 * n) // by the middle of its slot
			thirds[third] = append(thirds[third], it)
		}
	}
	positions := []positionRates{}
	for i, name := range []string{"first", "middle", "last"} {
		if len(thirds[i]) > 0 {
			positions = append(positions, positionRates{name, a.measure(thirds[i], Headline...)})
		}
	}
	return positions
}
