package trafficreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

func (s *summary) page() *render.Document {
	d := &render.Document{Title: "Traffic"}
	d.Subtitle = fmt.Sprintf("%s in %s", plain.Count(len(s.log.Steps), "model call"), plain.Count(s.Conversations, "conversation"))
	if s.OtherRequests > 0 {
		d.Subtitle += ", and " + plain.Count(s.OtherRequests, "other request")
	}
	if len(s.log.Steps) == 0 {
		d.Add(render.Paragraph{Text: "The recording has no model calls. `tooltape show` lists what it does have."})
		return d
	}

	var mix []string
	for _, name := range outcomes {
		if n := s.Outcomes[name]; n > 0 {
			mix = append(mix, name+" "+plain.Number(n))
		}
	}
	d.Add(append(result.UsageFacts(s.Usage), render.Fact{Name: "Outcomes", Value: strings.Join(mix, ", ")}))
	if len(s.Models) > 1 {
		d.Add(render.Heading("Models"), s.modelTable())
	}
	d.Add(s.toolTables()...)
	d.Add(s.Errors.section("Errors", "time")...)
	d.Add(s.NotOffered.section("Calls to tools that were not offered", "call")...)
	d.Add(s.BadArguments.section("Arguments that break their schema", "call")...)
	d.Add(render.Paragraph{Text: "Nothing here is graded. Add --suite FILE to say which calls are right.", Tone: render.Muted})
	d.Add(s.transcripts())
	return d
}

func (s *summary) modelTable() render.Table {
	t := render.Table{Columns: append(render.Columns("Asked for"), render.Numbers("Requests", "Failed", "In", "Out", "Median")...)}
	if s.Usage.CostText() != "" {
		t.Columns, t.Note = append(t.Columns, render.Numbers("Cost")...), "Costs put the one --price on every model."
	}
	for _, m := range s.Models {
		u, median := m.Usage, render.None
		if u.Duration != nil {
			median = result.Milliseconds(u.Duration.Median)
		}
		cells := render.Cells(cmp.Or(m.Name, "(none)"), plain.Number(u.Requests), plain.Number(u.FailedAttempts),
			plain.Number(u.PromptTokens), plain.Number(u.CompletionTokens), median)
		if cost := u.CostText(); cost != "" {
			cells = append(cells, render.Cell{Text: cost})
		}
		t.Add(cells...)
	}
	return t
}

// toolTables shows the busiest tools and folds the rest away.
func (s *summary) toolTables() []render.Block {
	const most = 20
	if len(s.Tools) == 0 {
		return nil
	}
	table := func(tools []*tool) render.Table {
		t := render.Table{Columns: append(render.Columns("Tool"), render.Numbers("Offered", "Called", "Bad arguments")...), BarName: "Calls"}
		for _, tool := range tools {
			cells := render.Cells(tool.Name, plain.Number(tool.Offered), plain.Number(tool.Called), plain.Number(tool.BadArguments))
			if tool.ByProvider {
				cells[0].Aside = "provider's"
			}
			t.Add(cells...)
			t.Bars = append(t.Bars, float64(tool.Called)/float64(max(s.Tools[0].Called, 1)))
		}
		return t
	}
	blocks := []render.Block{render.Heading("Tools"), table(s.Tools[:min(len(s.Tools), most)])}
	if len(s.Tools) > most {
		blocks = append(blocks, render.More(len(s.Tools)-most, table(s.Tools[most:]))...)
	}
	return blocks
}

func (fs findings) section(heading, unit string) []render.Block {
	var items render.List
	for _, f := range fs {
		items = append(items, render.Item{
			Text:  strings.TrimPrefix(f.Tool+": "+f.Reason, ": "),
			Lines: []string{fmt.Sprintf("%s, from exchange %d", plain.Count(f.Count, unit), f.Exchange)},
		})
	}
	return items.Section(heading, 10)
}

func (s *summary) transcripts() render.Transcripts {
	ts := render.Transcripts{Facets: []string{"outcome", "model"}}
	for _, c := range s.log.Conversations {
		var problems []string
		for _, step := range c {
			problems = append(problems, s.problems[step]...)
		}
		t := render.Transcript{
			Title:  cmp.Or(c[0].Case, plain.Excerpt(strings.Join(c.Openings(), " "), 80), fmt.Sprint("exchange ", c[0].Index)),
			Status: outcome(c.Last()), Reason: strings.Join(problems, "; "), Steps: result.Transcript(c),
		}
		if t.Status == "call" || t.Status == "reply" {
			t.Status = "ok"
			if len(problems) > 0 {
				t.Status = "bad_call"
			}
		}
		if t.Status != "ok" {
			t.Tone = render.Bad
		}
		t.Facets = []string{t.Status, c[0].Model}
		ts.Entries = append(ts.Entries, t)
	}
	slices.SortStableFunc(ts.Entries, func(a, b render.Transcript) int { return int(b.Tone - a.Tone) })
	return ts
}
