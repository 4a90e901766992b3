package trafficdiff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// maxShown is how many entries of a list the terminal shows. Other formats fold the rest.
const maxShown = 10

// page builds the report for people: the finding, the edits, and then what they led to.
func (d *diff) page() *render.Document {
	page := &render.Document{Title: d.other.label + " against " + d.base.label, Subtitle: "plain traffic"}
	for _, text := range d.finding() {
		page.Add(render.Paragraph{Text: text})
	}
	page.Warn(d.warnings())
	page.Add(slices.Concat(
		editSection("Edits", lists.Filter(d.edits.all, func(e *edit) bool { return !e.isResult() })),
		editSection("Tool results that differ", lists.Filter(d.edits.all, (*edit).isResult)),
		render.List(lists.Map(d.changed, d.changedItem)).Section("Changed conversations", maxShown),
		render.List(lists.Map(d.added, threadItem)).Section("Added conversations", maxShown),
		render.List(lists.Map(d.removed, threadItem)).Section("Removed conversations", maxShown),
		d.otherSection(),
		d.usageSection(),
	)...)
	page.Add(render.Paragraph{Text: "Nothing here is graded. Add --suite FILE to say which calls are right.", Tone: render.Muted})
	page.Add(render.HTMLOnly{d.transcripts()})
	return page
}

func editName(number int) string { return "edit " + strconv.Itoa(number) }

func editSection(heading string, edits []*edit) []render.Block {
	if len(edits) == 0 {
		return nil
	}
	blocks := lists.Map(edits, func(e *edit) render.Block {
		diff := e.diff
		diff.Title = fmt.Sprintf("Edit %d: %s, in %s", e.number, diff.Title, plain.Count(e.conversations, "conversation"))
		diff.Place = editName(e.number)
		if e.isResult() {
			diff.Spans = beginningOf(diff.Spans)
		}
		return diff
	})
	section := append([]render.Block{render.Heading(heading)}, blocks[:min(len(blocks), maxShown)]...)
	if len(blocks) > maxShown {
		section = append(section, render.More(len(blocks)-maxShown, blocks[maxShown:]...)...)
	}
	return section
}

// beginningOf shortens the diff of a tool's result, which may be a whole file or page.
func beginningOf(spans []render.Span) []render.Span {
	const maxSpans, maxWidth = 12, 300
	short := lists.Map(spans[:min(len(spans), maxSpans)], func(span render.Span) render.Span {
		return render.Span{Op: span.Op, Text: plain.Clip(span.Text, maxWidth)}
	})
	if len(spans) > maxSpans {
		short = append(short, render.Span{Text: " … and more"})
	}
	return short
}

// editNumbers returns the numbers of a conversation's edits, in order.
func (c *difference) editNumbers() []int {
	numbers := lists.Map(c.edits, func(e *edit) int { return e.number })
	slices.Sort(numbers)
	return numbers
}

func (d *diff) changedItem(c *difference) render.Item {
	title := c.other.title()
	item := render.Item{Text: title, Links: []render.Link{c.other.identity().Link(title)}}
	if len(c.edits) > 0 {
		names := lists.Map(c.editNumbers(), editName)
		item.Lines = []string{"Has " + plain.ShortList(names) + "."}
		for _, name := range names {
			item.Links = append(item.Links, render.Link{Text: name, Place: name})
		}
	}
	item.Lines = append(item.Lines, d.lines(c)...)
	return item
}

func threadItem(t *thread) render.Item {
	line := fmt.Sprintf("%s from exchange %d: %s", plain.Count(len(t.Conversation), "turn"), t.first().Index, t.Trajectory())
	return render.Item{Text: t.title(), Lines: []string{line}, Links: []render.Link{t.identity().Link(t.title())}}
}

func (d *diff) otherSection() []render.Block {
	if len(d.requests) == 0 {
		return nil
	}
	table := func(groups []*requestGroup) render.Table {
		t := render.Table{Columns: append(render.Columns("Request"), render.Numbers("Another answer", "Added", "Removed", "Unchanged")...)}
		for _, g := range groups {
			t.Add(render.Cells(plain.Excerpt(g.Title, 200), plain.Number(g.Changed), plain.Number(g.Added), plain.Number(g.Removed), plain.Number(g.Unchanged))...)
		}
		return t
	}
	blocks := []render.Block{render.Heading("Requests outside conversations"), table(d.requests[:min(len(d.requests), maxShown)])}
	if len(d.requests) > maxShown {
		blocks = append(blocks, render.More(len(d.requests)-maxShown, table(d.requests[maxShown:]))...)
	}
	return blocks
}

func (d *diff) usageSection() []render.Block {
	a, b := d.base.usage, d.other.usage
	if a.Requests+b.Requests == 0 {
		return nil
	}
	t := render.Table{Columns: append(render.Columns(""), render.Numbers(d.base.label, d.other.label, "Change")...)}
	addCount := func(name string, before, after int) {
		t.Add(render.Cells(name, plain.Number(before), plain.Number(after), signed(after-before, plain.Number))...)
	}
	addCount("Model calls", a.Requests, b.Requests)
	if a.FailedAttempts+b.FailedAttempts > 0 {
		addCount("Failed", a.FailedAttempts, b.FailedAttempts)
	}
	addCount("Tokens in", a.PromptTokens, b.PromptTokens)
	addCount("Tokens out", a.CompletionTokens, b.CompletionTokens)
	if a.WithoutUsage+b.WithoutUsage > 0 {
		addCount("Answers with no token counts", a.WithoutUsage, b.WithoutUsage)
	}
	if a.CostText() == "" && b.CostText() == "" {
		t.Note = "--price or --prices adds the cost."
	} else {
		t.Add(render.Cells("Cost", cmp.Or(a.CostText(), render.None), cmp.Or(b.CostText(), render.None), costChange(a, b))...)
	}
	modelsBefore, modelsAfter := slices.Sorted(maps.Keys(a.Models)), slices.Sorted(maps.Keys(b.Models))
	bothKnown := len(modelsBefore) > 0 && len(modelsAfter) > 0
	if bothKnown && !slices.Equal(modelsBefore, modelsAfter) {
		t.Note = strings.TrimSpace(fmt.Sprintf("%s was answered by %s, and %s by %s. %s", d.base.label, a.ModelsText(), d.other.label, b.ModelsText(), t.Note))
	}
	return []render.Block{render.Heading("Tokens and cost"), t}
}

// costChange gives the difference only if both costs are known in full.
func costChange(a, b usage.Totals) string {
	if a.Cost == nil || b.Cost == nil || a.WithoutUsage+a.Unpriced+b.WithoutUsage+b.Unpriced > 0 {
		return render.None
	}
	return signed(*b.Cost-*a.Cost, plain.Money)
}

func signed[T int | float64](change T, format func(T) string) string {
	switch {
	case change > 0:
		return "+" + format(change)
	case change < 0:
		return "-" + format(-change)
	}
	return "0"
}

// transcripts presents the conversations that differ. A changed one opens beside its base.
func (d *diff) transcripts() render.Transcripts {
	all := render.Transcripts{Facets: []string{"recording", "change"}, Base: d.base.label, Note: "Only the conversations that differ are here."}
	add := func(status string, threads ...*thread) {
		for _, t := range threads {
			entry := t.identity()
			entry.Status, entry.Facets = status, []string{t.side.label, status}
			entry.Steps, entry.Offered = result.Transcript(t.Conversation), result.Offered(t.Conversation)
			all.Entries = append(all.Entries, entry)
		}
	}
	for _, c := range d.changed {
		add("changed", c.other, c.base)
	}
	add("added", d.added...)
	add("removed", d.removed...)
	return all
}

// identity returns as much of a transcript as a link to it needs. Partners share a
// Case, which is made of their last exchanges, since no other conversation ends there.
func (t *thread) identity() render.Transcript {
	ends := []string{fmt.Sprint(t.side.label, "-", t.Last().Index)}
	if t.partner != nil {
		ends = append(ends, fmt.Sprint(t.partner.side.label, "-", t.partner.Last().Index))
	}
	return render.Transcript{Title: t.title(), Side: t.side.label, Case: slices.Min(ends), Rep: "1"}
}
