package compare

import (
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/plan/changes"
)

// Report presents the comparison.
func (c *Comparison) Report() *result.Report { return &result.Report{Page: c.page, JSON: c.json} }

// Contrast has nulls where a side has no trials.
type Contrast struct {
	Difference *float64    `json:"difference"`
	Low        *float64    `json:"low"`
	High       *float64    `json:"high"`
	Base       stats.Count `json:"base"`
	Other      stats.Count `json:"other"`
}

func (k contrast) json() Contrast {
	j := Contrast{Base: k.base, Other: k.other}
	if e := k.effect; e != nil {
		j.Difference, j.Low, j.High = &e.Value, &e.Low, &e.High
	}
	return j
}

// A Verdict says how one recording did against the base on one metric.
type Verdict struct {
	Recording string        `json:"recording"`
	Metric    string        `json:"metric"`
	Verdict   stats.Verdict `json:"verdict"`
	P         float64       `json:"p"`
	Adjusted  float64       `json:"p_adjusted"`
	Contrast
	SmallestDrop int      `json:"smallest_drop"`
	Broken       []string `json:"broken"`
	Moved        []Move   `json:"moved"`
}

// A Move is a case whose rate differs from its rate in the base.
type Move struct {
	Case   string      `json:"case"`
	Base   stats.Count `json:"base"`
	Other  stats.Count `json:"other"`
	Reason string      `json:"reason"`
}

type recordingJSON struct {
	Name  string       `json:"name"`
	Gaps  string       `json:"gaps,omitempty"`
	Usage usage.Totals `json:"usage"`
	// The rest is against the base, which has none of it.
	Metrics    map[string]Contrast `json:"metrics,omitempty"`
	OnlyHere   []string            `json:"only_here,omitempty"`
	OnlyInBase []string            `json:"only_in_base,omitempty"`
	Reworded   []string            `json:"changed_prompts,omitempty"`
	NewTool    []Move              `json:"base_lacks_tool,omitempty"`
	Changes    []changes.Change    `json:"changes,omitempty"`
}

type gateJSON struct {
	Passed   bool     `json:"passed"`
	Failures []string `json:"failures"`
}

func (c *Comparison) json() any {
	out := struct {
		Kind        string          `json:"kind"`
		Gate        *gateJSON       `json:"gate,omitempty"`
		Comparisons []Verdict       `json:"comparisons"`
		Recordings  []recordingJSON `json:"recordings"`
		Warnings    []string        `json:"warnings"`
	}{Kind: c.name, Comparisons: c.Verdicts(), Warnings: append([]string{}, c.warnings...)}
	if failures := c.failures(c.strict); c.gated {
		out.Gate = &gateJSON{len(failures) == 0, failures}
	}
	for i, col := range c.columns {
		r := recordingJSON{Name: col.label, Gaps: col.gaps, Usage: col.usage}
		if i > 0 {
			r.Metrics, r.Changes = map[string]Contrast{}, col.changes
			for _, metric := range c.shown {
				r.Metrics[metric] = c.contrast(c.pairs(col, metric), metric).json()
			}
			u := c.unpaired(col)
			r.OnlyHere, r.OnlyInBase, r.Reworded = u.onlyHere.names, u.onlyInBase.names, u.reworded
			for _, p := range u.newTool {
				by := c.pairedBy
				r.NewTool = append(r.NewTool, Move{p.other.name, p.base.counts[by], p.other.counts[by], p.base.reasons[by]})
			}
		}
		out.Recordings = append(out.Recordings, r)
	}
	return out
}

// Verdicts returns a verdict for each recording after the base and each judged metric.
func (c *Comparison) Verdicts() (verdicts []Verdict) {
	for _, v := range c.verdicts {
		moved := []Move{}
		for _, m := range v.Moves {
			moved = append(moved, Move{m.name, m.base, m.other, m.reason})
		}
		verdicts = append(verdicts, Verdict{
			v.Other, v.Metric, v.Verdict, v.P, v.Adjusted, v.json(), v.SmallestDrop, append([]string{}, v.Broken...), moved,
		})
	}
	return verdicts
}
