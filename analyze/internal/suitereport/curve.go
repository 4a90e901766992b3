package suitereport

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// A curvePoint holds the figures of the rows at one count of a crowd.
type curvePoint struct {
	// Count is the number of tools offered.
	Count   int                      `json:"count"`
	Control bool                     `json:"control,omitempty"`
	Metrics map[string]result.Metric `json:"metrics"`
	Modes   []group                  `json:"modes"`
	// Change is nil for the control, and if no row has a graded twin in the control.
	Change *crowdEffect `json:"change,omitempty"`
}

// A crowdEffect is the pass rate at one count minus that of the suite alone. It
// covers the pairs of graded rows that have the same case, mode and rep.
type crowdEffect struct {
	Alone      stats.Count `json:"alone"`
	InCrowd    stats.Count `json:"in_crowd"`
	Difference float64     `json:"difference"`
	Low        float64     `json:"low"`
	High       float64     `json:"high"`
	P          float64     `json:"p"`
	// Marked means that the effect is significant after Holm's correction.
	Marked bool `json:"marked"`

	estimate *stats.Effect
}

// byCount returns the rows in groups by count, in ascending order. It returns
// nil if the run has no crowd.
func (run *Run) byCount() [][]*Row {
	if !slices.ContainsFunc(run.Rows, (*Row).inCrowd) {
		return nil
	}
	groups := lists.GroupBy(run.Rows, func(r *Row) suite.Count { return r.Count })
	slices.SortFunc(groups, func(a, b []*Row) int { return cmp.Compare(a[0].Count, b[0].Count) })
	return groups
}

func (r *Row) inCrowd() bool { return r.Count != suite.Alone }

// curve measures each count, and tests it against the control.
func (run *Run) curve(m measurer) (points []curvePoint) {
	var pValues []*float64
	for _, rows := range run.byCount() {
		point := curvePoint{
			Count:   run.Plan.Suite.Size(rows[0].Count),
			Control: !rows[0].inCrowd(),
			Metrics: m.measure(rows),
			Modes:   m.measureGroups(rows, modeName),
		}
		var p *float64
		if !point.Control {
			point.Change = run.effectOfCrowd(m, rows)
		}
		if point.Change != nil {
			p = &point.Change.P
		}
		points, pValues = append(points, point), append(pValues, p)
	}
	for i, marked := range stats.Marks(pValues) {
		if marked {
			points[i].Change.Marked = true
		}
	}
	return points
}

// effectOfCrowd compares the rows of one count with the control. Each case is one
// cluster. It returns nil if there is no pair to compare.
func (run *Run) effectOfCrowd(m measurer, rows []*Row) *crowdEffect {
	twins := run.gradedControls()
	paired := lists.Filter(rows, func(r *Row) bool { return r.graded() && twins[r.control()] != nil })
	cases := lists.GroupBy(paired, caseID)
	if len(cases) == 0 {
		return nil
	}
	slices.SortFunc(cases, func(a, b []*Row) int { return strings.Compare(caseID(a[0]), caseID(b[0])) })

	var alone, inCrowd []stats.Count
	var differences []float64
	for _, rows := range cases {
		controls := lists.Map(rows, func(r *Row) *Row { return twins[r.control()] })
		before, after := Count(controls, suite.MetricPass), Count(rows, suite.MetricPass)
		alone, inCrowd = append(alone, before), append(inCrowd, after)
		differences = append(differences, float64(after.K-before.K))
	}
	estimate := m.bootstrap(len(cases)).Difference(inCrowd, alone)
	return &crowdEffect{
		Alone: tally.Sum(alone), InCrowd: tally.Sum(inCrowd),
		Difference: estimate.Value, Low: estimate.Low, High: estimate.High,
		P: stats.SignFlip(differences), estimate: estimate,
	}
}

// gradedControls returns the rows without a crowd that have a grade.
func (run *Run) gradedControls() map[suite.Row]*Row {
	controls := map[suite.Row]*Row{}
	for _, row := range run.Rows {
		if !row.inCrowd() && row.graded() {
			controls[row.Row] = row
		}
	}
	return controls
}

// control identifies the row that has the same case, mode and rep, and no crowd.
func (r *Row) control() suite.Row {
	return suite.Row{Case: r.Case, Mode: r.Mode, Rep: r.Rep, Count: suite.Alone}
}

// countParts returns the metrics of each count, since each must meet a threshold by itself.
func (s *summary) countParts() []result.Part {
	return lists.Map(s.Counts, func(p curvePoint) result.Part { return result.Part{Name: p.phrase(), Metrics: p.Metrics} })
}
