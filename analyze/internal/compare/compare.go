// Package compare tests whether recordings of the same cases differ from a base.
//
// Suites and sweeps are each turned into columns of units: the trials that
// differ only in which recording they are in. Pairing, verdicts and reports
// then work alike for both.
package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// Options are those of analyze.CompareOptions.
type Options struct {
	Suite        string
	Metrics      []string
	AcrossModels bool
	Reveal       bool
	Gate, Strict bool
}

// A Comparison is recordings side by side, the base first.
type Comparison struct {
	kind
	columns []*column
	// shown are the metrics in the table, and judged those that get a verdict.
	shown, judged []string
	verdicts      []*verdict
	warnings      []string
	// gated means that the report says how the gate went, strict or not.
	gated, strict bool
	// withheld means that the catalog is private, and its text not to be shown.
	withheld bool

	clusters  map[string]int
	bootstrap *stats.Bootstrap
}

// A kind is what differs between comparing suites and comparing sweeps.
type kind struct {
	name string
	// The words for a cluster and for one trial.
	caseNoun, trialNoun string
	// groupings name the two ways in which units are grouped.
	groupings [2]string
	// pairedBy, if set, is the metric in which a unit must have trials on both
	// sides to be counted for any metric. Otherwise each metric decides for itself.
	pairedBy string
}

// A column is one recording.
type column struct {
	label string
	units []*unit
	byKey map[string]*unit
	// gaps says which planned work has no answer.
	gaps string
	// changes are its differences from the base that a model could see.
	changes []changes.Change
	origin
	settings    map[string]string
	usage       usage.Totals
	transcripts func() []render.Transcript // with the outcome and the first grouping as facets
}

// A unit is a stratum of the test: the reps of a case in one mode, or an item of a sweep.
type unit struct {
	// key pairs units and cluster groups them for intervals. Neither is shown.
	key, cluster string
	// name is shared by the units that are listed together as one case.
	name   string
	groups [2]string
	counts map[string]stats.Count
	// reasons says, for each metric, why its first failure failed.
	reasons map[string]string
	// lacks names the tools that its recording would have needed to pass. A unit
	// of the base that has any could only show a gain, so it pairs with nothing.
	lacks []string
}

func (c *column) add(u *unit) {
	if c.byKey == nil {
		c.byKey = map[string]*unit{}
	}
	c.units, c.byKey[u.key] = append(c.units, u), u
}

// New compares each recording after the first with the first.
func New(recordings []*cassettes.Recording, o Options) (*Comparison, error) {
	if len(recordings) < 2 {
		return nil, errors.New("a comparison needs a base and at least one other recording")
	}
	var names []string
	var plans []*plan.Plan
	for _, r := range recordings {
		p, err := plan.Of(r.Manifest)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
		if names, plans = append(names, r.Name), append(plans, p); isSweep(p) != isSweep(plans[0]) {
			return nil, fmt.Errorf("only one of %s and %s is a sweep, and a sweep compares only with another", names[0], r.Name)
		}
	}
	c := &Comparison{gated: o.Gate, strict: o.Strict}
	for _, label := range labels(names) {
		c.columns = append(c.columns, &column{label: label})
	}
	read := c.readSuites
	if isSweep(plans[0]) {
		read = c.readSweeps
	}
	if err := read(recordings, plans, o); err != nil {
		return nil, err
	}
	if err := c.choose(o.Metrics); err != nil {
		return nil, err
	}
	if err := c.checkPairs(names, o.AcrossModels); err != nil {
		return nil, err
	}
	c.judge()
	return c, nil
}

func isSweep(p *plan.Plan) bool { return p != nil && p.Sweep != nil }

// choose replaces the metrics that are judged by default, if any are named.
func (c *Comparison) choose(metrics []string) error {
	for _, name := range metrics {
		if !slices.Contains(c.shown, name) {
			return fmt.Errorf("--metric %s: these recordings can be judged on %s", name, strings.Join(c.shown, ", "))
		}
	}
	if len(metrics) > 0 {
		c.judged = slices.DeleteFunc(slices.Clone(c.shown), func(name string) bool { return !slices.Contains(metrics, name) })
	}
	return nil
}

// checkPairs makes sure that each recording can be held against the base, and
// notes what else sets them apart.
func (c *Comparison) checkPairs(names []string, acrossModels bool) error {
	base := c.columns[0]
	for i, other := range c.columns {
		if other.gaps != "" {
			c.warn("%s has %s.", other.label, other.gaps)
		}
		if len(other.served) > 1 {
			c.warn("%s mixes the answers of %s.", other.label, strings.Join(other.served, ", "))
		}
		if i == 0 {
			continue
		}
		if difference := base.differsFrom(other.origin); difference != "" && !acrossModels {
			return fmt.Errorf("%s and %s %s, which alone could change the results; to compare them anyway, add --across-models", names[0], names[i], difference)
		} else if difference != "" {
			c.warn("%s and %s %s.", base.label, other.label, difference)
		}
		if !slices.ContainsFunc(other.units, func(u *unit) bool { return base.byKey[u.key] != nil }) {
			need := "rows pair by case id, mode and prompt"
			if c.kind == sweepKind {
				need = "items pair by target, levels, trial and seed"
			}
			return fmt.Errorf("%s and %s have no %s in common; %s", names[0], names[i], c.trialNoun, need)
		}
		other.changes = append(settingChanges(base.settings, other.settings, c.withheld), other.changes...)
	}
	return nil
}

func (c *Comparison) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

// Gate returns an error with the exit code of a failed check if a recording
// regressed or lacks a planned answer or, if strict, broke a case.
func (c *Comparison) Gate(strict bool) error {
	if failures := c.failures(strict); len(failures) > 0 {
		return exitcode.Check("the gate failed: %s", strings.Join(failures, "; "))
	}
	return nil
}

func (c *Comparison) failures(strict bool) []string {
	failures := []string{}
	for _, v := range c.verdicts {
		if v.Verdict == stats.Regressed {
			failures = append(failures, fmt.Sprintf("%s regressed on %s (%s)", v.Other, v.Metric, v.probability()))
		}
		if strict && len(v.Broken) > 0 {
			failures = append(failures, fmt.Sprintf("%s broke %s on %s: %s", v.Other, plain.Count(len(v.Broken), c.caseNoun), v.Metric, plain.ShortList(v.Broken)))
		}
	}
	for _, col := range c.columns {
		if col.gaps != "" {
			failures = append(failures, fmt.Sprintf("%s has %s", col.label, col.gaps))
		}
	}
	return failures
}
