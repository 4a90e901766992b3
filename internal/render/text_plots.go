package render

import (
	"fmt"
	"math"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/tooltape/tooltape/internal/text/plain"
)

func (t *terminal) headline(figures Headline) {
	const longestLabel, rateWidth, rangeWidth = 24, 6, 17
	labelWidth, ratioWidth := 0, 0
	for _, f := range figures {
		labelWidth = max(labelWidth, min(uniseg.StringWidth(plain.Line(f.Label)), longestLabel))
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

// forestArm is how many columns a forest plot runs to each side of zero.
const forestArm = 10

func (t *terminal) forest(f Forest) {
	const pointsWidth, rangeWidth, plotWidth = 8, 16, 2*forestArm + 1
	labels := make([]string, len(f.Effects))
	labelWidth := 0
	for i, e := range f.Effects {
		labels[i] = plain.Line(e.Label)
		labelWidth = max(labelWidth, uniseg.StringWidth(labels[i]))
	}
	indent := ""
	if len(f.Effects) > 0 && f.Effects[0].Group != "" {
		indent = "  "
	}
	labelWidth = min(max(labelWidth, 1), plain.Width-len(t.margin()+indent)-pointsWidth-rangeWidth-plotWidth-3)
	row := func(label, points, interval, plot string) {
		t.line(t.margin() + indent + padRight(label, labelWidth) + " " + points + interval + "  " + plot)
	}

	t.prose(t.margin(), f.Caption, "")
	reach := f.Reach()
	end := fmt.Sprintf("%.0f", reach*100)
	row("", t.paint(padLeft("points  ", pointsWidth), faint), t.paint(padLeft("95% CI", rangeWidth), faint),
		t.paint(padRight("-"+end, forestArm)+"0"+padLeft("+"+end, forestArm), faint))
	group := ""
	for i, e := range f.Effects {
		if e.Group != group {
			group = e.Group
			t.prose(t.margin(), group, "")
		}
		lines := append(wrap(labels[i], labelWidth), "")
		mark, st := "  ", style("")
		if e.Marked {
			mark, st = " *", bold+";"+cyan
		}
		if d := e.Difference; d != nil {
			row(lines[0], t.paint(padLeft(Points(d.Value)+mark, pointsWidth), st), padLeft(d.SignedRange(), rangeWidth),
				t.paint(whiskers(*d, reach, e.Marked), st))
		} else {
			row(lines[0], padLeft(None+mark, pointsWidth), "", "")
		}
		for _, line := range lines[1:max(1, len(lines)-1)] {
			row(line, "", "", "")
		}
	}
	t.prose(t.margin(), f.Note, faint)
}

// whiskers draws an interval across the zero line, with a filled dot if it is marked.
func whiskers(e Estimate, reach float64, marked bool) string {
	at := func(x float64) int { return forestArm + int(math.Round(x/reach*forestArm)) }
	plot := []rune(spaces(2*forestArm + 1))
	for x := at(e.Low); x <= at(e.High); x++ {
		plot[x] = '─'
	}
	plot[forestArm] = '│'
	if e.Low <= 0 && 0 <= e.High {
		plot[forestArm] = '┼'
	}
	plot[at(e.Value)] = '○'
	if marked {
		plot[at(e.Value)] = '●'
	}
	return strings.TrimRight(string(plot), " ")
}
