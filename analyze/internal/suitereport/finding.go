package suitereport

import (
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// finding returns the paragraph that opens the report: how many cases fail, and which.
func (s *summary) finding() string {
	var always, sometimes []string
	graded := lists.GroupBy(lists.Filter(s.run.Rows, (*Row).graded), caseID)
	for _, rows := range graded {
		count := Count(rows, suite.MetricPass)
		switch {
		case count.K == 0:
			always = append(always, caseID(rows[0]))
		case count.K < count.N:
			sometimes = append(sometimes, caseID(rows[0]))
		}
	}
	var sentences []string
	if len(graded) > 0 {
		passing := len(graded) - len(always) - len(sometimes)
		sentences = append(sentences, fmt.Sprintf("%s of %s passed every time.", plain.Number(passing), plain.Count(len(graded), "case")))
	}
	sentences = append(sentences,
		plain.CountIfAny(len(always), "case", "%s never passed: %s.", plain.ShortList(always)),
		plain.CountIfAny(len(sometimes), "case", "%s passed only some of the time: %s.", plain.ShortList(sometimes)))
	if gaps := Gaps(s.run.Rows); gaps != "" {
		sentences = append(sentences, "There is "+gaps+".")
	}
	return strings.Join(lists.NonEmpty(sentences...), " ")
}

var metricMeanings = map[string]string{
	suite.MetricPass:        "the row met all that its case expects, and every required check",
	suite.MetricFirstOK:     "the first call was one that the case lists under first",
	suite.MetricNoForbidden: "nothing that the case lists under must_not was called",
}

// Terms explains a row and some of a suite's metrics.
func Terms(s *suite.Suite, metrics []string) render.Facts {
	terms := render.Facts{{Name: "row", Value: "one conversation: one rep of a case in one mode"}}
	for _, name := range metrics {
		meaning := metricMeanings[name]
		for _, check := range s.Checks {
			if check.Name == name {
				meaning = describeCheck(check)
			}
		}
		terms = append(terms, render.Fact{Name: name, Value: meaning})
	}
	return terms
}

// describeCheck says what a row must do to pass a check.
func describeCheck(c suite.Check) string {
	var conditions []string
	if c.Refs != nil {
		conditions = append(conditions, c.Refs.Tool+" got only refs that the model had been given")
	}
	if c.Forbid != nil {
		conditions = append(conditions, "no forbidden pattern appeared")
	}
	if c.Require != nil {
		conditions = append(conditions, "every required pattern appeared")
	}
	if c.Expr != "" {
		conditions = append(conditions, plain.Excerpt(c.Expr, 80))
	}
	kind := "optional check: "
	if c.Required {
		kind = "required check: "
	}
	text := kind + strings.Join(conditions, ", and ")
	if c.When != "" {
		text += ", when " + plain.Excerpt(c.When, 80)
	}
	return text
}
