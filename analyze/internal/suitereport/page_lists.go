package suitereport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// maxShown is the number of items that a list shows before the rest are folded away.
const maxShown = 20

// details returns lines that say what went wrong with a row and what the model did.
func details(r *Row) []string {
	lines := r.reasons()
	if len(r.Steps) > 0 && r.Status != Stale {
		lines = append(lines, "trajectory: "+r.Steps.Trajectory())
	}
	if len(r.Flags) > 0 {
		lines = append(lines, "flagged: "+strings.Join(r.Flags, ", "))
	}
	return lines
}

// rowList lists rows under a heading, each with the lines that describe it. Reps
// of a case that have the same lines share one item. No rows give no blocks.
func rowList(heading string, rows []*Row, linesOf func(*Row) []string) []render.Block {
	caseAndLines := func(r *Row) string { return r.CaseTag() + "\n" + strings.Join(linesOf(r), "\n") }
	var items render.List
	for _, alike := range lists.GroupBy(rows, caseAndLines) {
		var reps []string
		for _, row := range alike {
			reps = append(reps, strconv.Itoa(row.Rep))
		}
		text := alike[0].Name()
		if len(alike) > 1 {
			text = fmt.Sprintf("%s, reps %s", alike[0].Label(), plain.ShortList(reps))
		}
		item := render.Item{Text: text, Lines: linesOf(alike[0])}
		if len(alike[0].Steps) > 0 {
			item.Links = []render.Link{alike[0].Identity().Link(text)}
		}
		items = append(items, item)
	}
	return items.Section(fmt.Sprintf("%s (%s)", heading, plain.Count(len(rows), "row")), maxShown)
}

// problemLists lists the rows that failed a grader or have no grade.
func (s *summary) problemLists() []render.Block {
	list := func(heading string, status Status) []render.Block {
		rows := lists.Filter(s.run.Rows, func(r *Row) bool { return r.Status == status && len(r.reasons()) > 0 })
		return rowList(heading, rows, details)
	}
	return slices.Concat(
		list("Failures", Fail),
		list("Passed, but failed a check that is not required", Pass),
		list("Errors", Error),
		list("Stale", Stale),
		list("Missing", Missing),
	)
}

// changeList lists the rows that a newer suite grades differently from the recorded one.
func (s *summary) changeList() []render.Block {
	if s.Regrading == nil {
		return nil
	}
	if len(s.Regrading.Changes) == 0 {
		return []render.Block{render.Paragraph{Text: "No grade differs from that of the recorded suite."}}
	}
	var rows []*Row
	lineOf := map[*Row]string{}
	for _, c := range s.Regrading.Changes {
		rows = append(rows, c.row)
		if c.Before == c.After {
			lineOf[c.row] = fmt.Sprintf("still %s, %s", c.After, c.Why)
		} else {
			lineOf[c.row] = fmt.Sprintf("%s → %s, %s", c.Before, c.After, c.Why)
		}
	}
	return rowList("Grades that changed", rows, func(r *Row) []string { return []string{lineOf[r]} })
}

// forbiddenTable says how many rows called each forbidden tool.
func (s *summary) forbiddenTable() []render.Block {
	if len(s.Forbidden) == 0 {
		return nil
	}
	table := render.Table{Columns: append(render.Columns("Tool"), render.Numbers("Rows")...)}
	for _, tool := range plain.ByCount(s.Forbidden) {
		table.Add(render.Cells(tool, plain.Number(s.Forbidden[tool]))...)
	}
	return []render.Block{render.Heading("Forbidden tools called"), table}
}

// flagList explains each flag that some row has, and names the cases that have it.
func (s *summary) flagList() []render.Block {
	var items render.List
	for _, flag := range flags {
		rows := lists.Filter(s.run.Rows, func(r *Row) bool { return slices.Contains(r.Flags, flag.name) })
		if len(rows) == 0 {
			continue
		}
		var cases []string
		for _, rows := range lists.GroupBy(rows, (*Row).CaseTag) {
			cases = append(cases, rows[0].Label())
		}
		lines := []string{"cases: " + plain.ShortList(cases)}
		if flag.name == unstubbedFlag {
			var tools []string
			for _, tool := range plain.ByCount(s.Unstubbed) {
				tools = append(tools, fmt.Sprintf("%s (%s)", tool, plain.Count(s.Unstubbed[tool], "call")))
			}
			lines = append(lines, "tools: "+plain.ShortList(tools))
		}
		items = append(items, render.Item{
			Text:  fmt.Sprintf("%s, %s: %s", flag.name, plain.Count(len(rows), "row"), flag.meaning),
			Lines: lines,
		})
	}
	return items.Section("Graded but flagged", maxShown)
}

// unplacedList lists the conversations that belong to no case.
func (s *summary) unplacedList() []render.Block {
	var items render.List
	for _, o := range s.run.Unplaced.Openings {
		items = append(items, render.Item{
			Text:  cmp.Or(o.Text, "(no user message)"),
			Lines: []string{fmt.Sprintf("%s, from exchange %d: %s", plain.Count(o.Conversations, "conversation"), o.Exchange, o.Reason)},
		})
	}
	return items.Section("Not placed", maxShown)
}
