// Package sweep lays out a sweep: which items it has, and each item's tool list
// and query.
//
// Layouts are pinned: a recording made by any release must replay in every
// later one. They depend on the seed, the trial and the tools' names alone,
// through the hashes in draw.go. No error from this package holds catalog text.
package sweep

import (
	"fmt"
	"strconv"
)

// The levels of the axes, each in the order in which reports show them.
var (
	Similarities = []string{"near", "related", "distinct"}
	Cues         = []string{"literal", "implied"}
	Densities    = []string{"sparse", "crowded"}
	Descriptions = []string{"clean", "terse", "bare"}
)

// AllTargets is the [Levels.Limit] that makes every tool a target.
const AllTargets = -1

// Levels are the levels that one run of a sweep crosses.
type Levels struct {
	Counts       []int    `json:"counts"`
	Similarities []string `json:"similarity"`
	Cues         []string `json:"cues"`
	Densities    []string `json:"fillers"`
	Descriptions []string `json:"descriptions"`
	// Limit is the number of targets; 0 is one for each family.
	Limit  int   `json:"limit"`
	Trials int   `json:"trials"`
	Seed   int64 `json:"seed"`
}

// Default returns the levels of a sweep that sets none.
func Default() Levels {
	return Levels{
		Counts:       []int{1, 4, 8, 16, 32, 64},
		Similarities: []string{"near", "related", "distinct"},
		Cues:         []string{"literal", "implied"},
		Densities:    []string{"sparse"},
		Descriptions: []string{"clean"},
		Trials:       1,
	}
}

// A Cell is one combination of levels. The control, with a Count of 1, has no
// Similarity. It and the lists of 4, which have no fillers, count as sparse.
type Cell struct {
	Count       int
	Similarity  string
	Cue         string
	Density     string
	Description string
}

// An Item is one request of a sweep.
type Item struct {
	Cell
	Target string // the name of the right tool
	Trial  int    // from 1
	Seed   int64
}

// Case returns the tag that, with [Item.Rep], identifies the item in a
// recording. It holds the target's name, so it is private if the catalog is.
func (it Item) Case() string {
	tag := fmt.Sprintf("%s.n%d.%s.%s.%s.%s", it.Target, it.Count, it.Similarity, it.Cue, it.Density, it.Description)
	if it.Count == 1 {
		tag = fmt.Sprintf("%s.n1.%s.%s", it.Target, it.Cue, it.Description)
	}
	if it.Seed != 0 {
		tag += fmt.Sprintf(".seed%d", it.Seed)
	}
	return tag
}

// Rep returns the trial as a tag.
func (it Item) Rep() string { return strconv.Itoa(it.Trial) }
