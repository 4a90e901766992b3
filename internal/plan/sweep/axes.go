package sweep

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// An Axis is one thing that a sweep varies, such as the number of tools. Each
// value that it can take is a level.
//
// Flags, validation, item ids, cells, effects, report columns and filters all
// come from the table [Axes]. To add an axis, give it a field in [Cell] and in
// [Levels], both tagged omitempty, and add a row with Optional set. Then apply
// its level to the request in layout.go.
type Axis struct {
	Name    string // in JSON, CSV and filters
	Flag    string // the flag that chooses levels, without its dashes
	Help    string // the flag's help text
	Heading string // above a column of levels in a table
	Noun    string // in a phrase such as "the effect of the cue"
	Plural  string // after a level, as in "16 tools" or "near neighbours"

	// Words are the valid levels, in the order in which reports show them. They
	// are nil if the levels are numbers.
	Words []string
	// EasiestLast means that the last level is the easiest for a model. On
	// other axes it is the first. Effects are measured from the easiest level.
	EasiestLast bool
	// OwnCharts gives each level its own charts. Otherwise they pool the levels.
	OwnCharts bool
	// Optional is for a numeric axis that recordings may have been made without.
	// Its level 0 must leave the request unchanged. That level is left out of
	// item ids, and a sweep with no other level has no column for the axis.
	Optional bool

	idPrefix     string // written before the level in an item's id
	notInControl bool   // the axis describes the other tools, and the control has none

	// An axis has one of these two pairs. Each points to its fields in a Cell
	// and in Levels.
	word    func(*Cell) *string
	words   func(*Levels) *[]string
	number  func(*Cell) *int
	numbers func(*Levels) *[]int
}

// The valid levels of the axes whose levels are words.
var (
	Similarities = []string{"near", "related", "distinct"}
	Cues         = []string{"literal", "implied"}
	Densities    = []string{"sparse", "crowded"}
	Descriptions = []string{"clean", "terse", "bare"}
)

// The axes.
var (
	Count = &Axis{
		Name: "count", Heading: "Tools", Noun: "tool count", Plural: "tools",
		Flag: "counts", Help: "a `LIST` of tool counts: 1 (the control) or at least 4",
		idPrefix: "n",
		number:   func(c *Cell) *int { return &c.Count },
		numbers:  func(l *Levels) *[]int { return &l.Counts },
	}
	Similarity = &Axis{
		Name: "similarity", Heading: "Similarity", Noun: "similarity", Plural: "neighbours",
		Flag: "similarity", Help: "a `LIST` of similarities between the target and its three neighbours",
		Words: Similarities, EasiestLast: true, notInControl: true,
		word:  func(c *Cell) *string { return &c.Similarity },
		words: func(l *Levels) *[]string { return &l.Similarities },
	}
	Cue = &Axis{
		Name: "cue", Heading: "Cue", Noun: "the cue", Plural: "cues",
		Flag: "cues", Help: "a `LIST` of ways to word the query",
		Words: Cues,
		word:  func(c *Cell) *string { return &c.Cue },
		words: func(l *Levels) *[]string { return &l.Cues },
	}
	Density = &Axis{
		Name: "fillers", Heading: "Fillers", Noun: "filler density", Plural: "fillers",
		Flag: "fillers", Help: "a `LIST` of filler densities: sparse, crowded",
		Words: Densities, OwnCharts: true, notInControl: true,
		word:  func(c *Cell) *string { return &c.Density },
		words: func(l *Levels) *[]string { return &l.Densities },
	}
	Description = &Axis{
		Name: "description", Heading: "Description", Noun: "the descriptions", Plural: "descriptions",
		Flag: "descriptions", Help: "a `LIST` of description styles: clean, terse, bare",
		Words: Descriptions, OwnCharts: true,
		word:  func(c *Cell) *string { return &c.Description },
		words: func(l *Levels) *[]string { return &l.Descriptions },
	}
	Depth = &Axis{
		Name: "depth", Heading: "Depth", Noun: "depth", Plural: "earlier requests",
		Flag: "depths", Help: "a `LIST` of depths: how many answered requests for other tools come first (default 0)",
		Optional: true, idPrefix: "d", notInControl: true,
		number:  func(c *Cell) *int { return &c.Depth },
		numbers: func(l *Levels) *[]int { return &l.Depths },
	}

	// Axes is the table of all axes, in the order of flags, ids and columns.
	// Recordings hold item ids, so a new axis goes at the end.
	Axes = []*Axis{Count, Similarity, Cue, Density, Description, Depth}
)

// A Cell is one level of each axis. The control is the cell with a Count of 1,
// which offers the target alone and has no Similarity and no Depth. Lists of
// 1 or 4 tools have no fillers, and count as sparse.
type Cell struct {
	Count       int    `json:"count"`
	Similarity  string `json:"similarity,omitempty"`
	Cue         string `json:"cue,omitempty"`
	Density     string `json:"fillers,omitempty"`
	Description string `json:"description,omitempty"`
	Depth       int    `json:"depth,omitempty"`
}

// Levels are the choices of one run of a sweep. The run has a cell for every
// combination of the axes' levels. Cassettes store Levels as JSON.
type Levels struct {
	Counts       []int    `json:"counts"`
	Similarities []string `json:"similarity"`
	Cues         []string `json:"cues"`
	Densities    []string `json:"fillers"`
	Descriptions []string `json:"descriptions"`
	Depths       []int    `json:"depths,omitempty"`
	// Limit is the number of targets. 0 means one target from each family.
	Limit  int   `json:"limit"`
	Trials int   `json:"trials"`
	Seed   int64 `json:"seed"`
}

// AllTargets is the [Levels.Limit] that makes every tool a target.
const AllTargets = -1

// Default returns the levels that a sweep has when no flag chooses any.
func Default() Levels {
	return Levels{
		Counts:       []int{1, 4, 8, 16, 32, 64},
		Similarities: slices.Clone(Similarities),
		Cues:         slices.Clone(Cues),
		Densities:    []string{"sparse"},
		Descriptions: []string{"clean"},
		Trials:       1,
	}
}

// Chosen returns the levels of the axis that l chooses, as text.
func (a *Axis) Chosen(l Levels) []string {
	if a.words != nil {
		return *a.words(&l)
	}
	return lists.Map(*a.numbers(&l), strconv.Itoa)
}

// Choose sets the axis's levels in l from the words given to its flag.
func (a *Axis) Choose(l *Levels, words []string) error {
	if a.words != nil {
		*a.words(l) = words
		return nil
	}
	var numbers []int
	for _, word := range words {
		n, err := strconv.Atoi(word)
		if err != nil {
			return fmt.Errorf("--%s takes whole numbers, such as 1,4,16, not %q", a.Flag, word)
		}
		numbers = append(numbers, n)
	}
	*a.numbers(l) = numbers
	return nil
}

// check returns an error if l chooses no level of a required axis, or a word
// that is not one of its levels.
func (a *Axis) check(l Levels) error {
	chosen := a.Chosen(l)
	if len(chosen) == 0 && !a.Optional {
		return fmt.Errorf("--%s is empty, so the sweep has no items; give some levels, such as --%[1]s %s",
			a.Flag, strings.Join(a.Chosen(Default()), ","))
	}
	for _, level := range chosen {
		if a.Words != nil && !slices.Contains(a.Words, level) {
			return fmt.Errorf("--%s has no level %q; choose from %s", a.Flag, level, strings.Join(a.Words, ", "))
		}
	}
	return nil
}

// cross returns a copy of each cell for each level of the axis that l chooses.
// If l chooses none, the cells stay at level 0.
func (a *Axis) cross(cells []Cell, l Levels) []Cell {
	count := len(a.Chosen(l))
	if count == 0 {
		return cells
	}
	var crossed []Cell
	for _, cell := range cells {
		for i := range count {
			if a.word != nil {
				*a.word(&cell) = (*a.words(&l))[i]
			} else {
				*a.number(&cell) = (*a.numbers(&l))[i]
			}
			crossed = append(crossed, cell)
		}
	}
	return crossed
}
