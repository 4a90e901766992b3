package trafficreport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// page builds the document from which the text, Markdown and HTML reports are written.
func (s *summary) page() *render.Document {
	d := &render.Document{Title: "Traffic"}
	d.Subtitle = fmt.Sprintf("%s in %s", plain.Count(len(s.log.Steps), "model call"), plain.Count(s.Conversations, "conversation"))
	if s.OtherRequests > 0 {
		d.Subtitle += ", and " + plain.Count(s.OtherRequests, "other request")
	}
	d.Warn(s.log.UnreadWarnings())
	if len(s.log.Steps) == 0 {
		d.Add(render.Paragraph{Text: "The recording has no model calls that can be read. `tooltape show` lists what it does have."})
		d.Add(s.mcpTable()...)
		return d
	}

	var outcomeCounts []string
	for _, name := range outcomes {
		if n := s.Outcomes[name]; n > 0 {
			outcomeCounts = append(outcomeCounts, name+" "+plain.Number(n))
		}
	}
	d.Add(append(result.UsageFacts(s.Usage), render.Fact{Name: "Outcomes", Value: strings.Join(outcomeCounts, ", ")}))
	if len(s.Models) > 1 {
		d.Add(render.Heading("Models"), s.modelTable())
	}
	d.Add(slices.Concat(
		s.toolTables(),
		s.mcpTable(),
		s.section(s.Errors, "Errors", "time"),
		s.section(s.NotOffered, "Calls to tools that were not offered", "call"),
		s.section(s.BadArguments, "Arguments that break their schema", "call"),
	)...)
	d.Add(render.Paragraph{Text: "Nothing here is graded. Add --suite FILE to say which calls are right.", Tone: render.Muted})
	d.Add(s.transcripts())
	return d
}

func (s *summary) modelTable() render.Table {
	t := render.Table{Columns: append(render.Columns("Asked for"), render.Numbers("Requests", "Failed", "In", "Out", "Median")...)}
	if s.Usage.CostText() != "" {
		t.Columns = append(t.Columns, render.Numbers("Cost")...)
		if s.onePrice {
			t.Note = "One price is used for every model. --price MODEL=IN,OUT or --prices FILE prices each."
		}
	}
	for _, m := range s.Models {
		u, median := m.Usage, render.None
		if u.Duration != nil {
			median = result.Milliseconds(u.Duration.Median)
		}
		cells := render.Cells(cmp.Or(m.Name, "(none)"), plain.Number(u.Requests), plain.Number(u.FailedAttempts),
			plain.Number(u.PromptTokens), plain.Number(u.CompletionTokens), median)
		if s.Usage.CostText() != "" {
			cells = append(cells, render.Cell{Text: cmp.Or(u.CostText(), render.None)})
		}
		t.Add(cells...)
	}
	return t
}

// toolTables shows the most called tools, and folds the rest away.
func (s *summary) toolTables() []render.Block {
	const maxShown = 20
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
	blocks := []render.Block{render.Heading("Tools"), table(s.Tools[:min(len(s.Tools), maxShown)])}
	if len(s.Tools) > maxShown {
		blocks = append(blocks, render.More(len(s.Tools)-maxShown, table(s.Tools[maxShown:]))...)
	}
	return blocks
}

// section lists the findings under a heading. The unit is the noun for their counts.
func (s *summary) section(fs findings, heading, unit string) []render.Block {
	conversationOf := map[int]conversation.Conversation{} // by exchange
	for _, c := range s.log.Conversations {
		for _, step := range c {
			conversationOf[step.Index] = c
		}
	}
	var items render.List
	for _, f := range fs {
		first := fmt.Sprint("exchange ", f.Exchange)
		item := render.Item{Text: f.String(), Lines: []string{plain.Count(f.Count, unit) + ", from " + first}}
		if c := conversationOf[f.Exchange]; c != nil { // A request that was retried is in none.
			item.Links = []render.Link{identity(c).Link(first)}
		}
		items = append(items, item)
	}
	return items.Section(heading, 10)
}

// transcripts presents every conversation, those that went wrong first.
func (s *summary) transcripts() render.Transcripts {
	var bad, good []render.Transcript
	for _, c := range s.log.Conversations {
		if t := s.transcript(c); t.Status == "ok" {
			good = append(good, t)
		} else {
			t.Tone = render.Bad
			bad = append(bad, t)
		}
	}
	return render.Transcripts{Facets: []string{"outcome", "model"}, Entries: append(bad, good...)}
}

func (s *summary) transcript(c conversation.Conversation) render.Transcript {
	var problems []string
	for _, step := range c {
		problems = append(problems, s.problems[step]...)
	}
	status := outcome(c.Last())
	endedNormally := status == "call" || status == "reply"
	switch {
	case endedNormally && len(problems) > 0:
		status = "bad_call"
	case endedNormally:
		status = "ok"
	}
	t := identity(c)
	t.Status, t.Reason = status, strings.Join(problems, "; ")
	t.Facets = []string{status, c[0].Model}
	t.Steps, t.Offered = result.Transcript(c), result.Offered(c)
	return t
}

// identity returns as much of a conversation's transcript as a link to it needs.
// Two conversations may share their first exchange, but never their last.
func identity(c conversation.Conversation) render.Transcript {
	opening := plain.Excerpt(strings.Join(c.OpeningMessages(), " "), 80)
	title := cmp.Or(c[0].Case, opening, fmt.Sprint("exchange ", c[0].Index))
	return render.Transcript{Title: title, Case: "exchange", Rep: strconv.Itoa(c.Last().Index)}
}
