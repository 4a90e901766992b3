package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/analyze/internal/sweepreport"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// page builds the report for people: first the gate and the verdicts, then the evidence.
func (c *Comparison) page() *render.Document {
	d := &render.Document{
		Title:    fmt.Sprintf("%s against %s", strings.Join(c.labels()[1:], ", "), c.base().label),
		Subtitle: strings.TrimPrefix(fmt.Sprintf("%s, %s in common", plain.ShortList(c.models()), plain.Count(c.casesInCommon(), c.caseNoun)), ", "),
	}
	if c.options.Gate {
		d.Add(c.gateLine())
	}
	for _, other := range c.columns[1:] {
		for _, v := range c.verdicts {
			if v.Recording == other.label {
				d.Add(c.verdictParagraphs(v)...)
			}
		}
		for _, text := range lists.NonEmpty(c.unpairedSentence(other), c.newCasesSentence(other)) {
			d.Add(render.Paragraph{Text: text})
		}
	}
	d.Add(c.blameAdvice()...)
	for _, metric := range c.judged {
		d.Add(render.HTMLOnly{c.headline(metric)})
	}
	d.Warn(c.warnings)
	metrics := c.metricRows()
	d.Add(c.table("Metric", metrics))
	if slices.ContainsFunc(c.verdicts, Verdict.looksContradictory) {
		d.Add(render.Paragraph{Tone: render.Muted, Text: fmt.Sprintf(
			"A verdict is about these %ss. An interval is about others like them, so it can still include zero.", c.caseNoun)})
	}
	rows, tables := metrics, []render.Block{}
	for i, grouping := range c.groupings {
		for _, metric := range c.judged {
			if groups := c.groupRows(i, metric); len(groups) > 1 {
				rows = append(rows, groups...)
				tables = append(tables, collapsible(groups[0].section, c.table(grouping, groups))...)
			}
		}
	}
	d.Add(render.HTMLOnly{render.Heading("Paired differences"), c.forest(rows)})
	for _, v := range c.verdicts {
		d.Add(c.movesSection(v)...)
	}
	for _, other := range c.columns[1:] {
		d.Add(c.forbiddenSection(other)...)
		d.Add(c.newCasesSection(other)...)
	}
	d.Add(c.unpairedList().Section("Not compared", 10)...)
	for _, other := range c.columns[1:] {
		d.Add(c.changeSection(other)...)
	}
	for _, metric := range c.judged {
		d.Add(c.grid(metric))
	}
	d.Add(tables...)
	d.Add(collapsible("Terms", c.terms(metrics))...)
	d.Add(collapsible("Runs", c.usageTable())...)
	d.Add(c.transcripts())
	return d
}

// casesInCommon counts the cases that the base shares with some other recording.
func (c *Comparison) casesInCommon() int {
	var shared []*unit
	for _, other := range c.columns[1:] {
		shared = append(shared, lists.Filter(other.units, c.base().has)...)
	}
	return countCases(shared)
}

// terms explains the metrics in the rows, and the other words that the page uses.
func (c *Comparison) terms(rows []tableRow) render.Facts {
	if c.kind == sweepKind {
		return sweepreport.Terms(sweep.Similarity)
	}
	last := c.columns[len(c.columns)-1]
	return suitereport.Terms(last.suite, lists.Map(rows, func(row tableRow) string { return row.name }))
}

// collapsible returns a section that Markdown collapses, to keep a pull request
// comment short. The terminal and HTML show it open.
func collapsible(heading string, blocks ...render.Block) []render.Block {
	return []render.Block{append(render.TerminalOnly{render.Heading(heading)}, blocks...), render.Fold{Summary: heading, Blocks: blocks, Section: true}}
}

func (c *Comparison) labels() []string {
	return lists.Map(c.columns, func(col *column) string { return col.label })
}

func (c *Comparison) models() (models []string) {
	for _, col := range c.columns {
		for _, model := range col.requestedModels {
			models = addSorted(models, model)
		}
	}
	return models
}

// inRecording returns " in LABEL", to say which recording a heading is about. It
// returns "" if only one recording is compared with the base.
func (c *Comparison) inRecording(label string) string {
	if len(c.columns) == 2 {
		return ""
	}
	return " in " + label
}

func ratioText(count stats.Count) string {
	if count.N == 0 {
		return render.None
	}
	return render.Ratio(count.K, count.N)
}

// headline returns each recording's rate on a metric. It omits the base's rate if
// there is no single one, which happens when the recordings share different units with it.
func (c *Comparison) headline(metric string) render.Headline {
	var bases, others render.Headline
	for _, col := range c.columns[1:] {
		base, other := c.countsByCluster(c.pairs(col, metric), metric)
		bases = append(bases, result.Measure(c.bootstrap, base).Figure(metric+" in "+c.base().label))
		others = append(others, result.Measure(c.bootstrap, other).Figure(metric+" in "+col.label))
	}
	if slices.ContainsFunc(bases, func(f render.Figure) bool { return f.Count != bases[0].Count }) {
		return others
	}
	return append(bases[:1], others...)
}

// movesSection lists the cases whose rate changed, each with the reason for its failure.
func (c *Comparison) movesSection(v Verdict) []render.Block {
	var items render.List
	for _, m := range v.Moved {
		item := render.Item{Text: fmt.Sprintf("%s: %s → %s", m.Case, ratioText(m.Base), ratioText(m.Other)), Tone: render.Bad, Lines: []string{m.Reason}}
		if m.isBroken() {
			item.Text += ", broken"
		} else if m.rose() {
			item.Tone, item.Lines = render.Good, []string{"in " + c.base().label + ", " + m.Reason}
		}
		if len(m.Edits) > 0 {
			item.Lines = append(item.Lines, "edited: "+plain.ShortList(lists.Map(m.Edits, changes.Subject.String)))
		}
		item.Place, item.Links = placeOfMove(v, m), c.linksOfMove(v, m)
		items = append(items, item)
	}
	cases := countMoved(v.Moved, func(Move) bool { return true })
	heading := fmt.Sprintf("%s moved on %s%s", plain.Count(cases, c.caseNoun), v.Metric, c.inRecording(v.Recording))
	return items.Section(heading, 10)
}

// changeSection shows a word diff of each change to what the model is given.
func (c *Comparison) changeSection(other *column) []render.Block {
	if len(other.changes) == 0 {
		if c.kind == sweepKind {
			return nil
		}
		return []render.Block{render.Paragraph{Text: fmt.Sprintf("No tool, instruction or prompt%s differs from those in %s.", c.inRecording(other.label), c.base().label), Tone: render.Muted}}
	}
	var blocks []render.Block
	for _, change := range other.changes {
		blocks = append(blocks, c.diffOf(other, change))
	}
	return collapsible(fmt.Sprintf("%s%s to what the model is given", plain.Count(len(blocks), "change"), c.inRecording(other.label)), blocks...)
}

func (c *Comparison) usageTable() render.Table {
	t := render.Table{Columns: append(render.Columns("Recording", "Answered by"), render.Numbers("Requests", "Tokens in", "Out")...)}
	priced := slices.ContainsFunc(c.columns, func(col *column) bool { return col.usage.CostText() != "" })
	if priced {
		t.Columns = append(t.Columns, render.Numbers("Cost")...)
	}
	for _, col := range c.columns {
		u := col.usage
		cells := render.Cells(col.label, plain.ShortList(col.answeringModels), plain.Number(u.Requests), plain.Number(u.PromptTokens), plain.Number(u.CompletionTokens))
		if u.PromptTokens+u.CompletionTokens == 0 { // The provider did not report usage.
			cells[3].Text, cells[4].Text = render.None, render.None
		}
		if cost := u.CostText(); cost != "" {
			cells = append(cells, render.Cell{Text: cost})
		}
		t.Add(cells...)
	}
	return t
}

func (c *Comparison) forest(rows []tableRow) render.Forest {
	f := render.Forest{
		Caption: "Points gained or lost against " + c.base().label,
		Note:    strings.TrimSpace("Lines are 95% intervals. An asterisk marks a verdict. " + c.intervalNote(rows)),
	}
	for _, row := range rows {
		for i, contrast := range row.contrasts {
			label := c.columns[i+1].label
			// Only a metric's overall row has a verdict; the rows of its groups do not.
			marked := row.section == "" && slices.ContainsFunc(c.verdicts, func(v Verdict) bool {
				return v.Recording == label && v.Metric == row.name && v.Verdict != stats.Inconclusive
			})
			f.Effects = append(f.Effects, render.Effect{Group: row.section, Label: row.name + c.inRecording(label), Difference: contrast.estimate(), Marked: marked})
		}
	}
	return f
}
