package sweep

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// A row that pointed at another row's field, or whose names differed from the
// JSON tags, would silently mix up two axes.
func TestEachAxisPointsAtItsOwnFields(t *testing.T) {
	for _, axis := range Axes {
		level := "7"
		if axis.Words != nil {
			level = axis.Words[0]
		}
		var levels Levels
		if err := axis.Choose(&levels, []string{level}); err != nil {
			t.Fatal(err)
		}
		cell := axis.cross([]Cell{{}}, levels)[0]
		for key, value := range map[string]any{`"` + axis.Flag + `":[`: levels, `"` + axis.Name + `":`: cell} {
			data, _ := json.Marshal(value)
			if !strings.Contains(strings.ReplaceAll(string(data), `"`+level+`"`, level), key+level) {
				t.Errorf("%s: %s does not have %s%s", axis.Name, data, key, level)
			}
		}
	}
}

func TestAnOptionalAxisLeavesNoTraceUntilItIsUsed(t *testing.T) {
	var level int
	var chosen []int
	extra := &Axis{
		Flag: "extras", Optional: true, idPrefix: "x",
		number:  func(*Cell) *int { return &level },
		numbers: func(*Levels) *[]int { return &chosen },
	}
	original := Axes
	t.Cleanup(func() { Axes = original })
	Axes = append(slices.Clone(original), extra)

	it := Item{Cell: Cell{Count: 8, Similarity: "near", Cue: "literal", Density: "sparse", Description: "clean"}, Target: "t", Seed: 3}
	if err := Default().check(); err != nil {
		t.Errorf("levels that leave the axis out were refused: %v", err)
	}
	if cells := extra.cross([]Cell{it.Cell}, Default()); !slices.Equal(cells, []Cell{it.Cell}) {
		t.Errorf("the unused axis changed the cells to %v", cells)
	}
	if id := it.Case(); id != "t.n8.near.literal.sparse.clean.seed3" {
		t.Errorf("at level 0 the id is %s", id)
	}
	level = 4
	if id := it.Case(); id != "t.n8.near.literal.sparse.clean.x4.seed3" {
		t.Errorf("at level 4 the id is %s", id)
	}
}
