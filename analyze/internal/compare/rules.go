package compare

import (
	"cmp"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

// A prompt is a version of a case.
type prompt struct{ id, text string }

// rules are what all the columns are graded by.
type rules struct {
	suite.Suite
	cases map[prompt]suite.Case
	// tools has, for each column, a suite with only its tools.
	tools []*suite.Suite
}

// rulesOf returns the suite at path or else the last recording's. A case that
// the last recording lacks is graded as the latest one that has it says.
func rulesOf(sources []*suitereport.Source, path string) (*rules, error) {
	var all []suite.Suite
	if path != "" {
		file, err := suitereport.Load(path, sources...)
		if err != nil {
			return nil, err
		}
		all = append(all, file.Suite)
	} else {
		for _, src := range sources {
			all = append(all, src.Plan.Suite.Suite)
		}
	}
	r := &rules{Suite: all[len(all)-1], cases: map[prompt]suite.Case{}}
	for _, src := range sources {
		tools := &suite.Suite{Server: r.Server, Tools: src.Tools(), HostTools: r.HostTools}
		if src.Plan != nil {
			tools.Server, tools.HostTools = cmp.Or(r.Server, src.Plan.Suite.Server), src.Plan.Suite.HostTools
		}
		r.tools = append(r.tools, tools)
	}
	for _, s := range all {
		for _, c := range s.Cases {
			r.cases[prompt{c.ID, c.Prompt}] = c
		}
	}
	return r, nil
}

// A fitting is the rules as they apply to one column.
type fitting struct {
	suite.Suite
	// leftOut has the ids of the column's cases that the rules lack.
	leftOut []string
	// own names the cases and checks that stay as they were recorded, because the
	// rules speak of a tool that the column does not have.
	own []string
}

// fit returns what to grade the ith column by: the suite that it was recorded
// with, but for expect and checks.
func (r *rules) fit(i int, src *suitereport.Source) fitting {
	tools, f := r.tools[i], fitting{Suite: r.Suite}
	var recorded suite.Suite // another harness has none
	if src.Plan != nil {
		recorded = src.Plan.Suite.Suite
		f.Suite = recorded
	}
	cases := f.Cases
	f.Server, f.Checks, f.NeedsTools, f.Cases = tools.Server, slices.Clone(r.Checks), nil, nil
	for _, c := range cases {
		rule, ok := r.cases[prompt{c.ID, c.Prompt}]
		if !ok {
			f.leftOut = append(f.leftOut, c.ID)
			continue
		}
		c.Category, c.Why = rule.Category, rule.Why
		ownFits := src.Plan != nil && len(tools.MissingExpected(&c)) == 0
		if ownFits && (len(tools.MissingExpected(&rule)) > 0 || r.renamed(i, rule.Expect.Names(), c.Expect.Names())) {
			f.own, c.NeedsTools = append(f.own, c.ID), nil
		} else {
			c.Expect, c.NeedsTools = rule.Expect, r.needs(i, &rule)
		}
		f.Cases = append(f.Cases, c)
	}
	for n, check := range f.Checks {
		at := slices.IndexFunc(recorded.Checks, func(own suite.Check) bool { return own.Name == check.Name })
		if at >= 0 && r.renamed(i, check.Names(), recorded.Checks[at].Names()) {
			f.Checks[n], f.own = recorded.Checks[at], append(f.own, "the check "+check.Name)
			f.Checks[n].Required = check.Required
		}
	}
	return f
}

// needs returns the tools for want of which a case fails in the ith column. A
// forbidden tool is one of them only if the base has it and so could call it.
func (r *rules) needs(i int, c *suite.Case) []string {
	tools := *r.tools[i]
	tools.NeedsTools = r.NeedsTools
	if len(lacking(r.tools[0], c.Expect.MustNot)) > 0 {
		return tools.MissingExpected(c)
	}
	return slices.Concat(tools.MissingExpected(c), tools.MissingNeeds(c))
}

// renamed reports whether the ith column knows a tool by another name: the rule
// names one that it lacks, and its own version of the rule names instead one
// that some other column lacks.
func (r *rules) renamed(i int, rule, own []string) bool {
	return len(lacking(r.tools[i], rule)) > 0 && slices.ContainsFunc(own, func(name string) bool {
		return r.tools[i].Has(name) && !slices.Contains(rule, name) &&
			slices.ContainsFunc(r.tools, func(other *suite.Suite) bool { return !other.Has(name) })
	})
}

func lacking(tools *suite.Suite, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), tools.Has)
}

// excuse finds the tools that the base would have needed to pass u, whose rows
// are given. A check that it failed for want of one does not count for it.
func excuse(u *unit, rows []*suitereport.Row, checks map[string][]string) {
	u.lacks = slices.Clone(rows[0].Case.NeedsTools)
	for _, row := range rows {
		for _, f := range row.Failures {
			if missing := checks[f.Grader]; len(missing) > 0 {
				if delete(u.counts, f.Grader); f.Required {
					u.lacks = append(u.lacks, missing...)
				}
			}
		}
	}
	slices.Sort(u.lacks)
	u.lacks = slices.Compact(u.lacks)
}

// excuseBase applies [excuse] to each of the base's units.
func (r *rules) excuseBase(base *column, run *suitereport.Run) {
	checks := map[string][]string{}
	for _, check := range run.Suite.Checks {
		// A name that no column has is no reason to set the base apart.
		checks[check.Name] = slices.DeleteFunc(lacking(r.tools[0], check.Names()), func(name string) bool {
			return !slices.ContainsFunc(r.tools, func(other *suite.Suite) bool { return other.Has(name) })
		})
	}
	for _, rows := range run.Cases() {
		if u := base.byKey[key(rows[0])]; u != nil {
			excuse(u, rows, checks)
		}
	}
}
