package lint

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/fault"
	"github.com/tooltape/tooltape/internal/page"
	"github.com/tooltape/tooltape/internal/plain"
)

// A Report is all that lint has to say about one input.
type Report struct {
	Kind     Kind      `json:"kind"`
	Source   string    `json:"source"`
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Findings []Finding `json:"findings"`

	// Tools are sorted by cost, and Pairs by cosine, highest first.
	Tools []Cost `json:"tools,omitempty"`
	Pairs []Pair `json:"pairs,omitempty"`
	// Scale is a linted catalog's own, and otherwise the built-in catalog's.
	Scale *Scale `json:"scale,omitempty"`
	// Confusions is nil unless a recording was graded.
	Confusions []Confusion `json:"confusions,omitzero"`
	Notes      []string    `json:"notes,omitempty"`

	size int // the tools in a catalog
}

func newReport(kind Kind, source string) *Report { return &Report{Kind: kind, Source: source} }

func (r *Report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// finish drops the findings of disabled rules and puts errors first.
func (r *Report) finish(o Options) *Report {
	kept := []Finding{}
	for _, f := range r.Findings {
		if slices.Contains(o.Disable, f.Rule) {
			continue
		}
		if kept = append(kept, f); f.Severity == Error {
			r.Errors++
		} else {
			r.Warnings++
		}
	}
	slices.SortStableFunc(kept, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(b.Position.File, a.Position.File), a.Position.Line-b.Position.Line)
	})
	r.Findings = kept
	return r
}

// Check returns an error if there are errors or, when strict, warnings.
func (r *Report) Check(strict bool) error {
	if r.Errors > 0 || strict && r.Warnings > 0 {
		return fault.Check("lint found %s", r.tally())
	}
	return nil
}

func (r *Report) tally() string {
	return plain.Count(r.Errors, "error") + " and " + plain.Count(r.Warnings, "warning")
}

// Write writes the report as "text", "markdown" or "json".
func (r *Report) Write(w io.Writer, format string) error {
	switch format {
	case "json":
		return page.JSON(w, r)
	case "markdown":
		return page.Markdown(w, r.document())
	}
	return page.Text(w, r.document())
}

func (r *Report) document() *page.Document {
	d := &page.Document{Title: "Lint of " + r.Source}
	verdict := page.Paragraph{Text: plain.Count(r.size+len(r.Tools), "tool") + ", no findings.", Tone: page.Good}
	if len(r.Findings) > 0 {
		verdict = page.Paragraph{Text: plain.Count(r.size+len(r.Tools), "tool") + ", " + r.tally() + "."}
	}
	d.Add(verdict)
	var list page.List
	for _, f := range r.Findings {
		item := page.Item{Text: fmt.Sprintf("%s: %s %s", f.Position, f.Severity, f.Rule), Lines: []string{f.Message}}
		if f.Severity == Error {
			item.Tone = page.Bad
		}
		list = append(list, item)
	}
	if list != nil {
		d.Add(list)
	}
	if r.Kind == CatalogKind {
		d.Add(page.Paragraph{Text: "Mean TF-IDF cosine: " + r.Scale.String() + "."})
	}
	if len(r.Pairs) > 0 {
		d.Add(page.Heading("Most confusable pairs"), r.pairTable())
	}
	if r.Confusions != nil {
		d.Add(page.Heading("Observed confusions"), r.confusionTable())
	}
	if len(r.Tools) > 0 {
		d.Add(page.Heading("Estimated token cost"), r.costTable())
	}
	for _, note := range r.Notes {
		d.Add(page.Paragraph{Text: note, Tone: page.Muted})
	}
	return d
}

func (s Scale) String() string {
	return fmt.Sprintf("near %.2f, related %.2f, distinct %.2f", s.Near, s.Related, s.Distinct)
}

func (r *Report) pairTable() page.Table {
	t := page.Table{
		Columns: slices.Concat(page.Columns("Tool", "Tool", "Tier"), page.Numbers("Cosine")),
		Note: "TF-IDF cosine of names, descriptions and parameter names: shared words, not meaning. " +
			"The tier is the closest of the built-in catalog's means: " + r.Scale.String() + ".",
	}
	if r.Confusions != nil {
		t.Columns = append(t.Columns, page.Numbers("Confused")...)
	}
	for _, p := range r.Pairs {
		t.Add(page.Cells(p.Tools[0], p.Tools[1], p.Tier, fmt.Sprintf("%.2f", p.Cosine), plain.Number(p.Confused))[:len(t.Columns)]...)
	}
	return t
}

func (r *Report) confusionTable() page.Block {
	if len(r.Confusions) == 0 {
		return page.Paragraph{Text: "The model picked no tool in place of another."}
	}
	t := page.Table{Columns: append(page.Columns("Expected", "Picked"), page.Numbers("Times")...)}
	for _, c := range r.Confusions {
		t.Add(page.Cells(c.Expected, c.Picked, plain.Number(c.Count))...)
	}
	return shortened(t, closestPairs)
}

func (r *Report) costTable() page.Block {
	total := 0
	for _, tool := range r.Tools {
		total += tool.Tokens
	}
	t := page.Table{
		Columns: append(page.Columns("Tool"), page.Numbers("Tokens", "Share")...),
		Note: fmt.Sprintf("About %s in all. An estimate: the bytes of each definition as compact JSON, divided by %d. "+
			"Providers format and tokenize tools in their own ways.", plain.Count(total, "token"), bytesPerToken),
	}
	for _, tool := range r.Tools {
		t.Add(page.Cells(tool.Name, plain.Number(tool.Tokens), page.Percent(float64(tool.Tokens)/float64(total)))...)
	}
	return shortened(t, 50)
}

// shortened keeps a table's first rows, and says where the others are.
func shortened(t page.Table, rows int) page.Table {
	if more := len(t.Rows) - rows; more > 0 {
		t.Rows = t.Rows[:rows]
		t.Note = strings.TrimSpace(fmt.Sprintf("--format json lists %s more. %s", plain.Number(more), t.Note))
	}
	return t
}
