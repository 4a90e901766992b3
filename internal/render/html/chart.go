package html

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A chart is a [render.Chart] with each position as a fraction of the plot, from
// its top left corner.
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
	Mark       string // the path of its points' shape
	Path, Band string // in a box of 100 by 100
	Points     []point
	LabelY     float64
}

type point struct {
	X, Y, Low, High float64
	Title           string
}

// marks tell lines apart without colour: a disc, a square, a triangle, a diamond.
var marks = []string{
	"M-4.2 0a4.2 4.2 0 1 0 8.4 0a4.2 4.2 0 1 0-8.4 0", "M-3.8-3.8h7.6v7.6h-7.6z", "M0-5.2L5.2 4H-5.2z", "M0-5.2L5.2 0L0 5.2L-5.2 0z",
}

// reach extends the axis of rates, which all of a page's charts share, to hold c.
func (l *layout) reach(c render.Chart) {
	for _, s := range c.Series {
		for _, p := range s.Points {
			l.lowest = min(l.lowest, p.Rate.Low)
		}
	}
}

// charts lays out charts that stand side by side.
func (l *layout) charts(list []render.Chart) []chart {
	for _, c := range list { // those inside a fold are new
		l.reach(c)
	}
	step := 20
	if l.lowest >= 0.5 {
		step = 10
	}
	floor := int(l.lowest*100) / step * step
	y := func(rate float64) float64 { return (100 - rate*100) / float64(100-floor) }
	var ticks []tick
	for percent := floor; percent <= 100; percent += step {
		ticks = append(ticks, tick{y(float64(percent) / 100), fmt.Sprint(percent, "%")})
	}

	var charts []chart
	for _, c := range list {
		out := chart{Title: c.Title, XLabel: c.XLabel, Y: ticks}
		var x func(int) float64
		x, out.X = countAxis(c)
		for i, s := range c.Series {
			if len(s.Points) == 0 {
				continue
			}
			if !slices.Contains(l.series, s.Name) {
				l.series = append(l.series, s.Name)
			}
			place := x
			if len(s.Points) == 1 { // its interval is a whisker, which must not hide the others
				place = func(count int) float64 { return x(count) + (float64(i)-float64(len(c.Series)-1)/2)*0.05 }
			}
			out.Lines = append(out.Lines, newLine(s, slices.Index(l.series, s.Name)%len(marks), place, y))
		}
		spread(out.Lines)
		charts = append(charts, out)
	}
	return charts
}

// countAxis returns a logarithmic scale, and a tick for each count that has room for one.
func countAxis(c render.Chart) (func(int) float64, []tick) {
	const inset, tickWidth = 0.04, 0.1
	var counts []int
	for _, s := range c.Series {
		for _, p := range s.Points {
			counts = append(counts, p.X)
		}
	}
	slices.Sort(counts)
	counts = slices.Compact(counts)
	x := func(count int) float64 {
		if len(counts) == 1 {
			return 0.5
		}
		least, most := float64(counts[0]), float64(counts[len(counts)-1])
		return inset + (1-2*inset)*math.Log(float64(count)/least)/math.Log(most/least)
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
	l := line{Name: plain.Clip(s.Name, 9), Style: style, Mark: marks[style]}
	var path, upper, lower []string
	for _, p := range s.Points {
		at := point{x(p.X), y(p.Rate.Value), y(p.Rate.Low), y(p.Rate.High),
			fmt.Sprintf("%s at %d: %s (%s)", s.Name, p.X, render.Percent(p.Rate.Value), p.Rate.Range())}
		pair := func(y float64) string { return fmt.Sprintf("%.2f,%.2f", at.X*100, y*100) }
		path, upper, lower = append(path, pair(at.Y)), append(upper, pair(at.High)), append(lower, pair(at.Low))
		l.Points, l.LabelY = append(l.Points, at), at.Y
	}
	slices.Reverse(lower)
	l.Path, l.Band = strings.Join(path, " "), strings.Join(append(upper, lower...), " ")
	return l
}

// spread moves the labels at the ends of lines apart, and keeps them beside the plot.
func spread(lines []line) {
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
