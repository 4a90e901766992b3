package sweepreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// document builds the text, Markdown and HTML report. The findings and
// headline rates come first, then the evidence for them, and then the detail.
func (a *analysis) document(s *summary) *render.Document {
	d := &render.Document{Title: "Tool-selection sweep: " + a.Settings.Model, Subtitle: a.subtitle()}
	if text := a.findings(s.Effects); text != "" {
		d.Add(render.Paragraph{Text: text})
	}
	d.Add(render.Headline(lists.Map(Headline, func(rate Rate) render.Figure { return s.Metrics[rate.Name].Figure(rate.Label) })))
	d.Warn(s.Warnings)
	if s.Metrics[callRate.Name].N > 0 && !a.ControlOnly {
		d.Add(render.Heading("By tool count and similarity"))
		d.Add(a.countBlocks()...)
	}
	if len(s.Effects) > 0 {
		d.Add(render.Heading("Paired effects"))
		d.Add(a.effectBlocks(s.Effects)...)
	}
	if len(a.headline) > 0 {
		d.Add(render.Heading("Outcomes"), a.outcomeTable(s))
	}
	if len(a.Items) > 0 {
		d.Add(a.detail(s))
	}
	d.Add(render.Heading("Terms"), a.terms())
	d.Add(render.Heading("Run"), a.facts(s))
	if len(s.Failures) > 0 {
		d.Add(render.TerminalOnly{render.Paragraph{
			Text: "For every cell and failed item, add -o report.html or --format markdown.", Tone: render.Muted,
		}})
	}
	if len(a.Items) > 0 {
		d.Add(a.transcripts())
	}
	return d
}

func (a *analysis) subtitle() string {
	text := fmt.Sprintf("%s on %s", plain.Count(len(a.headline), "item"), plain.Count(a.targets, "target"))
	switch {
	case a.ControlOnly:
		text += ", each offered alone"
	case len(a.control) > 0:
		text += fmt.Sprintf(", and %s in the control (the target alone)", plain.Number(len(a.control)))
	}
	return text
}

// label returns a rate's label, followed by its note if it has one.
func (a *analysis) label(rate Rate) string {
	if note := a.note(rate); note != "" {
		return fmt.Sprintf("%s (%s)", rate.Label, note)
	}
	return rate.Label
}

// effectBlocks plots each rate's pooled effects, with the sliced effects in a
// fold below. It leaves out a rate on which no effect could be estimated.
func (a *analysis) effectBlocks(effects []*effect) []render.Block {
	var blocks, sliced []render.Block
	tables := byTable(effects)
	for _, rate := range Headline {
		pooled := tables[table{metric: rate.Name}]
		if !slices.ContainsFunc(pooled, func(e *effect) bool { return e.estimate != nil }) {
			continue
		}
		blocks = append(blocks, a.forest(a.label(rate), pooled))
		for _, axis := range axisOrder {
			if members := tables[table{rate.Name, axis.Name}]; members != nil {
				sliced = append(sliced, a.forest(a.label(rate)+": the effect of "+axis.Noun, members))
			}
		}
	}
	blocks = append(blocks, render.Paragraph{Tone: render.Muted,
		Text: "Points are the change from the first level to the second, so below zero the rate falls. " +
			"An effect with * is unlikely to be chance, after Holm's correction."})
	if len(sliced) > 0 {
		blocks = append(blocks, render.Fold{Summary: "Effects in each slice", Blocks: sliced})
	}
	return blocks
}

func (a *analysis) forest(caption string, effects []*effect) render.Forest {
	clusters := "targets"
	if a.families < a.targets {
		clusters = "families"
	}
	return render.Forest{
		Caption: caption,
		Effects: lists.Map(effects, plotRow),
		Note:    result.IntervalNote(lists.Map(effects, (*effect).rateChange), clusters),
	}
}

// rateChange returns the effect as the change on the way to the harder level, so
// that a fall is negative. A slope is like that already, but a difference is the reverse.
func (e *effect) rateChange() *stats.Effect {
	if e.estimate == nil || e.contrast.slope {
		return e.estimate
	}
	reversed := *e.estimate
	reversed.Estimate = stats.Estimate{Value: -e.estimate.Value, Low: -e.estimate.High, High: -e.estimate.Low}
	return &reversed
}

func plotRow(e *effect) render.Effect {
	row := render.Effect{Label: e.Axis + ": " + e.contrast.step, Difference: result.Difference(e.rateChange()), Marked: e.Marked}
	for axis, level := range e.Slice { // a slice has one entry
		row.Group, row.Label = e.contrast.step, axis+" "+level
	}
	return row
}

// meanings says what the model did to get each outcome.
var meanings = map[Outcome]string{
	Correct:        "called the target first",
	WrongNeighbour: "called one of the three neighbours",
	WrongFiller:    "called another tool in the list",
	Hallucinated:   "called a tool that was not offered",
	MalformedCall:  "made a call that the provider rejected",
	NoCall:         "answered without a call",
	Truncated:      "ran out of tokens before a call",
	Error:          "gave no answer",
}

func (a *analysis) outcomeTable(s *summary) render.Table {
	t := render.Table{Columns: slices.Concat(render.Columns("Outcome"), render.Numbers("Items", "Share"), render.Columns("The model")), BarName: "Of all items"}
	for _, outcome := range allOutcomes {
		if n := s.Outcomes[outcome]; n > 0 {
			share := float64(n) / float64(len(a.headline))
			t.Add(append(render.Cells(string(outcome), plain.Number(n), render.Percent(share)),
				render.Cell{Text: meanings[outcome], Tone: render.Muted})...)
			t.Bars = append(t.Bars, share)
		}
	}
	if s.BadArguments > 0 {
		t.Note = fmt.Sprintf("Arguments broke the tool's schema in %s, which changes no outcome.", plain.Count(s.BadArguments, "call"))
	}
	return t
}

// facts returns the closing section: the score, the control and how the sweep was run.
func (a *analysis) facts(s *summary) render.Facts {
	rate := func(m result.Metric) string {
		if e := m.Estimate(); e != nil {
			return fmt.Sprintf("%s (%s)", render.Percent(e.Value), strings.TrimSuffix(render.Ratio(m.K, m.N)+", "+m.Note, ", "))
		}
		return render.None
	}
	facts := render.Facts{{Name: "Score", Value: rate(s.Metrics[score.Name])}}
	if c := s.Control; c != nil {
		facts = append(facts, render.Fact{Name: "Control", Value: fmt.Sprintf("accuracy %s, call rate %s",
			rate(c.Metrics[accuracy.Name]), rate(c.Metrics[callRate.Name]))})
	}
	asked := []string{a.Settings.Model, a.Settings.API + " API"}
	if t := a.Settings.Temperature; t != nil {
		asked = append(asked, fmt.Sprintf("temperature %g", *t))
	}
	if n := a.Settings.MaxTokens; n > 0 {
		asked = append(asked, "at most "+plain.Count(n, "token"))
	}
	catalog := fmt.Sprintf("version %s, SHA-256 %.12s", a.catalogVersion, a.CatalogSHA256)
	if a.Withheld {
		catalog = fmt.Sprintf("private, SHA-256 %.12s; `report --reveal` shows its text", a.CatalogSHA256)
	}
	facts = slices.Concat(facts,
		render.Facts{{Name: "Catalog", Value: catalog}, {Name: "Asked for", Value: strings.Join(asked, ", ")}},
		result.UsageFacts(a.Usage))
	if system := a.Settings.System; system != "" {
		facts = append(facts, render.Fact{Name: "System prompt", Value: a.shownText(plain.Excerpt(system, 200))})
	}
	if s.Items.Runs > 1 {
		facts = append(facts, render.Fact{Name: "Recorded", Value: fmt.Sprintf(
			"in %d runs; if the provider changed between them, that may explain a difference between cells", s.Items.Runs)})
	}
	return facts
}
