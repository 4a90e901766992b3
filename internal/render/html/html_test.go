package html

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// everyBlock has each kind of block, with say(word) in place of each string.
func everyBlock(say func(string) string) *render.Document {
	rate := render.Estimate{Value: 0.75, Low: 0.6, High: 0.9}
	columns := []render.Column{{Name: say("name")}, {Name: say("rate"), Numeric: true, Group: say("group")}}
	return &render.Document{Title: say("title"), Subtitle: say("subtitle"), Blocks: []render.Block{
		render.Headline{{Label: say("label"), Rate: &rate, Count: tally.Count{K: 3, N: 4}, Note: say("caveat")}, {Label: say("empty")}},
		render.Paragraph{Text: say("run `tooltape eval`"), Tone: render.Warning},
		render.TerminalOnly{render.Paragraph{Text: "for the terminal alone"}},
		render.Heading(say("Plots")),
		render.Chart{Title: say("chart"), XLabel: say("tools"), Series: []render.Series{
			{Name: say("line"), Points: []render.Point{{X: 4, Rate: rate}, {X: 16, Rate: render.Estimate{Value: 1, Low: 0.8, High: 1}}}},
			{Name: say("dot"), Points: []render.Point{{X: 8, Rate: rate}}},
		}},
		render.HTMLOnly{render.Forest{Caption: say("forest"), Note: say("note"), Effects: []render.Effect{
			{Group: say("group"), Label: say("drop"), Difference: &render.Estimate{Value: -0.1, Low: -0.2, High: -0.05}, Marked: true},
			{Group: say("group"), Label: say("unknown")},
		}}},
		render.Grid{Caption: say("Grid"), Columns: columns, Rows: []render.GridRow{
			{Group: say("group"), Label: say("case"), Scores: []tally.Count{{K: 3, N: 3}, {K: 1, N: 3}}},
			{Group: say("group"), Label: say("unrecorded"), Scores: []tally.Count{{K: 0, N: 3}, {}}},
		}},
		render.ExceptTerminal{render.Fold{Summary: say("Plots"), Section: true, Blocks: []render.Block{
			render.Code(say("code")), render.Facts{{Name: say("fact"), Value: say("value")}},
			render.List{{Text: say("item"), Tone: render.Bad, Lines: []string{say("line")}, Place: say("item"), Links: []render.Link{
				{Text: say("item"), Title: say("case"), Open: say("id")}, {Text: say("line"), Place: say("diff")},
			}}},
			render.Diff{Title: say("diff"), Place: say("diff"), Cases: []render.Link{{Text: say("case"), Place: say("item")}},
				Spans: []render.Span{{Text: say("same ")}, {Op: render.Removed, Text: say("old")}, {Op: render.Added, Text: say("new")}}},
			render.Fold{Summary: say("fold"), Blocks: []render.Block{render.Table{
				Caption: say("table"), Note: say("note"), Columns: columns, Bars: []float64{0.5, 0}, BarName: say("bars"),
				Rows: [][]render.Cell{{{Text: say("cell")}, {Text: say("-1.0"), Aside: say("-2.0 to -0.5")}}, render.Cells(say("short"))},
			}}},
		}}},
		render.Transcripts{Note: say("note"), Facets: []string{say("count")}, Entries: []render.Transcript{
			{Title: say("case"), Status: say("fail"), Tone: render.Bad, Reason: say("reason"), Facets: []string{say("16")},
				Steps: []render.Step{{Role: render.Call, Name: say("tool"), Text: say("{}")}},
				Side:  say("side"), Case: say("case"), Rep: say("1"), Links: []render.Link{{Text: say("edit"), Place: say("diff")}},
				Offered: func() []render.Tool {
					return []render.Tool{{Name: say("tool"), Description: say("description"), Note: say("note")}}
				}},
			{Title: say("case"), Status: say("pass"), Tone: render.Good, Facets: []string{say("4")},
				Steps: []render.Step{{Role: render.User, Text: say("prompt")}}},
		}},
	}}
}

func written(t *testing.T, d *render.Document) string {
	t.Helper()
	var b strings.Builder
	if err := Write(&b, d); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestEveryBlock(t *testing.T) {
	_, body, _ := strings.Cut(written(t, everyBlock(strings.Clone)), "<body>\n")
	body, _, _ = strings.Cut(body, `<script type="module">`)
	testenv.Golden(t, "page/blocks.html", []byte(body))
}

func TestTextStaysText(t *testing.T) {
	const hostile = `</script></title><!-- "'><img src=x onerror=alert(1)>&lt;` + "\r\x00\x1b[31m\u202e\u2028\xff"
	plain := written(t, everyBlock(strings.Clone))
	got := written(t, everyBlock(func(s string) string { return hostile + s }))
	// Classes and values aside, the markup must be that of a document with harmless text.
	tag, value := regexp.MustCompile(`<[^>]*>`), regexp.MustCompile(` class="[^"]*"|"[^"]*"`)
	markup := func(s string) []string {
		return strings.Split(value.ReplaceAllString(strings.Join(tag.FindAllString(s, -1), "\n"), ""), "\n")
	}
	if diff := cmp.Diff(markup(plain), markup(got)); diff != "" {
		t.Error(diff)
	}
	for _, raw := range []string{"\r", "\x00", "\x1b", "\u202e", "\u2028", "\xff"} {
		if strings.Contains(got, raw) {
			t.Errorf("the file has a raw %q", raw)
		}
	}
}

// talk is n transcripts, one in ten a failure, each with steps of about size bytes that no other has.
func talk(n, steps, size int) render.Transcripts {
	t := render.Transcripts{Facets: []string{"outcome"}}
	filler := strings.Repeat("é", size/2)
	for i := range n {
		e := render.Transcript{Title: fmt.Sprint("case ", i), Status: "pass", Tone: render.Good}
		if i < n/10 {
			e.Status, e.Tone = "fail", render.Bad
		}
		for step := range steps {
			e.Steps = append(e.Steps, render.Step{Role: render.Assistant, Text: fmt.Sprintf("%05d.%d<", i, step) + filler})
		}
		e.Facets = []string{e.Status}
		t.Entries = append(t.Entries, e)
	}
	return t
}

func TestPassesGiveWayFirst(t *testing.T) {
	const room = 1 << 20
	for _, c := range []struct {
		n, size                      int
		all, wholeFailure, wholePass bool
		note                         string
	}{
		{100, 2000, true, true, true, ""},
		{700, 2000, true, true, false, "after 20,000 bytes in a failure, and 1,000 elsewhere"},
		{3000, 2000, true, false, false, "after 1,000 bytes in a failure, and 150 elsewhere"},
		{20_000, 400, false, false, false, "of 20,000 transcripts fit"},
	} {
		data, err := (&layout{transcripts: talk(c.n, 1, c.size)}).pack(room)
		var a struct {
			Note    string
			Strings []string
			Entries [][]int
		}
		if err != nil || len(data) > room+1000 || json.Unmarshal(data, &a) != nil {
			t.Fatalf("%d transcripts: %d bytes, %v", c.n, len(data), err)
		}
		whole := func(e []int) bool { return !strings.HasSuffix(a.Strings[e[len(e)-1]], "é […]") }
		if whole(a.Entries[0]) != c.wholeFailure || whole(a.Entries[len(a.Entries)-1]) != c.wholePass ||
			(len(a.Entries) == c.n) != c.all || !strings.Contains(a.Note, c.note) || (a.Note == "") != (c.note == "") {
			t.Errorf("%d transcripts: %d kept, with the note %q", c.n, len(a.Entries), a.Note)
		}
	}
}

func TestTenThousandLongTranscriptsFit(t *testing.T) {
	transcripts := talk(10_000, 2, 600)
	var list render.List
	g := render.Grid{Columns: render.Columns("eager")}
	for _, e := range transcripts.Entries {
		list = append(list, render.Item{Text: e.Title, Lines: []string{e.Steps[0].Text}})
		g.Rows = append(g.Rows, render.GridRow{Label: e.Title, Scores: []tally.Count{{N: 1}}})
	}
	got := written(t, &render.Document{Blocks: []render.Block{list, g, transcripts}})
	if len(got) >= 10_000_000 || !strings.Contains(got, `"case 9999"`) || strings.Count(got, "This shows 1,000 of 10,000.") != 2 {
		t.Errorf("%d bytes; want under 10 MB, every transcript, and a note under the list and the grid", len(got))
	}
}

func TestSizeDoesNotGrowWithToolsTimesTranscripts(t *testing.T) {
	const tools, transcripts = 1000, 2000
	size := func(listOf func(entry int) []render.Tool) int {
		all := talk(transcripts, 1, 10)
		for i := range all.Entries {
			all.Entries[i].Offered = func() []render.Tool { return listOf(i) }
		}
		return len(written(t, &render.Document{Blocks: []render.Block{all}}))
	}
	var list []render.Tool
	for i := range tools {
		list = append(list, render.Tool{Name: fmt.Sprint("tool", i), Description: fmt.Sprintf("%0100d", i)})
	}
	without := size(func(int) []render.Tool { return nil })
	if added := size(func(int) []render.Tool { return list }) - without; added > 200*tools {
		t.Errorf("one list for all adds %d bytes", added)
	}
	rotated := func(i int) []render.Tool { return slices.Concat(list[i%tools:], list[:i%tools]) }
	if added := size(rotated) - without; added > 200*tools+maxFileBytes/20 {
		t.Errorf("a list for each adds %d bytes", added)
	}
}

func TestLongGridShowsItsLowestRows(t *testing.T) {
	g := render.Grid{Columns: render.Columns("eager")}
	for i := range 40 {
		g.Rows = append(g.Rows, render.GridRow{Label: fmt.Sprint(i), Scores: []tally.Count{{K: 40 - i, N: 40}}})
	}
	rows := slices.DeleteFunc(new(layout).grid(g).Rows, func(r gridRow) bool { return r.Extra })
	if len(rows) != 15 || rows[0].Label.Text != "25" {
		t.Errorf("got %v", rows)
	}
}

func TestLabelsOfLinesKeepApart(t *testing.T) {
	for _, y := range []float64{0, 0.5, 1} {
		lines := []line{{LabelY: y}, {LabelY: y}, {LabelY: y}}
		separateLabels(lines)
		if lines[0].LabelY < 0 || lines[1].LabelY-lines[0].LabelY < 0.06 || lines[2].LabelY-lines[1].LabelY < 0.06 || lines[2].LabelY > 1 {
			t.Errorf("lines that end at %g have their labels at %v", y, lines)
		}
	}
}
