package sweepreport

import (
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// axisMeanings explains the axes whose levels do not explain themselves.
var axisMeanings = map[*sweep.Axis]string{
	sweep.Similarity: "three neighbours are offered with the target, from its own family of look-alikes (near), " +
		"from its domain (related) or from other domains (distinct)",
	sweep.Cue:         "the query names what sets the target apart (literal), or leaves it to be inferred (implied)",
	sweep.Density:     "the rest of the list has one tool from each family (sparse), or whole families (crowded)",
	sweep.Description: "tools have their full text (clean), one line shared by a family (terse), or none (bare)",
	sweep.Depth:       "how many requests for other tools in the list were made and correctly answered before the query",
}

// terms explains the metrics, and the axes that the page names.
func (a *analysis) terms() render.Facts {
	axes := lists.Filter(axisOrder, func(axis *sweep.Axis) bool {
		inMainTable := axis == sweep.Similarity && !a.ControlOnly
		return inMainTable || len(levelsOf(a.headline, axis)) > 1
	})
	return append(Terms(axes...), render.Fact{Name: score.Label, Value: "of all items, even those in error, the correct ones"})
}

// Terms explains the headline rates and some axes.
func Terms(axes ...*sweep.Axis) render.Facts {
	terms := render.Facts{
		{Name: "Target", Value: "the right tool for a query; an item is one request"},
		{Name: accuracy.Label, Value: "of the answers with a call, those that called the target first"},
		{Name: callRate.Label, Value: "of all answers, those that called any tool"},
	}
	for _, axis := range axes {
		if axisMeanings[axis] != "" {
			terms = append(terms, render.Fact{Name: axis.Heading, Value: axisMeanings[axis]})
		}
	}
	return terms
}
