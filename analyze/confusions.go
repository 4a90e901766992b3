package analyze

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/analyze/internal/sweepreport"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
)

// A Confusion counts the times that a model's first call was to the Picked tool
// when it should have been to the Expected one.
type Confusion struct {
	Expected, Picked string
	Count            int
}

// Confusions grades a recording as [Grade] does, and returns the wrong picks,
// the most frequent first. A recording that was not made by eval or sweep has
// none, unless o.Suite says which calls are right.
func Confusions(r *cassettes.Recording, o Options) ([]Confusion, error) {
	counts, err := countConfusions(r, o)
	if err != nil {
		return nil, err
	}
	var confusions []Confusion
	for tools, count := range counts {
		confusions = append(confusions, Confusion{Expected: tools[0], Picked: tools[1], Count: count})
	}
	slices.SortFunc(confusions, func(a, b Confusion) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Expected, b.Expected), strings.Compare(a.Picked, b.Picked))
	})
	return confusions, nil
}

// countConfusions counts the wrong picks. Each key is the expected tool and the picked one.
func countConfusions(r *cassettes.Recording, o Options) (map[[2]string]int, error) {
	p, err := plan.Of(r.Manifest)
	switch {
	case err != nil:
		return nil, err
	case p == nil && o.Suite == "":
		return nil, nil
	case !p.IsSweep():
		run, err := suitereport.Grade(r, p, o.Suite)
		if err != nil {
			return nil, err
		}
		return run.Confusions(), nil
	}
	sweep, err := gradeSweep(r, p, o, plan.Prices{})
	if err != nil {
		return nil, err
	}
	counts := map[[2]string]int{}
	for _, item := range sweep.Items {
		if item.Outcome == sweepreport.WrongNeighbour || item.Outcome == sweepreport.WrongFiller {
			counts[[2]string{item.Target, item.Pick}]++
		}
	}
	return counts, nil
}
