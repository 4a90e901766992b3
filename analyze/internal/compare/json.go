package compare

import (
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/plan/changes"
)

// Report presents the comparison.
func (c *Comparison) Report() *result.Report { return &result.Report{Page: c.page, JSON: c.json} }

type countJSON struct {
	K int `json:"k"`
	N int `json:"n"`
}

// contrastJSON has nulls where a side has no trials.
type contrastJSON struct {
	Difference *float64  `json:"difference"`
	Low        *float64  `json:"low"`
	High       *float64  `json:"high"`
	Base       countJSON `json:"base"`
	Other      countJSON `json:"other"`
}

func (k contrast) json() contrastJSON {
	j := contrastJSON{Base: countJSON(k.base), Other: countJSON(k.other)}
	if e := k.effect; e != nil {
		j.Difference, j.Low, j.High = &e.Value, &e.Low, &e.High
	}
	return j
}

type verdictJSON struct {
	Recording string        `json:"recording"`
	Metric    string        `json:"metric"`
	Verdict   stats.Verdict `json:"verdict"`
	P         float64       `json:"p"`
	Adjusted  float64       `json:"p_adjusted"`
	contrastJSON
	SmallestDrop int        `json:"smallest_drop"`
	Broken       []string   `json:"broken"`
	Moved        []moveJSON `json:"moved"`
}

type moveJSON struct {
	Case   string    `json:"case"`
	Base   countJSON `json:"base"`
	Other  countJSON `json:"other"`
	Reason string    `json:"reason"`
}

type recordingJSON struct {
	Name  string       `json:"name"`
	Gaps  string       `json:"gaps,omitempty"`
	Usage usage.Totals `json:"usage"`
	// The rest is against the base, which has none of it.
	Metrics    map[string]contrastJSON `json:"metrics,omitempty"`
	OnlyHere   []string                `json:"only_here,omitempty"`
	OnlyInBase []string                `json:"only_in_base,omitempty"`
	Reworded   []string                `json:"changed_prompts,omitempty"`
	NewTool    []moveJSON              `json:"base_lacks_tool,omitempty"`
	Changes    []changes.Change        `json:"changes,omitempty"`
}

type gateJSON struct {
	Passed   bool     `json:"passed"`
	Failures []string `json:"failures"`
}

func (c *Comparison) json() any {
	out := struct {
		Kind        string          `json:"kind"`
		Gate        *gateJSON       `json:"gate,omitempty"`
		Comparisons []verdictJSON   `json:"comparisons"`
		Recordings  []recordingJSON `json:"recordings"`
		Warnings    []string        `json:"warnings"`
	}{Kind: c.name, Warnings: append([]string{}, c.warnings...)}
	if failures := c.failures(c.strict); c.gated {
		out.Gate = &gateJSON{len(failures) == 0, failures}
	}
	for _, v := range c.verdicts {
		moved := []moveJSON{}
		for _, m := range v.Moves {
			moved = append(moved, moveJSON{m.name, countJSON(m.base), countJSON(m.other), m.reason})
		}
		out.Comparisons = append(out.Comparisons, verdictJSON{
			v.Other, v.Metric, v.Verdict, v.P, v.Adjusted, v.json(), v.SmallestDrop, append([]string{}, v.Broken...), moved,
		})
	}
	for i, col := range c.columns {
		r := recordingJSON{Name: col.label, Gaps: col.gaps, Usage: col.usage}
		if i > 0 {
			r.Metrics, r.Changes = map[string]contrastJSON{}, col.changes
			for _, metric := range c.shown {
				r.Metrics[metric] = c.contrast(c.pairs(col, metric), metric).json()
			}
			u := c.unpaired(col)
			r.OnlyHere, r.OnlyInBase, r.Reworded = u.onlyHere.names, u.onlyInBase.names, u.reworded
			for _, p := range u.newTool {
				by := c.pairedBy
				r.NewTool = append(r.NewTool, moveJSON{p.other.name, countJSON(p.base.counts[by]), countJSON(p.other.counts[by]), p.base.reasons[by]})
			}
		}
		out.Recordings = append(out.Recordings, r)
	}
	return out
}
