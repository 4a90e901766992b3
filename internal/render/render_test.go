package render

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"pgregory.net/rapid"

	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// sample has every kind of block, with s wherever a model's text could be.
func sample(s string) *Document {
	rate := &Estimate{Value: 0.831, Low: 0.782, High: 0.875}
	wide := Table{Columns: Columns("Case"), Rows: [][]Cell{Cells(s)}}
	for i := range 5 {
		wide.Columns = append(wide.Columns, Column{Name: fmt.Sprint("run ", i), Numeric: true, Group: []string{"eager", "deferred"}[i/3]})
		wide.Rows[0] = append(wide.Rows[0], RateCell(rate))
	}
	return &Document{Title: s, Subtitle: s, Blocks: []Block{
		Headline{{Label: "Pass", Rate: rate, Count: tally.Count{K: 831, N: 1000}, Note: s}, {Label: s}},
		Paragraph{Text: s, Tone: Warning},
		Heading(s),
		Chart{Title: "unseen"},
		Paragraph{Text: s, Tone: Bad},
		Facts{{s, s}},
		List{{Text: s, Lines: []string{s}}},
		Table{Caption: s, Note: s, Columns: append(Columns(s, "Why"), Numbers("Rate")...), Rows: [][]Cell{
			{{Text: "drive_time"}, {Text: s, Aside: s, Tone: Bad}, RateCell(rate)}, {{Text: s}, {}, RateCell(nil)}, {},
		}},
		wide,
		Forest{Caption: s, Note: s, Effects: []Effect{
			{Group: s, Label: s, Difference: &Estimate{Value: 0.2, Low: 0.1, High: 0.3}, Marked: true},
			{Group: s, Label: "flat", Difference: &Estimate{Value: -0.0001, Low: -0.1, High: 0.1}},
			{Group: "other", Label: "unknown"},
		}},
		Diff{Title: s, Spans: []Span{{Same, "List "}, {Removed, "all the"}, {Added, s}, {Same, " loans."}}},
		ExceptTerminal{Paragraph{Text: "Not in the terminal."}},
		TerminalOnly{Paragraph{Text: "Only in the terminal."}},
		Fold{Summary: s, Blocks: []Block{Code("```\n" + s)}},
	}}
}

func TestGolden(t *testing.T) {
	d := sample("a|b </script> *c* @d #1\r\x1b[31m 日本語")
	testenv.Golden(t, "page/blocks.txt", []byte(text(d, false)))
	var out bytes.Buffer
	if err := Markdown(&out, d); err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, "page/blocks.md", out.Bytes())
}

var ansi = regexp.MustCompile("\x1b\\[[0-9;]*m")

func TestAnyTextFitsAndColourOnlyAddsColour(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", " ", "\n", "\t", "\r", "\x1b[2J", "日本", "\u202e", "\xff", strings.Repeat("x", 45)})
	testenv.Check(t, func(t *rapid.T) {
		d := sample(strings.Join(rapid.SliceOfN(pieces, 0, 20).Draw(t, "text"), ""))
		bare, coloured := text(d, false), text(d, true)
		if strings.ContainsAny(bare, "\r\t\x1b\u202e") {
			t.Fatalf("a control character got through:\n%q", bare)
		}
		for line := range strings.Lines(bare) {
			if uniseg.StringWidth(line) > 80 {
				t.Fatalf("too wide: %s", line)
			}
		}
		if coloured == bare || ansi.ReplaceAllString(coloured, "") != bare {
			t.Fatalf("colour changed the text:\n%s", coloured)
		}
	})
}

func TestEscape(t *testing.T) {
	for in, want := range map[string]string{
		"list_overdue_loans llama3:8b case@deferred -1.5": "list_overdue_loans llama3:8b case@deferred -1.5",

		"_a_ **b** `c` ~d~ $e$": "\\_a\\_ \\*\\*b\\*\\* \\`c\\` \\~d\\~ \\$e\\$",
		`<b>&amp; ![x](y) a\|b`: `\<b\>\&amp; !\[x\](y) a\\\|b`,
		"# a\n\n- b":            `\# a - b`,
		"- a":                   `\- a`,
		"---":                   `\---`,
		"12. a":                 `12\. a`,
		"@a (@b/c) d@e.example": "@·a (@·b/c) d@·e.example",
		"#12 GH-3 :tada:":       `\#·12 G·H-3 :·tada:·`,
		"a.yaml:6: b.go:100:3:": "a.yaml:6: b.go:100:3:",
		":100: :+1: :8ball:":    ":·100:· :·+1:· :·8ball:·",
		"x:http://a www.b":      "x:·http:··//a w·ww.b",
	} {
		if got := strings.ReplaceAll(escape(in), "\u200b", "·"); got != want {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}

func TestCSV(t *testing.T) {
	var out bytes.Buffer
	if err := CSV(&out, [][]string{{"=1+1", " @a", "\t+b", "-2+3", "-2.5", "a,\"b\"\nc", "\r=d\x1b", ""}}); err != nil {
		t.Fatal(err)
	}
	got, err := csv.NewReader(&out).Read()
	if want := []string{"'=1+1", "' @a", "'\t+b", "'-2+3", "-2.5", "a,\"b\"\nc", `\r=d\x1b`, ""}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNumbers(t *testing.T) {
	got := []string{Percent(0), Percent(0.00001), Percent(0.8306), Percent(0.99999), Percent(1), Points(-0.0001), Points(0.042), Points(-1)}
	if want := []string{"0.0%", "0.1%", "83.1%", "99.9%", "100.0%", "0.0", "+4.2", "-100.0"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
