package sweepreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// findings says in words which pooled effects are marked, and which only look
// as if they should be.
func (a *analysis) findings(s *summary) string {
	var sentences, suggestive, unmoved []string
	hints := 0
	for _, rate := range Headline {
		var marked, hinted []string
		tested := false
		for _, e := range s.Effects {
			if e.table() != rate.Name || e.estimate == nil {
				continue
			}
			tested = true
			if noun := axisNoun(e.Axis); e.Marked && !slices.Contains(marked, noun) {
				marked = append(marked, noun)
			} else if !e.Marked && (e.estimate.Low > 0 || e.estimate.High < 0) {
				hinted = append(hinted, fmt.Sprintf("%s (%s)", noun, e.Contrast))
			}
		}
		if hints += len(hinted); len(hinted) > 0 {
			suggestive = append(suggestive, plain.List(hinted, "and")+" on "+strings.ToLower(rate.Label))
		}
		if len(marked) > 0 {
			sentences = append(sentences, fmt.Sprintf("%s depends on %s.", rate.Label, plain.List(marked, "and")))
		} else if tested && len(hinted) == 0 && a.note(rate) == "" {
			unmoved = append(unmoved, strings.ToLower(rate.Label))
		}
	}
	if hints == 1 {
		sentences = append(sentences, "The effect of "+suggestive[0]+" is only suggestive: its interval excludes zero, "+
			"but it is not marked, since it does not survive Holm's correction for testing several effects at once.")
	} else if hints > 1 {
		sentences = append(sentences, "The effects of "+strings.Join(suggestive, " and of ")+" are only suggestive: their intervals exclude zero, "+
			"but they are not marked, since they do not survive Holm's correction for testing several effects at once.")
	}
	if len(unmoved) > 0 {
		sentences = append(sentences, fmt.Sprintf("With %s, no effect on %s can be told from chance.",
			plain.Count(a.targets, "target"), plain.List(unmoved, "or")))
	}
	return strings.Join(sentences, " ")
}

var axisNouns = map[string]string{"count": "tool count", "cue": "the cue", "fillers": "filler density", "description": "the descriptions"}

func axisNoun(name string) string { return cmp.Or(axisNouns[name], name) }
