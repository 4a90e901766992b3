package lint

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A Report is the result of linting one input.
type Report struct {
	Kind     Kind      `json:"kind"`
	Source   string    `json:"source"`
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Findings []Finding `json:"findings"`

	// Tools is sorted by cost and Pairs by similarity, with the highest first.
	Tools []Cost `json:"tools,omitempty"`
	Pairs []Pair `json:"pairs,omitempty"`
	// Scale comes from the input if that is a catalog, and otherwise from the built-in catalog.
	Scale *Scale `json:"scale,omitempty"`
	// Confusions is nil unless a recording was graded.
	Confusions []Confusion `json:"confusions,omitzero"`
	Notes      []string    `json:"notes,omitempty"`

	catalogTools int // the number of tools in a catalog, for which Tools is empty
}

func (r *Report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// finish drops the findings of disabled rules, counts the rest, and sorts errors first.
func (r *Report) finish(o Options) *Report {
	kept := []Finding{}
	for _, f := range r.Findings {
		if slices.Contains(o.Disable, f.Rule) {
			continue
		}
		kept = append(kept, f)
		if f.Severity == Error {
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

// Check returns an error if the report has errors. If strict is true, warnings count too.
func (r *Report) Check(strict bool) error {
	if r.Errors > 0 || strict && r.Warnings > 0 {
		return exitcode.Check("lint found %s", r.summary())
	}
	return nil
}

func (r *Report) summary() string {
	return plain.Count(r.Errors, "error") + " and " + plain.Count(r.Warnings, "warning")
}

// Write writes the report as "text", "markdown" or "json".
func (r *Report) Write(w io.Writer, format string) error {
	switch format {
	case "json":
		return render.JSON(w, r)
	case "markdown":
		return render.Markdown(w, r.document())
	}
	return render.Text(w, r.document())
}

func (r *Report) document() *render.Document {
	d := &render.Document{Title: "Lint of " + r.Source}
	tools := plain.Count(r.catalogTools+len(r.Tools), "tool")
	var list render.List
	for _, f := range r.Findings {
		item := render.Item{Text: fmt.Sprintf("%s: %s %s", f.Position, f.Severity, f.Rule), Lines: []string{f.Message}}
		if f.Severity == Error {
			item.Tone = render.Bad
		}
		list = append(list, item)
	}
	if list == nil {
		d.Add(render.Paragraph{Text: tools + ", no findings.", Tone: render.Good})
	} else {
		d.Add(render.Paragraph{Text: tools + ", " + r.summary() + "."}, list)
	}
	if r.Kind == CatalogKind {
		d.Add(render.Paragraph{Text: "Mean TF-IDF cosine: " + r.Scale.String() + "."})
	}
	if len(r.Pairs) > 0 {
		d.Add(render.Heading("Most confusable pairs"), r.pairTable())
	}
	if r.Confusions != nil {
		d.Add(render.Heading("Observed confusions"), r.confusionTable())
	}
	if len(r.Tools) > 0 {
		d.Add(render.Heading("Estimated token cost"), r.costTable())
	}
	for _, note := range r.Notes {
		d.Add(render.Paragraph{Text: note, Tone: render.Muted})
	}
	return d
}

func (s Scale) String() string {
	return fmt.Sprintf("near %.2f, related %.2f, distinct %.2f", s.Near, s.Related, s.Distinct)
}

func (r *Report) pairTable() render.Table {
	t := render.Table{
		Columns: slices.Concat(render.Columns("Tool", "Tool", "Tier"), render.Numbers("Cosine")),
		Note: "TF-IDF cosine of names, descriptions and parameter names: shared words, not meaning. " +
			"The tier is the closest of the built-in catalog's means: " + r.Scale.String() + ".",
	}
	if r.Confusions != nil {
		t.Columns = append(t.Columns, render.Numbers("Confused")...)
	}
	for _, p := range r.Pairs {
		t.Add(render.Cells(p.Tools[0], p.Tools[1], p.Tier, fmt.Sprintf("%.2f", p.Cosine), plain.Number(p.Confused))[:len(t.Columns)]...)
	}
	return t
}

func (r *Report) confusionTable() render.Block {
	if len(r.Confusions) == 0 {
		return render.Paragraph{Text: "The model picked no tool in place of another."}
	}
	t := render.Table{Columns: append(render.Columns("Expected", "Picked"), render.Numbers("Times")...)}
	for _, c := range r.Confusions {
		t.Add(render.Cells(c.Expected, c.Picked, plain.Number(c.Count))...)
	}
	return shortened(t, maxPairs)
}

func (r *Report) costTable() render.Block {
	total := 0
	for _, tool := range r.Tools {
		total += tool.Tokens
	}
	t := render.Table{
		Columns: append(render.Columns("Tool"), render.Numbers("Tokens", "Share")...),
		Note: fmt.Sprintf("About %s in all. An estimate: the bytes of each definition as compact JSON, divided by %d. "+
			"Providers format and tokenize tools in their own ways.", plain.Count(total, "token"), bytesPerToken),
	}
	for _, tool := range r.Tools {
		t.Add(render.Cells(tool.Name, plain.Number(tool.Tokens), render.Percent(float64(tool.Tokens)/float64(total)))...)
	}
	return shortened(t, 50)
}

// shortened keeps only the first rows of a table, and adds a note on how to see the rest.
func shortened(t render.Table, rows int) render.Table {
	if more := len(t.Rows) - rows; more > 0 {
		t.Rows = t.Rows[:rows]
		t.Note = strings.TrimSpace(fmt.Sprintf("--format json lists %s more. %s", plain.Number(more), t.Note))
	}
	return t
}
