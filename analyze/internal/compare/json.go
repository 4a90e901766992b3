package compare

import (
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/plan/changes"
)

// Report returns the comparison in a form that can be written in each format.
func (c *Comparison) Report() *result.Report { return &result.Report{Page: c.page, JSON: c.json} }

type comparisonJSON struct {
	Kind        string          `json:"kind"`
	Gate        *gateJSON       `json:"gate,omitempty"`
	Comparisons []Verdict       `json:"comparisons"`
	Recordings  []recordingJSON `json:"recordings"`
	Warnings    []string        `json:"warnings"`
}

type gateJSON struct {
	Passed   bool     `json:"passed"`
	Failures []string `json:"failures"`
}

type recordingJSON struct {
	Name  string       `json:"name"`
	Gaps  string       `json:"gaps,omitempty"`
	Usage usage.Totals `json:"usage"`
	// The remaining fields compare the recording with the base, so the base omits them.
	Metrics       map[string]Contrast `json:"metrics,omitempty"`
	OnlyHere      []string            `json:"only_here,omitempty"`
	OnlyInBase    []string            `json:"only_in_base,omitempty"`
	Reworded      []string            `json:"changed_prompts,omitempty"`
	BaseLacksTool []Move              `json:"base_lacks_tool,omitempty"`
	Changes       []changes.Change    `json:"changes,omitempty"`

	NewCases  *newCases                 `json:"new_cases,omitempty"`
	Forbidden map[string]forbiddenCalls `json:"forbidden_tools,omitempty"`
}

func (c *Comparison) json() any {
	out := comparisonJSON{Kind: c.name, Comparisons: c.verdicts, Warnings: append([]string{}, c.warnings...)}
	if c.options.Gate {
		failures := c.gateFailures(c.options.Strict)
		out.Gate = &gateJSON{Passed: len(failures) == 0, Failures: failures}
	}
	out.Recordings = []recordingJSON{{Name: c.base().label, Gaps: c.base().gaps, Usage: c.base().usage}}
	for _, other := range c.columns[1:] {
		out.Recordings = append(out.Recordings, c.otherJSON(other))
	}
	return out
}

// otherJSON describes a recording other than the base.
func (c *Comparison) otherJSON(col *column) recordingJSON {
	u := c.unpaired(col)
	r := recordingJSON{
		Name: col.label, Gaps: col.gaps, Usage: col.usage, Metrics: map[string]Contrast{}, Changes: col.changes,
		OnlyHere: u.onlyHere.names, OnlyInBase: u.onlyInBase.names, Reworded: u.reworded,
		NewCases: c.newCases(col), Forbidden: c.forbidden(col),
	}
	for _, metric := range c.metrics {
		r.Metrics[metric] = c.contrast(c.pairs(col, metric), metric)
	}
	for _, p := range u.baseLacksTool {
		r.BaseLacksTool = append(r.BaseLacksTool, Move{
			Case: p.other.name, Base: p.base.counts[c.pairedBy], Other: p.other.counts[c.pairedBy], Reason: p.base.reasons[c.pairedBy],
		})
	}
	return r
}
