package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// unpaired is what a recording and the base have that is not compared.
type unpaired struct {
	onlyHere, onlyInBase oneSided
	// reworded names the cases that both have, with different prompts.
	reworded []string
	// newTool has the cases that need a tool which the base lacks.
	newTool []pair
}

// oneSided is the cases that one recording has and another lacks. It counts the
// units too, since a target may have only some of its items in both.
type oneSided struct {
	names []string
	units int
}

func only(a, b *column) (o oneSided) {
	seen := map[string]bool{}
	for _, u := range a.units {
		if b.byKey[u.key] != nil {
			continue
		}
		if o.units++; !seen[u.name] {
			o.names, seen[u.name] = append(o.names, u.name), true
		}
	}
	return o
}

func (c *Comparison) unpaired(other *column) unpaired {
	base := c.columns[0]
	u := unpaired{onlyHere: only(other, base), onlyInBase: only(base, other)}
	if c.kind == sweepKind {
		return u
	}
	inBase := map[string]bool{}
	for _, name := range u.onlyInBase.names {
		inBase[name] = true
	}
	reworded := map[string]bool{}
	for _, name := range u.onlyHere.names {
		if inBase[name] {
			u.reworded, reworded[name] = append(u.reworded, name), true
		}
	}
	for _, side := range []*oneSided{&u.onlyHere, &u.onlyInBase} {
		side.names = slices.DeleteFunc(side.names, func(name string) bool { return reworded[name] })
		side.units = len(side.names)
	}
	for _, here := range other.units {
		if there := base.byKey[here.key]; there != nil && len(there.lacks) > 0 {
			u.newTool = append(u.newTool, pair{there, here})
		}
	}
	return u
}

// leftOut is a sentence that counts what a recording's verdicts do not cover.
// It is empty if they cover everything.
func (c *Comparison) leftOut(other *column) string {
	u, base, noun := c.unpaired(other), c.columns[0].label, c.caseNoun
	if c.kind == sweepKind {
		noun = c.trialNoun
	}
	var parts []string
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, plain.Count(n, noun)+" "+what)
		}
	}
	add(u.onlyInBase.units, "only in "+base)
	add(u.onlyHere.units, "only in "+other.label)
	add(len(u.reworded), "with a changed prompt")
	add(len(u.newTool), "needing a tool that "+base+" lacks")
	if len(parts) == 0 {
		return ""
	}
	return fmt.Sprintf("Not compared%s: %s.", c.in(other.label), strings.Join(parts, ", "))
}

func (c *Comparison) unpairedList() (items render.List) {
	base := c.columns[0]
	add := func(side oneSided, a, b *column) {
		what := plain.ShortList(side.names)
		if c.kind == sweepKind {
			what = fmt.Sprintf("%s of %s", plain.Count(side.units, c.trialNoun), plain.Count(len(side.names), c.caseNoun))
		}
		if side.units > 0 {
			items = append(items, render.Item{Text: fmt.Sprintf("in %s, not in %s: %s", a.label, b.label, what)})
		}
	}
	for _, other := range c.columns[1:] {
		u := c.unpaired(other)
		add(u.onlyHere, other, base)
		add(u.onlyInBase, base, other)
		if len(u.reworded) > 0 {
			items = append(items, render.Item{Text: fmt.Sprintf("changed prompt%s: %s", c.in(other.label), plain.ShortList(u.reworded))})
		}
		for _, p := range u.newTool {
			items = append(items, render.Item{
				Text:  fmt.Sprintf("%s: %s → %s%s", p.other.name, ratio(p.base.counts[c.pairedBy]), ratio(p.other.counts[c.pairedBy]), c.in(other.label)),
				Lines: []string{fmt.Sprintf("needs %s, which %s lacks", plain.ShortList(p.base.lacks), base.label)},
			})
		}
	}
	return items
}
