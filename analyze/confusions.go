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

// A Confusion is a tool that a model called first in place of another.
type Confusion struct {
	Expected, Picked string
	Count            int
}

// Confusions grades a recording as [Grade] does, and returns the wrong picks,
// the most frequent first. Traffic that has no plan has none without o.Suite.
func Confusions(r *cassettes.Recording, o Options) ([]Confusion, error) {
	p, err := plan.Of(r.Manifest)
	if err != nil || p == nil && o.Suite == "" {
		return nil, err
	}
	counts := map[[2]string]int{}
	if p != nil && p.Sweep != nil {
		sweep, err := gradeSweep(r, p, o)
		if err != nil {
			return nil, err
		}
		for _, it := range sweep.Items {
			if it.Outcome == sweepreport.WrongNeighbour || it.Outcome == sweepreport.WrongFiller {
				counts[[2]string{it.Target, it.Pick}]++
			}
		}
	} else {
		run, _, err := suitereport.Grade(r, p, o.Suite)
		if err != nil {
			return nil, err
		}
		counts = run.Confusions()
	}

	var confusions []Confusion
	for pair, n := range counts {
		confusions = append(confusions, Confusion{pair[0], pair[1], n})
	}
	slices.SortFunc(confusions, func(a, b Confusion) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Expected, b.Expected), strings.Compare(a.Picked, b.Picked))
	})
	return confusions, nil
}
