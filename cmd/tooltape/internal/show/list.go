package show

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// A row is one exchange in the list.
type row struct {
	index, caseID, rep, status, model, summary string
	tone                                       render.Tone
}

// addList adds a table with one line per exchange. It omits the model column
// unless the models differ, and the case column unless an exchange has a case.
func addList(d *render.Document, views iter.Seq2[*view, error]) error {
	var rows []row
	var tagged, cut, superseded bool
	models := map[string]bool{}
	for v, err := range views {
		if err != nil {
			return err
		}
		r := rowOf(v)
		rows = append(rows, r)
		if r.model != "" {
			models[r.model] = true
		}
		tagged = tagged || v.Case != "" || v.Rep != ""
		cut = cut || v.cut() != ""
		superseded = superseded || v.Superseded
	}
	d.Subtitle = plain.Count(len(rows), "exchange")
	if len(rows) == 0 {
		return nil
	}
	if len(models) == 1 {
		d.Subtitle += ", answered by " + slices.Collect(maps.Keys(models))[0]
	}

	t := render.Table{Rows: make([][]render.Cell, len(rows))}
	widthLeft := plain.Width - 2
	add := func(column render.Column, text func(row) string) {
		width := len(column.Name)
		for i, r := range rows {
			cell := render.Cell{Text: text(r), Tone: r.tone}
			t.Rows[i] = append(t.Rows[i], cell)
			width = max(width, uniseg.StringWidth(cell.Text))
		}
		t.Columns = append(t.Columns, column)
		widthLeft -= width + 2
	}
	add(render.Column{Name: "#", Numeric: true}, func(r row) string { return r.index })
	caseWidth, modelWidth := 34, 26
	if tagged && len(models) > 1 {
		caseWidth, modelWidth = 22, 16
	}
	if tagged {
		add(render.Column{Name: "case"}, func(r row) string {
			return strings.TrimSpace(clipMiddle(r.caseID, caseWidth-uniseg.StringWidth(r.rep)) + r.rep)
		})
	}
	add(render.Column{Name: "status"}, func(r row) string { return r.status })
	if len(models) > 1 {
		add(render.Column{Name: "model"}, func(r row) string { return clipMiddle(r.model, modelWidth) })
	}
	// The answer gets whatever width is left, so that each exchange takes one line.
	add(render.Column{Name: "answer"}, func(r row) string { return plain.Clip(r.summary, widthLeft) })

	t.Note = joinNonEmpty("; ", when(cut, "! cut short"), when(superseded, "* superseded by a later try"))
	d.Add(t)
	return nil
}

func rowOf(v *view) row {
	r := row{
		index: strconv.Itoa(v.index), caseID: plain.Line(v.Case), status: strconv.Itoa(v.Response.Status),
		model: plain.Line(v.turn.Model), summary: plain.Excerpt(summary(v), plain.Width),
	}
	if v.Rep != "" {
		r.rep = " #" + plain.Excerpt(v.Rep, 6)
	}
	if v.problem() != "" {
		r.tone = render.Bad
	}
	if v.cut() != "" {
		r.status += "!"
	}
	if v.Superseded {
		r.status, r.tone = r.status+"*", render.Muted
	}
	return r
}

// summary describes the response in a few words.
func summary(v *view) string {
	t := v.turn
	switch {
	case modelcall.MCPTitle(&v.Exchange) != "":
		return modelcall.MCPTitle(&v.Exchange)
	case v.dialect == "":
		_, address, _ := strings.Cut(v.Request.URL, "://")
		return v.Request.Method + " " + cmp.Or(address, v.Request.URL)
	case t.Rejected:
		return "rejected: " + t.Error
	case t.Failure() != "":
		return "error: " + t.Failure()
	case len(t.Calls) == 1:
		return "→ " + t.Calls[0].Name + " " + t.Calls[0].Arguments
	case len(t.Calls) > 1:
		return "→ " + strings.Join(wire.CallNames(t.Calls), ", ")
	case t.Refusal != "":
		return "refusal: " + t.Refusal
	case strings.TrimSpace(t.Text) != "":
		return t.Text
	case t.Stop != "" && t.Stop != wire.StopEnd:
		return "(no text; stop: " + string(t.Stop) + ")"
	}
	return "(no text)"
}

// clipMiddle shortens s to width by cutting out its middle. It keeps the end
// because test ids and model names often differ only there.
func clipMiddle(s string, width int) string {
	if uniseg.StringWidth(s) <= width {
		return s
	}
	runes := []rune(s)
	tail := runes[max(len(runes)-width/2, 0):]
	for uniseg.StringWidth(string(tail)) > width/2 {
		tail = tail[1:]
	}
	return plain.Clip(s, width-uniseg.StringWidth(string(tail))) + string(tail)
}
