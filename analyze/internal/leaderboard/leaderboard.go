// Package leaderboard ranks several graded sweeps, or several graded suites.
//
// Each recording becomes an [Entry] (entries.go), which keeps the figures of its
// own report. Recordings may have been asked different things, so the ranking and
// the tests between neighbours use only the trials that all of them answered.
package leaderboard

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A board is the JSON report. The other formats are built from it too.
type board struct {
	Kind     string `json:"kind"`
	RankedBy string `json:"ranked_by"`
	// Shared counts the trials that every recording answered.
	Shared     int          `json:"shared"`
	Recordings []*Entry     `json:"recordings"` // best first
	Neighbours []*neighbour `json:"neighbours"`
	Warnings   []string     `json:"warnings"`

	of *kind
}

// A neighbour compares a recording with the next one in the ranking.
type neighbour struct {
	Above string `json:"above"`
	Below string `json:"below"`
	// Difference is the rate above minus the rate below, on the shared trials.
	Difference float64 `json:"difference"`
	P          float64 `json:"p"`
	// Marked means that the difference is significant after Holm's correction.
	Marked bool `json:"marked"`
}

// Report ranks the entries, which must have different names.
func Report(entries []*Entry) (*result.Report, error) {
	if len(entries) < 2 {
		return nil, errors.New("a leaderboard needs at least two recordings")
	}
	first := entries[0]
	shared := slices.Collect(maps.Keys(first.trials))
	for i, e := range entries {
		if e.kind != first.kind {
			return nil, fmt.Errorf("%s is a %s and %s is a %s; a leaderboard ranks only sweeps, or only suites",
				first.Name, first.kind.name, e.Name, e.kind.name)
		}
		for _, earlier := range entries[:i] {
			if err := suitereport.CheckSameCrowd(earlier.Name, earlier.crowd, e.Name, e.crowd); err != nil {
				return nil, err
			}
		}
		if len(e.trials) == 0 {
			return nil, fmt.Errorf("%s has no answered %s, so it cannot be ranked; finish it or leave it out", e.Name, e.kind.trialNoun)
		}
		shared = lists.Filter(shared, e.answered)
		if len(shared) == 0 {
			return nil, fmt.Errorf("%s has no answered %s in common with the recordings before it; %s", e.Name, e.kind.trialNoun, e.kind.pairingRule)
		}
	}
	b := &board{Kind: "leaderboard", RankedBy: first.kind.rankedBy, Shared: len(shared), Recordings: entries, of: first.kind}
	b.rank(shared)
	b.testNeighbours(shared)
	b.warn()
	return &result.Report{Page: b.page, JSON: func() any { return b }, CSV: b.csv}, nil
}

// rank sorts the recordings by their successes in the shared trials. Recordings
// that tie have the same rank, and keep the order in which they were given.
func (b *board) rank(shared []string) {
	for _, e := range b.Recordings {
		for _, key := range shared {
			e.Shared.Add(e.trials[key].passed)
		}
	}
	slices.SortStableFunc(b.Recordings, func(x, y *Entry) int { return y.Shared.K - x.Shared.K })
	for i, e := range b.Recordings {
		e.Rank = i + 1
		if i > 0 && e.Shared == b.Recordings[i-1].Shared {
			e.Rank = b.Recordings[i-1].Rank
		}
	}
}

func (b *board) testNeighbours(shared []string) {
	for i, below := range b.Recordings[1:] {
		above := b.Recordings[i]
		b.Neighbours = append(b.Neighbours, &neighbour{
			Above: above.Name, Below: below.Name,
			Difference: stats.Round(above.Shared.Rate() - below.Shared.Rate()),
			P:          stats.SignFlip(leadByCluster(above, below, shared)),
		})
	}
	for i, marked := range stats.Marks(lists.Map(b.Neighbours, func(n *neighbour) *float64 { return &n.P })) {
		b.Neighbours[i].Marked = marked
	}
}

// leadByCluster returns, for each cluster, how many more trials one recording passed than another.
func leadByCluster(above, below *Entry, shared []string) []float64 {
	leads := map[string]float64{}
	for _, key := range shared {
		cluster := above.trials[key].cluster
		if above.trials[key].passed {
			leads[cluster]++
		}
		if below.trials[key].passed {
			leads[cluster]--
		}
	}
	return slices.Sorted(maps.Values(leads))
}

func (b *board) warn() {
	b.Warnings = []string{}
	for _, e := range b.Recordings {
		if e.gaps != "" {
			b.Warnings = append(b.Warnings, fmt.Sprintf("%s is incomplete: %s.", e.Name, e.gaps))
		}
		for _, caveat := range e.caveats {
			b.Warnings = append(b.Warnings, fmt.Sprintf("%s: %s", e.Name, caveat))
		}
	}
	if b.unequal() {
		b.Warnings = append(b.Warnings, fmt.Sprintf(
			"The recordings differ in what they asked or had answered. The ranking and the tests count only the %s that all answered. The other figures are each recording's own.",
			plain.Count(b.Shared, b.of.trialNoun)))
	}
	catalogs := lists.SortedSet(lists.Map(b.Recordings, func(e *Entry) string { return e.catalogSHA256 }))
	if len(catalogs) > 1 {
		b.Warnings = append(b.Warnings, "The catalogs differ, so an item is shared only if its tools and query are the same in all.")
	}
}

// unequal reports whether some recording's own figures count trials that are not shared.
func (b *board) unequal() bool {
	return slices.ContainsFunc(b.Recordings, func(e *Entry) bool { return e.Metrics[b.RankedBy].N != b.Shared })
}
