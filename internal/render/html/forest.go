package html

import (
	"math"

	"github.com/tooltape/tooltape/internal/render"
)

// A forest is a [render.Forest] with each position as a fraction of the plot's width.
type forest struct {
	Caption, Note string
	Ticks         []tick
	Effects       []effect
}

type effect struct {
	render.Effect
	Heading       string // set on the first of a group
	At, Low, High float64
}

// newForests lays out forests on one scale.
func newForests(list []render.Forest) []forest {
	reach := 0.0
	for _, f := range list {
		reach = max(reach, f.Reach())
	}
	x := func(difference float64) float64 { return 0.5 + difference/reach/2 }
	var ticks []tick
	for _, part := range []float64{-1, -0.5, 0, 0.5, 1} {
		points := render.Points(math.Round(part*reach*100) / 100)
		ticks = append(ticks, tick{x(part * reach), minus(points[:len(points)-len(".0")])})
	}

	var forests []forest
	for _, f := range list {
		out, last := forest{Caption: f.Caption, Note: f.Note, Ticks: ticks}, ""
		for _, e := range f.Effects {
			row := effect{Effect: e}
			if e.Group != last {
				row.Heading, last = e.Group, e.Group
			}
			if d := e.Difference; d != nil {
				row.At, row.Low, row.High = x(d.Value), x(d.Low), x(d.High)
			}
			out.Effects = append(out.Effects, row)
		}
		forests = append(forests, out)
	}
	return forests
}
