package sweepreport

import (
	"fmt"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/internal/plan/sweep"
)

// PairingKey returns a key that is equal for items that ask the same thing, even
// in sweeps on two versions of a catalog. It may be private.
func (s *Sweep) PairingKey(it sweep.Item) string {
	return fmt.Sprintf("%s\n%s\n%x", it.Case(), it.Rep(), s.grid.ContentHash(it))
}

// ByCount measures every rate at each tool count, including the control's.
func (s *Sweep) ByCount() map[int]map[string]result.Metric {
	a := s.analyze()
	byCount := map[int]metrics{}
	for _, g := range groupBy(a.all, sweep.Count) {
		byCount[g.cell.Count] = a.measure(g.items, allRates...)
	}
	return byCount
}
