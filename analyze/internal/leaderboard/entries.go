package leaderboard

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/analyze/internal/sweepreport"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// A kind holds what differs between ranking sweeps and ranking suites.
type kind struct {
	name, trialNoun string
	rankedBy        string
	// shown names the metrics in the table, if the recordings have them.
	shown []string
	// pairingRule tells the user what recordings must have in common.
	pairingRule string
}

var (
	sweeps = &kind{
		name: "sweep", trialNoun: "item", rankedBy: "score",
		shown:       []string{"score", "accuracy_when_called", "call_rate"},
		pairingRule: "items are paired by target, levels, trial and seed, if their tools and queries are the same",
	}
	suites = &kind{
		name: "suite", trialNoun: "row", rankedBy: suite.MetricPass,
		shown:       []string{suite.MetricPass},
		pairingRule: "rows are paired by case id, mode, prompt and rep",
	}
)

// An Entry is one recording's place in the leaderboard.
type Entry struct {
	Name  string `json:"name"`
	Rank  int    `json:"rank"`
	Model string `json:"model"`
	// Metrics and Usage are those of the recording's own report.
	Metrics map[string]result.Metric `json:"metrics"`
	Usage   usage.Totals             `json:"usage"`
	// Shared counts its successes in the trials that every recording answered.
	Shared stats.Count `json:"shared"`
	// Counts is its curve: the metrics at each number of tools.
	Counts []point `json:"counts"`

	kind *kind
	// trials holds what was answered, by a key that is equal for the same question
	// in another recording. Keys and clusters may be private, and are never shown.
	trials  map[string]trial
	gaps    string
	caveats []string

	catalogSHA256 string      // of a sweep
	crowd         suite.Crowd // of a suite
}

type trial struct {
	cluster string // the case, or the target's family
	passed  bool
}

type point struct {
	Count   int                      `json:"count"`
	Metrics map[string]result.Metric `json:"metrics"`
}

func curve(byCount map[int]map[string]result.Metric) []point {
	points := []point{}
	for _, count := range slices.Sorted(maps.Keys(byCount)) {
		points = append(points, point{count, byCount[count]})
	}
	return points
}

func (e *Entry) answered(key string) bool {
	_, ok := e.trials[key]
	return ok
}

// Graded is a graded recording. Only one of Sweep and Suite is set.
type Graded struct {
	Sweep  *sweepreport.Sweep
	Suite  *suitereport.Run
	Prices plan.Prices // for a suite's cost; a sweep has its own
}

// Entry returns the entry of the recording, which has this report.
func (g *Graded) Entry(report *result.Report) *Entry {
	if g.Sweep != nil {
		return ofSweep(g.Sweep, report)
	}
	return ofSuite(g.Suite, report, g.Prices)
}

func ofSweep(s *sweepreport.Sweep, report *result.Report) *Entry {
	e := &Entry{
		Model: s.Settings.Model, Metrics: report.Metrics, Usage: s.Usage, Counts: curve(s.ByCount()),
		kind: sweeps, trials: map[string]trial{}, gaps: report.Gaps, catalogSHA256: s.CatalogSHA256,
		caveats: lists.NonEmpty(s.Usage.ModelWarning(s.Settings.Model)),
	}
	if s.Forced {
		e.caveats = append(e.caveats, "Calls were "+sweepreport.ForcedNote+", which can raise its score.")
	}
	for i := range s.Items {
		it := &s.Items[i]
		if s.InHeadline(it) && it.Answered() {
			e.trials[s.PairingKey(it.Key)] = trial{s.Family(it.Key.Target), it.Outcome == sweepreport.Correct}
		}
	}
	return e
}

func ofSuite(run *suitereport.Run, report *result.Report, prices plan.Prices) *Entry {
	models := lists.Map(run.Steps(), func(step *conversation.Step) string { return step.Model })
	e := &Entry{
		Model: strings.Join(lists.SortedSet(models), ", "), Metrics: report.Metrics,
		Usage: conversation.Usage(run.Log.Steps, prices), Counts: curve(run.ByCount()),
		kind: suites, trials: map[string]trial{}, gaps: report.Gaps, crowd: run.Suite.Crowd,
	}
	for _, row := range run.Rows {
		if passed, graded := row.Metrics[suite.MetricPass]; graded {
			key := fmt.Sprintf("%s\n%d\n%s", row.CaseTag(), row.Rep, row.Case.Prompt)
			e.trials[key] = trial{row.Case.ID, passed}
		}
	}
	return e
}
