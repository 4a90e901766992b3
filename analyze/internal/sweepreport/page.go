package sweepreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// document lays the report out: the answer, then the evidence, then the detail.
func (a *analysis) document(s *summary) *render.Document {
	d := &render.Document{Title: "Tool-selection sweep: " + a.Settings.Model, Subtitle: a.subtitle()}
	var headline render.Headline
	for _, rate := range Headline {
		headline = append(headline, s.Metrics[rate.Name].Figure(rate.Label))
	}
	d.Add(headline)
	if text := a.findings(s); text != "" {
		d.Add(render.Paragraph{Text: text})
	}
	for _, warning := range s.Warnings {
		d.Add(render.Paragraph{Text: warning, Tone: render.Warning})
	}
	if s.Metrics[callRate.Name].N > 0 && !a.ControlOnly {
		d.Add(render.Heading("By tool count and similarity"))
		d.Add(a.byCount()...)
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

// label names a rate, with its caveat if it has one.
func (a *analysis) label(rate Rate) string {
	if note := a.note(rate); note != "" {
		return fmt.Sprintf("%s (%s)", rate.Label, note)
	}
	return rate.Label
}

// byCount shows each rate against the tool count, by tier, as charts and as a
// table for each density and description. Cues are pooled.
func (a *analysis) byCount() []render.Block {
	var blocks []render.Block
	splits := varied(a.headline, byDescription, byDensity)
	for _, panel := range groupBy(a.headline, splits...) {
		var names []string
		for _, ax := range splits {
			names = append(names, ax.level(panel.cell)+" "+strings.TrimSuffix(ax.name, "s")+"s")
		}
		counts, tiers := groupBy(panel.items, byCount), groupBy(panel.items, bySimilarity)
		measured := map[sweep.Cell]metrics{}
		for _, g := range groupBy(panel.items, byCount, bySimilarity) {
			measured[g.cell] = a.measure(g.items, Headline...)
		}
		table := render.Table{Columns: render.Numbers("Tools")}
		if len(names) > 0 {
			table.Caption = "With " + strings.Join(names, " and ")
		}
		for _, g := range counts {
			table.Add(render.Cell{Text: fmt.Sprint(g.cell.Count)})
		}
		for _, rate := range Headline {
			chart := render.Chart{Title: strings.Join(append([]string{a.label(rate)}, names...), ", "), XLabel: "Tools offered"}
			for _, tier := range tiers {
				series := render.Series{Name: tier.cell.Similarity}
				table.Columns = append(table.Columns, render.Column{Name: series.Name, Numeric: true, Group: a.label(rate)})
				for row, g := range counts {
					metric := measured[sweep.Cell{Count: g.cell.Count, Similarity: series.Name}][rate.Name]
					table.Rows[row] = append(table.Rows[row], metric.Cell())
					if e := metric.Estimate(); e != nil {
						series.Points = append(series.Points, render.Point{X: g.cell.Count, Rate: *e})
					}
				}
				if len(series.Points) > 0 {
					chart.Series = append(chart.Series, series)
				}
			}
			if len(chart.Series) > 0 {
				blocks = append(blocks, chart)
			}
		}
		blocks = append(blocks, table)
	}
	return append(blocks, render.Paragraph{Tone: render.Muted, Text: "Beside the target are three tools from its own family (near), " +
		"its domain (related) or other domains (distinct). Ranges are 95% intervals."})
}

func (a *analysis) effectBlocks(effects []effect) []render.Block {
	var pooled, sliced []render.Block
	for _, rate := range Headline {
		main := render.Forest{Caption: a.label(rate)}
		for _, e := range effects {
			if e.table() == rate.Name {
				main.Effects = append(main.Effects, render.Effect{Label: e.Axis + ": " + e.Contrast, Difference: result.Difference(e.estimate), Marked: e.Marked})
			}
		}
		if !slices.ContainsFunc(main.Effects, func(e render.Effect) bool { return e.Difference != nil }) {
			continue
		}
		pooled = append(pooled, main)
		for _, ax := range axes {
			forest := render.Forest{Caption: fmt.Sprintf("%s: the effect of %s", a.label(rate), axisNoun(ax.name))}
			for _, e := range effects {
				for name, level := range e.Slice {
					if e.Metric == rate.Name && e.Axis == ax.name {
						forest.Effects = append(forest.Effects, render.Effect{
							Group: e.Contrast, Label: name + " " + level, Difference: result.Difference(e.estimate), Marked: e.Marked,
						})
					}
				}
			}
			if len(forest.Effects) > 0 {
				sliced = append(sliced, forest)
			}
		}
	}
	pooled = append(pooled, render.Paragraph{Tone: render.Muted,
		Text: "An effect with * is unlikely to be chance, after Holm's correction."})
	if len(sliced) > 0 {
		pooled = append(pooled, render.Fold{Summary: "Effects in each slice", Blocks: sliced})
	}
	return pooled
}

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
			t.Add(append(render.Cells(string(outcome), plain.Number(n), render.Percent(float64(n)/float64(len(a.headline)))),
				render.Cell{Text: meanings[outcome], Tone: render.Muted})...)
			t.Bars = append(t.Bars, float64(n)/float64(len(a.headline)))
		}
	}
	if s.BadArguments > 0 {
		t.Note = fmt.Sprintf("Arguments broke the tool's schema in %s, which changes no outcome.", plain.Count(s.BadArguments, "call"))
	}
	return t
}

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
	catalog := fmt.Sprintf("version %s, SHA-256 %.12s", a.version, a.CatalogSHA256)
	if a.Withheld {
		catalog = fmt.Sprintf("private, SHA-256 %.12s; `report --reveal` shows its text", a.CatalogSHA256)
	}
	facts = append(facts, render.Fact{Name: "Catalog", Value: catalog}, render.Fact{Name: "Asked for", Value: strings.Join(asked, ", ")})
	facts = append(facts, result.UsageFacts(a.Usage)...)
	if s.Items.Runs > 1 {
		facts = append(facts, render.Fact{Name: "Recorded", Value: fmt.Sprintf(
			"in %d runs, so cells may differ by a change at the provider between them", s.Items.Runs)})
	}
	return facts
}
