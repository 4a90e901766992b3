package html

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A chart is a [render.Chart] ready to draw. Each position is a fraction of the
// plot's size, measured from its top left corner.
type chart struct {
	Title, XLabel string
	X, Y          []tick
	Lines         []line
}

type tick struct {
	At    float64
	Label string
}

type line struct {
	Name       string
	Style      int
	Marker     string // the SVG path drawn at each point
	Path, Band string // the SVG points of the line and its interval, on a scale of 0 to 100
	Points     []point
	LabelY     float64
}

type point struct {
	X, Y, Low, High float64
	Title           string
}

// markers are SVG paths for a circle, a square, a triangle and a diamond. They
// let a reader tell lines apart without colour.
var markers = []string{
	"M-4.2 0a4.2 4.2 0 1 0 8.4 0a4.2 4.2 0 1 0-8.4 0", "M-3.8-3.8h7.6v7.6h-7.6z", "M0-5.2L5.2 4H-5.2z", "M0-5.2L5.2 0L0 5.2L-5.2 0z",
}

// extendRateAxis lowers the bottom of the shared rate axis to include every interval in c.
func (l *layout) extendRateAxis(c render.Chart) {
	for _, s := range c.Series {
		for _, p := range s.Points {
			l.lowestRate = min(l.lowestRate, p.Rate.Low)
		}
	}
}

// charts lays out charts that stand side by side.
func (l *layout) charts(list []render.Chart) []chart {
	// newLayout has not seen the charts that are inside a fold.
	for _, c := range list {
		l.extendRateAxis(c)
	}
	step := 20
	if l.lowestRate >= 0.5 {
		step = 10
	}
	floor := int(l.lowestRate*100) / step * step
	y := func(rate float64) float64 { return (100 - rate*100) / float64(100-floor) }
	var ticks []tick
	for percent := floor; percent <= 100; percent += step {
		ticks = append(ticks, tick{y(float64(percent) / 100), fmt.Sprint(percent, "%")})
	}

	var charts []chart
	for _, c := range list {
		x, xTicks := logAxis(c)
		out := chart{Title: c.Title, XLabel: c.XLabel, X: xTicks, Y: ticks}
		for i, s := range c.Series {
			if len(s.Points) == 0 {
				continue
			}
			if !slices.Contains(l.series, s.Name) {
				l.series = append(l.series, s.Name)
			}
			place := x
			if len(s.Points) == 1 {
				// A single point shows its interval as a vertical bar. Shift each
				// series sideways so that the bars do not cover each other.
				place = func(count int) float64 { return x(count) + (float64(i)-float64(len(c.Series)-1)/2)*0.05 }
			}
			out.Lines = append(out.Lines, newLine(s, slices.Index(l.series, s.Name)%len(markers), place, y))
		}
		separateLabels(out.Lines)
		charts = append(charts, out)
	}
	return charts
}

// logAxis returns a function from a count to its position on a logarithmic axis,
// and the axis's ticks. It skips a tick whose label would overlap the next one.
func logAxis(c render.Chart) (func(int) float64, []tick) {
	const inset, tickWidth = 0.04, 0.1
	var counts []int
	for _, s := range c.Series {
		for _, p := range s.Points {
			counts = append(counts, p.X)
		}
	}
	counts = lists.SortedSet(counts)
	x := func(count int) float64 {
		if len(counts) == 1 {
			return 0.5
		}
		smallest, largest := float64(counts[0]), float64(counts[len(counts)-1])
		return inset + (1-2*inset)*math.Log(float64(count)/smallest)/math.Log(largest/smallest)
	}
	var ticks []tick
	for _, count := range slices.Backward(counts) {
		if len(ticks) == 0 || ticks[len(ticks)-1].At-x(count) >= tickWidth {
			ticks = append(ticks, tick{x(count), strconv.Itoa(count)})
		}
	}
	return x, ticks
}

func newLine(s render.Series, style int, x func(int) float64, y func(float64) float64) line {
	l := line{Name: plain.Clip(s.Name, 9), Style: style, Marker: markers[style]}
	var path, upper, lower []string
	for _, p := range s.Points {
		at := point{x(p.X), y(p.Rate.Value), y(p.Rate.Low), y(p.Rate.High),
			fmt.Sprintf("%s at %d: %s (%s)", s.Name, p.X, render.Percent(p.Rate.Value), p.Rate.Range())}
		path = append(path, svgPoint(at.X, at.Y))
		upper = append(upper, svgPoint(at.X, at.High))
		lower = append(lower, svgPoint(at.X, at.Low))
		l.Points = append(l.Points, at)
	}
	l.LabelY = l.Points[len(l.Points)-1].Y
	slices.Reverse(lower)
	l.Path, l.Band = strings.Join(path, " "), strings.Join(append(upper, lower...), " ")
	return l
}

func svgPoint(x, y float64) string { return fmt.Sprintf("%.2f,%.2f", x*100, y*100) }

// separateLabels moves the lines' labels up or down so that they do not overlap
// and stay within the height of the plot.
func separateLabels(lines []line) {
	const height = 0.07
	order := make([]*line, len(lines))
	for i := range lines {
		order[i] = &lines[i]
	}
	slices.SortStableFunc(order, func(a, b *line) int { return cmp.Compare(a.LabelY, b.LabelY) })
	top, bottom := 0.0, 1.0
	for _, l := range order {
		l.LabelY = max(l.LabelY, top)
		top = l.LabelY + height
	}
	for _, l := range slices.Backward(order) {
		l.LabelY = min(l.LabelY, bottom)
		bottom = l.LabelY - height
	}
}
