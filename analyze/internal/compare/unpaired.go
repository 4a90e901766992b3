package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// unpaired lists the cases that could not be compared between a recording and the base.
type unpaired struct {
	onlyHere, onlyInBase oneSided
	// reworded names the cases that both recordings have, but with different prompts.
	reworded      []string
	rewordedUnits []*unit
	// baseLacksTool holds the cases that need a tool that the base does not have.
	baseLacksTool []pair
}

// oneSided lists the cases that one recording has and another does not. It also
// keeps their units, because two sweeps may share only some items of a target.
type oneSided struct {
	names   []string
	hasName map[string]bool
	units   []*unit
}

// onlyIn returns what a has and b does not.
func onlyIn(a, b *column) (o oneSided) {
	o.hasName = map[string]bool{}
	for _, u := range a.units {
		if b.has(u) {
			continue
		}
		o.units = append(o.units, u)
		if !o.hasName[u.name] {
			o.hasName[u.name] = true
			o.names = append(o.names, u.name)
		}
	}
	return o
}

func (c *Comparison) unpaired(other *column) unpaired {
	base := c.base()
	u := unpaired{onlyHere: onlyIn(other, base), onlyInBase: onlyIn(base, other)}
	if c.kind == sweepKind {
		return u
	}
	// A unit's key includes its prompt, so a reworded case appears in both lists.
	isReworded := func(name string) bool { return u.onlyHere.hasName[name] && u.onlyInBase.hasName[name] }
	u.reworded = lists.Filter(u.onlyHere.names, isReworded)
	unitIsReworded := func(u *unit) bool { return isReworded(u.name) }
	u.rewordedUnits = lists.Filter(u.onlyHere.units, unitIsReworded)
	for _, side := range []*oneSided{&u.onlyHere, &u.onlyInBase} {
		side.names = slices.DeleteFunc(side.names, isReworded)
		side.units = slices.DeleteFunc(side.units, unitIsReworded)
	}
	for _, otherUnit := range other.units {
		baseUnit := base.byKey[otherUnit.key]
		if baseUnit != nil && len(baseUnit.missingTools) > 0 {
			u.baseLacksTool = append(u.baseLacksTool, pair{baseUnit, otherUnit})
		}
	}
	return u
}

// unpairedSentence tells the reader how much the verdicts on a recording leave
// out. It returns "" if they leave out nothing.
func (c *Comparison) unpairedSentence(other *column) string {
	u, base, noun := c.unpaired(other), c.base().label, c.caseNoun
	count := countCases
	if c.kind == sweepKind {
		noun, count = c.trialNoun, func(units []*unit) int { return len(units) }
	}
	lackingTool := lists.Map(u.baseLacksTool, func(p pair) *unit { return p.other })
	parts := lists.NonEmpty(
		plain.CountIfAny(count(u.onlyInBase.units), noun, "%s only in %s", base),
		plain.CountIfAny(count(u.onlyHere.units), noun, "%s only in %s", other.label),
		plain.CountIfAny(count(u.rewordedUnits), noun, "%s with a changed prompt"),
		plain.CountIfAny(count(lackingTool), noun, "%s needing a tool that %s lacks", base),
	)
	if len(parts) == 0 {
		return ""
	}
	return fmt.Sprintf("Not compared%s: %s.", c.inRecording(other.label), strings.Join(parts, ", "))
}

// Unjudged returns the sentences that say which cases of the second recording get
// no verdict and how the new ones did, and a section that names those cases.
func (c *Comparison) Unjudged() (sentences []string, section []render.Block) {
	other := c.columns[1]
	return lists.NonEmpty(c.unpairedSentence(other), c.newCasesSentence(other)), c.unpairedList().Section("Not compared", 10)
}

// unpairedList names everything that was not compared, for all the recordings.
func (c *Comparison) unpairedList() (items render.List) {
	base := c.base()
	add := func(side oneSided, a, b *column) {
		what := plain.ShortList(side.names)
		if c.kind == sweepKind {
			what = fmt.Sprintf("%s of %s", plain.Count(len(side.units), c.trialNoun), plain.Count(len(side.names), c.caseNoun))
		}
		if len(side.units) > 0 {
			items = append(items, render.Item{Text: fmt.Sprintf("in %s, not in %s: %s", a.label, b.label, what)})
		}
	}
	for _, other := range c.columns[1:] {
		u := c.unpaired(other)
		add(u.onlyHere, other, base)
		add(u.onlyInBase, base, other)
		if len(u.reworded) > 0 {
			items = append(items, render.Item{Text: fmt.Sprintf("changed prompt%s: %s", c.inRecording(other.label), plain.ShortList(u.reworded))})
		}
		for _, p := range u.baseLacksTool {
			items = append(items, render.Item{
				Text:  fmt.Sprintf("%s: %s → %s%s", p.other.name, ratioText(p.base.counts[c.pairedBy]), ratioText(p.other.counts[c.pairedBy]), c.inRecording(other.label)),
				Lines: []string{fmt.Sprintf("needs %s, which %s lacks", plain.ShortList(p.base.missingTools), base.label)},
			})
		}
	}
	return items
}
