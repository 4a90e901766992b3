package html

import (
	"math"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
)

// A forest is a [render.Forest] ready to draw. Each position is a fraction of the plot's width.
type forest struct {
	Caption, Note string
	Ticks         []tick
	Effects       []effect
}

type effect struct {
	render.Effect
	Heading       string // the group's name, on its first effect only
	At, Low, High float64
}

// newForests lays out forest plots so that they share one axis.
func newForests(list []render.Forest) []forest {
	limit := 0.0
	for _, f := range list {
		limit = max(limit, f.AxisLimit())
	}
	x := func(difference float64) float64 { return 0.5 + difference/limit/2 }
	var ticks []tick
	for _, part := range []float64{-1, -0.5, 0, 0.5, 1} {
		points := render.Points(math.Round(part*limit*100) / 100)
		ticks = append(ticks, tick{x(part * limit), minus(strings.TrimSuffix(points, ".0"))})
	}

	var forests []forest
	for _, f := range list {
		out := forest{Caption: f.Caption, Note: f.Note, Ticks: ticks}
		for i, e := range f.Effects {
			row := effect{Effect: e}
			if i == 0 || e.Group != f.Effects[i-1].Group {
				row.Heading = e.Group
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
