package changes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

// An Edit is a change that can be reverted by itself.
type Edit struct {
	Change
	// along are the changes that make no sense without this one, such as the
	// stub of an added tool.
	along []Change
}

// A Patch holds the edits that lead from one suite's plan to another's.
type Patch struct {
	Edits []Edit
	// before is the first plan, with its renamed tools under their new names.
	before, after *plan.Plan
}

// NewPatch finds the edits between the plans of two suites. They are the given
// changes of settings, any change in how tooltape builds requests, and the
// changes that [Suites] lists, except that a renamed tool is one edit.
func NewPatch(before, after *plan.Plan, settings []Change) *Patch {
	p := &Patch{before: clonePlan(before), after: after}
	renames := findRenames(&before.Suite.Suite, &after.Suite.Suite)
	for _, r := range renames {
		renameTool(&p.before.Suite.Suite, r.Before, r.After)
	}
	for _, c := range slices.Concat(settings, revisionChange(before, after), renames, Suites(&p.before.Suite.Suite, &after.Suite.Suite)) {
		owner := slices.IndexFunc(p.Edits, func(e Edit) bool { return e.brings(c) })
		if owner >= 0 {
			p.Edits[owner].along = append(p.Edits[owner].along, c)
		} else {
			p.Edits = append(p.Edits, Edit{Change: c})
		}
	}
	return p
}

// revisionSetting names the one setting that no flag sets.
const revisionSetting = "tooltape's request format"

func revisionChange(before, after *plan.Plan) (found list) {
	name := func(p *plan.Plan) string { return fmt.Sprintf("revision %d", p.Settings.Revision+1) }
	found.compareText(Subject{Part: Setting, Name: revisionSetting}, name(before), name(after))
	return found
}

// brings reports whether c only gives an added tool its result, or takes away
// that of a removed tool.
func (e Edit) brings(c Change) bool {
	isResult := c.Subject.Part == Stub || c.Subject.Part == AppendedText
	return e.Subject.Part == Tool && isResult && c.Kind == e.Kind && c.Subject.Name == e.Subject.Name
}

// Affects reports whether the edit can change what the model is given in a row.
func (e Edit) Affects(r suite.Row) bool {
	switch e.Subject.Part {
	case EagerSystemPrompt:
		return r.Mode == suite.Eager
	case DeferredSystemPrompt:
		return r.Mode == suite.Deferred
	}
	return e.Subject.Case == "" || e.Subject.Case == r.Case.ID
}

// Tools returns the names or globs of the tools that the edit concerns.
func (e Edit) Tools() []string {
	switch {
	case e.Kind == Renamed:
		return []string{e.Before, e.After}
	case e.Subject.Part == Setting || e.Subject.Name == "":
		return nil
	}
	return strings.Split(e.Subject.Name, ", ")
}

// Revert returns the second plan with some of the edits undone. They are given
// as indexes into p.Edits.
func (p *Patch) Revert(edits []int) *plan.Plan {
	reverted := clonePlan(p.after)
	var renames []Change
	for _, i := range edits {
		e := p.Edits[i]
		if e.Kind == Renamed {
			renames = append(renames, e.Change)
			continue
		}
		for _, c := range append([]Change{e.Change}, e.along...) {
			restore(reverted, p.before, c.Subject)
		}
	}
	// These come last, because the other edits know the tools by their new names.
	for _, r := range renames {
		renameTool(&reverted.Suite.Suite, r.After, r.Before)
	}
	return reverted
}
