// Package grid lays out a sweep: which items it has, and each item's tool list
// and query.
package grid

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

// A Cell is one combination of levels. The control, with a Count of 1, has no
// Similarity.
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
