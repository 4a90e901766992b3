package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

func (c *Comparison) page() *render.Document {
	base := c.columns[0]
	d := &render.Document{
		Title:    fmt.Sprintf("%s against %s", strings.Join(c.labels()[1:], ", "), base.label),
		Subtitle: strings.TrimPrefix(fmt.Sprintf("%s, %s in common", plain.ShortList(c.models()), plain.Count(len(c.clusters), c.caseNoun)), ", "),
	}
	if c.gated {
		d.Add(c.gateLine())
	}
	for _, other := range c.columns[1:] {
		for _, v := range c.verdicts {
			if v.Other == other.label {
				d.Add(c.sentences(v)...)
			}
		}
		if text := c.leftOut(other); text != "" {
			d.Add(render.Paragraph{Text: text})
		}
	}
	for _, metric := range c.judged {
		d.Add(render.HTMLOnly{c.headline(metric)})
	}
	for _, warning := range c.warnings {
		d.Add(render.Paragraph{Text: warning, Tone: render.Warning})
	}
	metrics := c.metricLines()
	d.Add(c.table("Metric", metrics))
	if slices.ContainsFunc(c.verdicts, (*verdict).outrunsInterval) {
		d.Add(render.Paragraph{Tone: render.Muted, Text: fmt.Sprintf(
			"A verdict is about these %ss. An interval is about others like them, so it can still include zero.", c.caseNoun)})
	}
	lines, tables := metrics, []render.Block{}
	for i, grouping := range c.groupings {
		for _, metric := range c.judged {
			if groups := c.groupLines(i, metric); len(groups) > 1 {
				lines = append(lines, groups...)
				tables = append(tables, aside(groups[0].section, c.table(grouping, groups))...)
			}
		}
	}
	d.Add(render.HTMLOnly{render.Heading("Paired differences"), c.forest(lines)})
	for _, v := range c.verdicts {
		d.Add(c.moveList(v)...)
	}
	d.Add(c.unpairedList().Section("Not compared", 10)...)
	for _, other := range c.columns[1:] {
		d.Add(c.diffs(other)...)
	}
	for _, metric := range c.judged {
		d.Add(c.grid(metric))
	}
	d.Add(tables...)
	d.Add(aside("Runs", c.runs())...)
	d.Add(c.transcripts())
	return d
}

// aside is a section in a terminal, and folded away in a pull request.
func aside(heading string, blocks ...render.Block) []render.Block {
	return []render.Block{append(render.TerminalOnly{render.Heading(heading)}, blocks...), render.Fold{Summary: heading, Blocks: blocks, Section: true}}
}

func (c *Comparison) labels() (labels []string) {
	for _, col := range c.columns {
		labels = append(labels, col.label)
	}
	return labels
}

func (c *Comparison) models() (models []string) {
	for _, col := range c.columns {
		for _, model := range col.asked {
			models = include(models, model)
		}
	}
	return models
}

// in names a recording in a heading, unless it is the only one beside the base.
func (c *Comparison) in(label string) string {
	if len(c.columns) == 2 {
		return ""
	}
	return " in " + label
}

func ratio(count stats.Count) string {
	if count.N == 0 {
		return render.None
	}
	return render.Ratio(count.K, count.N)
}

func (c *Comparison) gateLine() render.Paragraph {
	name, found := "Gate", "no regression found"
	if c.strict {
		name, found = "Strict gate", "no regression or broken "+c.caseNoun+" found"
	}
	if failures := c.failures(c.strict); len(failures) > 0 {
		return render.Paragraph{Text: fmt.Sprintf("%s failed: %s.", name, strings.Join(failures, "; ")), Tone: render.Bad}
	}
	if slices.ContainsFunc(c.verdicts, func(v *verdict) bool { return len(v.Broken) > 0 }) {
		return render.Paragraph{Text: fmt.Sprintf("Gate passed: no verdict is a regression. --gate=strict would fail, since a %s broke.", c.caseNoun)}
	}
	return render.Paragraph{Text: fmt.Sprintf("%s passed: %s.", name, found), Tone: render.Good}
}

// sentences states a verdict and what it rests on.
func (c *Comparison) sentences(v *verdict) []render.Block {
	word := strings.ToUpper(string(v.Verdict[:1])) + string(v.Verdict[1:]) + c.in(v.Other)
	clean := v.Verdict == stats.Inconclusive && v.effect != nil && v.effect.Value >= 0 && len(v.Broken) == 0 && v.SmallestDrop > 0
	if clean {
		word = "No regression found" + c.in(v.Other)
	}
	if v.effect == nil {
		return []render.Block{render.Paragraph{Text: fmt.Sprintf("%s: %s has no %s that counts in both recordings.", word, v.Metric, c.trialNoun)}}
	}
	p := render.Paragraph{
		Text: fmt.Sprintf("%s: %s went from %s to %s (%s).", word, v.Metric, ratio(v.base), ratio(v.other), v.probability()),
		Tone: map[stats.Verdict]render.Tone{stats.Regressed: render.Bad, stats.Improved: render.Good}[v.Verdict],
	}
	switch {
	case v.Verdict != stats.Inconclusive:
	case clean:
		p.Text += fmt.Sprintf(" The test is inconclusive about a drop of fewer than %s of %s.", plain.Number(v.SmallestDrop), plain.Count(v.Trials, c.trialNoun))
	case v.SmallestDrop == 0:
		p.Text += fmt.Sprintf(" With so few %ss, no drop could have shown; record more.", c.trialNoun)
	default:
		p.Text += fmt.Sprintf(" A verdict needs p ≤ %g; the smallest drop that could reach it is %s of %s.",
			stats.Level, plain.Number(v.SmallestDrop), plain.Count(v.Trials, c.trialNoun))
	}
	if len(v.Broken) == 0 {
		return []render.Block{p}
	}
	return []render.Block{p, render.Paragraph{Text: fmt.Sprintf("Broken, from always passing to never: %s.", plain.ShortList(v.Broken))}}
}

// headline has the rates behind the verdicts on a metric. The base's is left
// out if it differs between them, as it may when they share different units.
func (c *Comparison) headline(metric string) render.Headline {
	var bases, others render.Headline
	for _, col := range c.columns[1:] {
		base, other := c.arms(c.pairs(col, metric), metric)
		bases = append(bases, result.Measure(c.bootstrap, base).Figure(metric+" in "+c.columns[0].label))
		others = append(others, result.Measure(c.bootstrap, other).Figure(metric+" in "+col.label))
	}
	if slices.ContainsFunc(bases, func(f render.Figure) bool { return f.Count != bases[0].Count }) {
		return others
	}
	return append(bases[:1], others...)
}

func (c *Comparison) moveList(v *verdict) []render.Block {
	var items render.List
	for _, m := range v.Moves {
		item := render.Item{Text: fmt.Sprintf("%s: %s → %s", m.name, ratio(m.base), ratio(m.other)), Tone: render.Bad, Lines: []string{m.reason}}
		if m.broken() {
			item.Text += ", broken"
		} else if m.change() > 0 {
			item.Tone, item.Lines = render.Good, []string{"in " + c.columns[0].label + ", " + m.reason}
		}
		items = append(items, item)
	}
	heading := fmt.Sprintf("%s moved on %s%s", plain.Count(len(items), c.caseNoun), v.Metric, c.in(v.Other))
	return items.Section(heading, 10)
}

func (c *Comparison) diffs(other *column) []render.Block {
	if len(other.changes) == 0 {
		if c.kind == sweepKind {
			return nil
		}
		return []render.Block{render.Paragraph{Text: fmt.Sprintf("No tool, instruction or prompt%s differs from those in %s.", c.in(other.label), c.columns[0].label), Tone: render.Muted}}
	}
	var blocks []render.Block
	for _, change := range other.changes {
		blocks = append(blocks, change.Diff())
	}
	return aside(fmt.Sprintf("%s%s to what the model is given", plain.Count(len(blocks), "change"), c.in(other.label)), blocks...)
}

func (c *Comparison) runs() render.Table {
	t := render.Table{Columns: append(render.Columns("Recording", "Answered by"), render.Numbers("Requests", "Tokens in", "Out")...)}
	priced := slices.ContainsFunc(c.columns, func(col *column) bool { return col.usage.CostText() != "" })
	if priced {
		t.Columns = append(t.Columns, render.Numbers("Cost")...)
	}
	for _, col := range c.columns {
		u := col.usage
		cells := render.Cells(col.label, plain.ShortList(col.served), plain.Number(u.Requests), plain.Number(u.PromptTokens), plain.Number(u.CompletionTokens))
		if u.PromptTokens+u.CompletionTokens == 0 { // not reported
			cells[3].Text, cells[4].Text = render.None, render.None
		}
		if cost := u.CostText(); cost != "" {
			cells = append(cells, render.Cell{Text: cost})
		}
		t.Add(cells...)
	}
	return t
}

func (c *Comparison) forest(lines []line) render.Forest {
	f := render.Forest{
		Caption: "Points gained or lost against " + c.columns[0].label,
		Note:    "Lines are 95% intervals. An asterisk marks a verdict.",
	}
	for _, l := range lines {
		for i, k := range l.contrasts {
			label := c.columns[i+1].label
			marked := l.section == "" && slices.ContainsFunc(c.verdicts, func(v *verdict) bool {
				return v.Other == label && v.Metric == l.name && v.Verdict != stats.Inconclusive
			})
			f.Effects = append(f.Effects, render.Effect{Group: l.section, Label: l.name + c.in(label), Difference: result.Difference(k.effect), Marked: marked})
		}
	}
	return f
}

func (c *Comparison) transcripts() render.Transcripts {
	ts := render.Transcripts{Facets: []string{"recording", "outcome", strings.ToLower(c.groupings[0])}}
	if c.kind == sweepKind {
		ts.Note = "Only the items on which the recordings disagree are here."
	}
	for _, col := range slices.Backward(c.columns) {
		for _, t := range col.transcripts() {
			t.Facets = append([]string{col.label}, t.Facets...)
			ts.Entries = append(ts.Entries, t)
		}
	}
	order := []render.Tone{render.Bad, render.Warning, render.Good}
	slices.SortStableFunc(ts.Entries, func(a, b render.Transcript) int { return slices.Index(order, a.Tone) - slices.Index(order, b.Tone) })
	return ts
}
