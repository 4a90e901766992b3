package blame

import (
	"github.com/tooltape/tooltape/analyze/internal/inquiry"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/tally"
)

type reportJSON struct {
	Kind     string       `json:"kind"`
	Gate     *gateJSON    `json:"gate,omitempty"`
	Rows     int          `json:"rows"`
	Cases    []caseJSON   `json:"cases"`
	Usage    usage.Totals `json:"usage"`
	Warnings []string     `json:"warnings"`
}

type gateJSON struct {
	Passed   bool     `json:"passed"`
	Failures []string `json:"failures"`
}

type caseJSON struct {
	Case       string          `json:"case"`
	Mode       suite.Mode      `json:"mode"`
	Verdict    inquiry.Verdict `json:"verdict"`
	Causes     []causeJSON     `json:"causes"`
	Recorded   sidesJSON       `json:"recorded"`
	Fresh      sidesJSON       `json:"fresh"`
	Rows       int             `json:"rows"`
	Accepted   bool            `json:"accepted"`
	Drifted    bool            `json:"drifted"`
	NotInEdits bool            `json:"not_in_edits"`
	CutShort   bool            `json:"cut_short"`
}

type sidesJSON struct {
	Base  tally.Count `json:"base"`
	Other tally.Count `json:"other"`
}

type causeJSON struct {
	changes.Change
	With    tally.Count `json:"with"`
	Without tally.Count `json:"without"`
	// Needs is "all" or "any" if a case has several causes: it breaks when they
	// are all present, or when any one is.
	Needs string `json:"needs,omitempty"`
}

func (r *Report) json() any {
	out := reportJSON{Kind: "blame", Rows: r.rows, Cases: lists.Map(r.records, r.caseJSON), Usage: r.usage, Warnings: r.warnings()}
	if r.showsGate {
		failures := r.gateFailures()
		out.Gate = &gateJSON{Passed: len(failures) == 0, Failures: failures}
	}
	return out
}

func (r *Report) caseJSON(rec *record) caseJSON {
	c := caseJSON{
		Case: rec.Case.ID, Mode: rec.Mode, Verdict: rec.Verdict, Causes: []causeJSON{},
		Recorded: sidesJSON{rec.Suspect.Base, rec.Suspect.Other},
		Fresh:    sidesJSON{rec.Base, rec.Other},
		Rows:     rec.Rows,
		Accepted: r.isAccepted(rec), Drifted: rec.Drifted, NotInEdits: rec.NotInEdits, CutShort: rec.CutShort,
	}
	for _, cause := range rec.Causes {
		for _, edit := range cause.Edits {
			c.Causes = append(c.Causes, causeJSON{r.patch.Edits[edit].Change, cause.With, cause.Without, rec.needs()})
		}
	}
	return c
}

const (
	needsAll = "all"
	needsAny = "any"
)

// needs says how a case's guilty edits combine. It is "" unless there are several.
func (rec *record) needs() string {
	switch {
	case len(rec.Causes) > 1:
		return needsAll
	case len(rec.guiltyEdits()) > 1:
		return needsAny
	}
	return ""
}
