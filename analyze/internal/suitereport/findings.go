package suitereport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// details says what went wrong with a row, and what the model did.
func details(r *Row) []string {
	lines := r.reasons()
	if !r.graded() {
		lines = []string{r.Problem}
	}
	if len(r.Steps) > 0 && r.Status != Stale {
		lines = append(lines, "trajectory: "+r.Steps.Trajectory())
	}
	if len(r.Flags) > 0 {
		lines = append(lines, "flagged: "+strings.Join(r.Flags, ", "))
	}
	return lines
}

// list has an item for the reps of a case that have the same lines.
func list(rows []*Row, lines func(*Row) []string) render.List {
	var items render.List
	for _, same := range groupBy(rows, func(r *Row) string { return r.CaseTag() + "\n" + strings.Join(lines(r), "\n") }) {
		var reps []string
		for _, row := range same {
			reps = append(reps, strconv.Itoa(row.Rep))
		}
		item := render.Item{Text: same[0].Name(), Lines: lines(same[0])}
		if len(same) > 1 {
			item.Text = fmt.Sprintf("%s, reps %s", same[0].Label(), plain.ShortList(reps))
		}
		items = append(items, item)
	}
	return items
}

// shown is how many items of a list a reader sees at first.
const shown = 20

func (s *summary) where(keep func(*Row) bool) []*Row {
	return slices.DeleteFunc(slices.Clone(s.run.Rows), func(r *Row) bool { return !keep(r) })
}

func (s *summary) failures() []render.Block {
	var blocks []render.Block
	add := func(heading string, keep func(*Row) bool) {
		rows := s.where(keep)
		blocks = append(blocks, list(rows, details).Section(fmt.Sprintf("%s (%s)", heading, plain.Count(len(rows), "row")), shown)...)
	}
	add("Failures", func(r *Row) bool { return r.Status == Fail })
	add("Passed, but failed a check that is not required", func(r *Row) bool { return r.Status == Pass && len(r.Failures) > 0 })
	add("Errors", func(r *Row) bool { return r.Status == Error })
	add("Stale", func(r *Row) bool { return r.Status == Stale })
	add("Missing", func(r *Row) bool { return r.Status == Missing })
	return blocks
}

func (s *summary) changes() []render.Block {
	if s.Regrading == nil {
		return nil
	}
	if len(s.Regrading.Changes) == 0 {
		return []render.Block{render.Paragraph{Text: "No grade differs from that of the recorded suite."}}
	}
	var rows []*Row
	lines := map[*Row][]string{}
	for _, c := range s.Regrading.Changes {
		move := fmt.Sprintf("%s → %s", c.Before, c.After)
		if c.Before == c.After {
			move = "still " + string(c.After)
		}
		rows, lines[c.row] = append(rows, c.row), []string{move + ", " + c.Why}
	}
	heading := fmt.Sprintf("Grades that changed (%s)", plain.Count(len(rows), "row"))
	return list(rows, func(r *Row) []string { return lines[r] }).Section(heading, shown)
}

// oddities lists the forbidden tools that were called and the flagged rows.
func (s *summary) oddities() []render.Block {
	var blocks []render.Block
	if len(s.Forbidden) > 0 {
		table := render.Table{Columns: append(render.Columns("Tool"), render.Numbers("Rows")...)}
		for _, tool := range plain.ByCount(s.Forbidden) {
			table.Add(render.Cells(tool, plain.Number(s.Forbidden[tool]))...)
		}
		blocks = append(blocks, render.Heading("Forbidden tools called"), table)
	}
	var items render.List
	for _, f := range flagMeanings {
		rows := s.where(func(r *Row) bool { return slices.Contains(r.Flags, f.flag) })
		if len(rows) == 0 {
			continue
		}
		var cases []string
		for _, rows := range groupBy(rows, (*Row).CaseTag) {
			cases = append(cases, rows[0].Label())
		}
		item := render.Item{Text: fmt.Sprintf("%s, %s: %s", f.flag, plain.Count(len(rows), "row"), f.meaning), Lines: []string{"cases: " + plain.ShortList(cases)}}
		if f.flag == unstubbed {
			var tools []string
			for _, tool := range plain.ByCount(s.Unstubbed) {
				tools = append(tools, fmt.Sprintf("%s (%s)", tool, plain.Count(s.Unstubbed[tool], "call")))
			}
			item.Lines = append(item.Lines, "tools: "+plain.ShortList(tools))
		}
		items = append(items, item)
	}
	return append(blocks, items.Section("Graded but flagged", shown)...)
}

func (s *summary) unplaced() []render.Block {
	var items render.List
	for _, o := range s.run.Unplaced.Openings {
		items = append(items, render.Item{
			Text:  cmp.Or(o.Text, "(no user message)"),
			Lines: []string{fmt.Sprintf("%s, from exchange %d: %s", plain.Count(o.Conversations, "conversation"), o.Exchange, o.Reason)},
		})
	}
	return items.Section("Not placed", shown)
}
