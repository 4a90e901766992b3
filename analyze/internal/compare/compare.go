// Package compare tests whether recordings of the same cases differ from a base recording.
//
// It first reduces each recording, whether of a suite or of a sweep, to a
// column of units (suites.go, sweeps.go). From there both kinds are treated
// alike: units are paired with the base's and tested (judge.go), the gate passes
// or fails (gate.go), and the results become a report (page.go, json.go).
package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/analyze/internal/sweepreport"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// Options has the same fields as analyze.CompareOptions, which documents them.
type Options struct {
	Suite        string
	Metrics      []string
	AcrossModels bool
	Reveal       bool
	Gate, Strict bool
}

// A Comparison holds several recordings and the verdicts on how they differ.
type Comparison struct {
	kind
	options Options
	columns []*column // the base comes first
	// metrics all appear in the report's table. Those in judged also get a verdict.
	metrics, judged []string
	// facets name the values by which a reader can filter a column's transcripts.
	facets   []string
	verdicts []Verdict
	warnings []string
	// withheld is true if the catalog is private and the report must not show its text.
	withheld bool
	// canBlame is true if eval made every recording, as "tooltape blame" requires.
	canBlame bool

	clusters  map[string]int // each cluster's index in the bootstrap
	bootstrap *stats.Bootstrap
}

// A kind holds what differs between comparing suites and comparing sweeps.
type kind struct {
	name string
	// caseNoun and trialNoun are the report's words for a case and for one trial.
	caseNoun, trialNoun string
	// clusterPlural is the word for the clusters of an interval.
	clusterPlural string
	// groupings name the two breakdowns in the report, such as by category and by mode.
	groupings [2]string
	// pairedBy names the metric that must have trials in both recordings for a unit
	// to be paired. If it is empty, each metric pairs the units where it has trials.
	pairedBy string
	// pairingRule tells the user what two recordings must have in common.
	pairingRule string
}

// A column is one recording, reduced to what the comparison needs.
type column struct {
	label string
	units []*unit
	byKey map[string]*unit
	// gaps describes the planned work that has no answer, or is empty if there is none.
	gaps string
	// suite is the suite that graded the recording. It is nil for a sweep.
	suite *suite.Suite
	// changes lists how the text and settings given to the model differ from the base's.
	changes []changes.Change
	origin
	settings map[string]string
	usage    usage.Totals
	// transcripts returns the conversations. Each has a value for each of the facets.
	transcripts func() []render.Transcript
}

// A unit is the smallest thing that is paired between recordings: all reps of
// one case in one mode, or one item of a sweep.
type unit struct {
	// key identifies the same unit in another recording. It is never shown.
	key string
	// caseID is the id of the case or target, by which reports count cases. It is never shown.
	caseID string
	// cluster is the id of the case, or of the target's family. Intervals treat the
	// units of one cluster as correlated. It is never shown.
	cluster string
	// name is what the report shows. Units that share a name are listed as one.
	name   string
	groups [2]string              // the unit's group in each of the kind's groupings
	counts map[string]stats.Count // by metric
	// reasons holds the reason for the first failure of each metric.
	reasons map[string]string
	// missingTools lists the tools that the base needed to pass this unit but did
	// not have. Such a unit could only ever show a gain, so it is not paired.
	missingTools []string
	// rows are the conversations of a suite's unit. A sweep's unit has none.
	rows []*suitereport.Row
	// item is a sweep's unit as it was graded.
	item *sweepreport.Item
}

func (c *column) add(u *unit) {
	c.units = append(c.units, u)
	c.byKey[u.key] = u
}

func (c *column) has(u *unit) bool { return c.byKey[u.key] != nil }

// countCases counts the cases that units belong to. A case is one, however many modes it ran in.
func countCases(units []*unit) int {
	return len(lists.SortedSet(lists.Map(units, func(u *unit) string { return u.caseID })))
}

func namesOf(units []*unit) []string { return lists.Map(units, func(u *unit) string { return u.name }) }

func (c *Comparison) base() *column { return c.columns[0] }

// New compares each recording after the first with the first.
func New(recordings []*cassettes.Recording, o Options) (*Comparison, error) {
	if len(recordings) < 2 {
		return nil, errors.New("a comparison needs a base and at least one other recording")
	}
	names, plans := make([]string, len(recordings)), make([]*plan.Plan, len(recordings))
	for i, r := range recordings {
		p, err := plan.Of(r.Manifest)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
		names[i], plans[i] = r.Name, p
		if p.IsSweep() != plans[0].IsSweep() {
			return nil, fmt.Errorf("only one of %s and %s is a sweep, and a sweep can only be compared with another sweep", names[0], r.Name)
		}
	}
	c := &Comparison{options: o, clusters: map[string]int{}}
	for _, label := range Labels(names) {
		c.columns = append(c.columns, &column{label: label, byKey: map[string]*unit{}})
	}
	read := c.readSuites
	if plans[0].IsSweep() {
		read = c.readSweeps
	}
	if err := read(recordings, plans); err != nil {
		return nil, err
	}
	if err := c.chooseJudged(o.Metrics); err != nil {
		return nil, err
	}
	if err := c.checkComparable(names); err != nil {
		return nil, err
	}
	c.warnIfBuiltDifferently(plans)
	c.judge()
	c.warnIfRatesAreNotOwn()
	return c, nil
}

// chooseJudged makes the requested metrics the ones that get a verdict. If none
// is requested, it keeps the default.
func (c *Comparison) chooseJudged(requested []string) error {
	for _, name := range requested {
		if !slices.Contains(c.metrics, name) {
			return fmt.Errorf("there is no metric %q; these recordings can be judged on %s", name, strings.Join(c.metrics, ", "))
		}
	}
	if len(requested) > 0 {
		c.judged = lists.Filter(c.metrics, func(name string) bool { return slices.Contains(requested, name) })
	}
	return nil
}

// checkComparable returns an error if a recording cannot be compared with the
// base. Smaller problems become warnings, and changed settings join the
// recording's list of changes.
func (c *Comparison) checkComparable(names []string) error {
	base := c.base()
	for i, col := range c.columns {
		if col.gaps != "" {
			c.warn("%s has %s.", col.label, col.gaps)
		}
		if len(col.answeringModels) > 1 {
			c.warn("%s mixes the answers of %s.", col.label, strings.Join(col.answeringModels, ", "))
		}
		if col == base {
			continue
		}
		if difference := base.describeDifference(col.origin); difference != "" {
			if !c.options.AcrossModels {
				err := fmt.Errorf("%s and %s %s, which alone could change the results", names[0], names[i], difference)
				return exitcode.WithHint(err, "to compare them anyway, add --across-models")
			}
			c.warn("%s and %s %s.", base.label, col.label, difference)
		}
		if !slices.ContainsFunc(col.units, base.has) {
			return fmt.Errorf("%s and %s have no %s in common; %s", names[0], names[i], c.trialNoun, c.pairingRule)
		}
		col.changes = append(settingChanges(base.settings, col.settings, c.withheld), col.changes...)
	}
	return nil
}

func (c *Comparison) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}
