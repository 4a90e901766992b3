package sweepreport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// findings returns the paragraph that opens the report. For each rate it describes
// at most one pooled effect per axis, and then says how sure we are. A marked
// effect is preferred to one that is only suggestive.
func (a *analysis) findings(effects []*effect) string {
	var sure, unsure, unaffected []string
	for _, rate := range Headline {
		tested := lists.Filter(effects, func(e *effect) bool { return e.table() == table{metric: rate.Name} && e.estimate != nil })
		found := len(sure) + len(unsure)
		for _, axis := range axisOrder {
			marked := slices.IndexFunc(tested, func(e *effect) bool { return e.Axis == axis.Name && e.Marked })
			possible := slices.IndexFunc(tested, func(e *effect) bool { return e.Axis == axis.Name && e.suggestive() })
			if marked >= 0 {
				sure = append(sure, tested[marked].describe(rate))
			} else if possible >= 0 {
				unsure = append(unsure, tested[possible].describe(rate))
			}
		}
		foundNone := found == len(sure)+len(unsure)
		if foundNone && len(tested) > 0 && a.note(rate) == "" {
			unaffected = append(unaffected, strings.ToLower(rate.Label))
		}
	}
	sentences := slices.Concat(
		withCertainty(sure, "would seldom arise by chance."),
		withCertainty(unsure, "could be chance, because several effects were tested at once."))
	if len(unaffected) > 0 {
		sentences = append(sentences, fmt.Sprintf("With %s, no effect on %s stands out from chance.",
			plain.Count(a.targets, "target"), plain.List(unaffected, "or")))
	}
	return strings.Join(sentences, " ")
}

// suggestive reports whether the effect would stand out if it were the only one measured.
func (e *effect) suggestive() bool {
	excludesZero := *e.Low > 0 || *e.High < 0
	return excludesZero || e.testAgrees && *e.P <= stats.MarkLevel
}

// withCertainty follows the descriptions of some effects with a sentence that
// says how sure we are of them.
func withCertainty(descriptions []string, certainty string) []string {
	switch len(descriptions) {
	case 0:
		return nil
	case 1:
		return append(descriptions, "This difference "+certainty)
	}
	return append(descriptions, "These differences "+certainty)
}

// describe returns a sentence such as "Call rate falls from 75.0% with 4 tools
// to 52.0% with 16 tools."
func (e *effect) describe(rate Rate) string {
	c := e.contrast
	// A fall makes a difference (easier minus harder) positive, but a slope negative.
	falls := *e.Difference > 0
	if c.slope {
		falls = *e.Difference < 0
	}
	change := rate.Label + " rises"
	if falls {
		change = rate.Label + " falls"
	}
	onLists := ""
	if c.density != "" {
		onLists = " on " + c.density + " lists"
	}
	if c.slope {
		return fmt.Sprintf("%s by %s points each time the tool count doubles%s.", change, render.PercentNumber(math.Abs(*e.Difference)), onLists)
	}
	return fmt.Sprintf("%s from %s with %s to %s with %s%s.", change,
		render.Percent(e.totals[0].Rate()), c.levels[0].Describe(c.axis),
		render.Percent(e.totals[1].Rate()), c.levels[1].Describe(c.axis), onLists)
}
