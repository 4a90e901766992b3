package render

import (
	"fmt"
	"math"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// headline writes a line for each rate, with a bar, the interval and the count.
func (t *terminal) headline(figures Headline) {
	const maxLabelWidth, rateWidth, rangeWidth = 24, 6, 17
	labelWidth, ratioWidth := 0, 0
	for _, f := range figures {
		labelWidth = max(labelWidth, min(uniseg.StringWidth(plain.Line(f.Label)), maxLabelWidth))
		ratioWidth = max(ratioWidth, len(Ratio(f.Count.K, f.Count.N)))
	}
	barWidth := min(20, plain.Width-len(t.margin())-labelWidth-rateWidth-rangeWidth-ratioWidth-4*gutter)
	for _, f := range figures {
		label := plain.Line(f.Label)
		if uniseg.StringWidth(label) > labelWidth {
			t.prose(t.margin(), label, "")
			label = ""
		}
		parts := []string{padRight(label, labelWidth), padLeft(None, rateWidth), t.paint("nothing to count", faint)}
		if e := f.Rate; e != nil {
			filled := int(e.Value * float64(barWidth))
			parts = append(parts[:1],
				t.paint(padLeft(Percent(e.Value), rateWidth), bold),
				t.paint(strings.Repeat("█", filled), cyan)+t.paint(strings.Repeat("░", barWidth-filled), faint),
				padRight("95% CI "+e.Range(), rangeWidth),
				t.paint(padLeft(Ratio(f.Count.K, f.Count.N), ratioWidth), faint))
		}
		t.line(t.margin() + strings.Join(parts, spaces(gutter)))
		t.prose(t.margin()+spaces(labelWidth+gutter), f.Note, yellow)
	}
}

// halfPlotWidth is the number of columns on each side of zero in a forest plot.
const halfPlotWidth = 10

func (t *terminal) forest(f Forest) {
	const pointsWidth, rangeWidth, plotWidth = 8, 16, 2*halfPlotWidth + 1
	labelWidth := 1
	for _, e := range f.Effects {
		labelWidth = max(labelWidth, uniseg.StringWidth(plain.Line(e.Label)))
	}
	indent := ""
	if len(f.Effects) > 0 && f.Effects[0].Group != "" {
		indent = "  "
	}
	labelWidth = min(labelWidth, plain.Width-len(t.margin()+indent)-pointsWidth-rangeWidth-plotWidth-3)
	row := func(label, points, interval, plot string) {
		t.line(t.margin() + indent + padRight(label, labelWidth) + " " + points + interval + "  " + plot)
	}

	t.prose(t.margin(), f.Caption, "")
	limit := f.AxisLimit()
	end := fmt.Sprintf("%.0f", limit*100)
	row("", t.paint(padLeft("points  ", pointsWidth), faint), t.paint(padLeft("95% CI", rangeWidth), faint),
		t.paint(padRight("-"+end, halfPlotWidth)+"0"+padLeft("+"+end, halfPlotWidth), faint))
	group := ""
	for _, e := range f.Effects {
		if e.Group != group {
			group = e.Group
			t.prose(t.margin(), group, "")
		}
		// A long label continues on extra rows. An empty one still needs its first row.
		lines := wrap(plain.Line(e.Label), labelWidth)
		if len(lines) == 0 {
			lines = []string{""}
		}
		mark, st := "  ", style("")
		if e.Marked {
			mark, st = " *", bold+";"+cyan
		}
		if d := e.Difference; d != nil {
			row(lines[0], t.paint(padLeft(Points(d.Value)+mark, pointsWidth), st), padLeft(d.SignedRange(), rangeWidth),
				t.paint(drawInterval(*d, limit, e.Marked), st))
		} else {
			row(lines[0], padLeft(None+mark, pointsWidth), "", "")
		}
		for _, line := range lines[1:] {
			row(line, "", "", "")
		}
	}
	t.prose(t.margin(), f.Note, faint)
}

// drawInterval draws an interval as a horizontal line and its value as a dot.
// The dot is filled if the effect is marked.
func drawInterval(e Estimate, limit float64, marked bool) string {
	column := func(x float64) int { return halfPlotWidth + int(math.Round(x/limit*halfPlotWidth)) }
	plot := []rune(spaces(2*halfPlotWidth + 1))
	for x := column(e.Low); x <= column(e.High); x++ {
		plot[x] = '─'
	}
	plot[halfPlotWidth] = '│'
	if e.Low <= 0 && 0 <= e.High {
		plot[halfPlotWidth] = '┼'
	}
	plot[column(e.Value)] = '○'
	if marked {
		plot[column(e.Value)] = '●'
	}
	return strings.TrimRight(string(plot), " ")
}
