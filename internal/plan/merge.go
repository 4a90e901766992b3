package plan

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
)

// Merge returns the plan of a recording that holds the exchanges of two. They
// may differ in the items or rows that they cover, and in nothing else.
func Merge(first, second cassettes.Manifest) (json.RawMessage, error) {
	a, errA := Of(first)
	b, errB := Of(second)
	if err := errors.Join(errA, errB); err != nil || a == nil || b == nil {
		return first.Plan, err
	}
	switch {
	case a.Sweep != nil && b.Sweep != nil:
		a.Sweep.Grids = union(a.Sweep.Grids, b.Sweep.Grids)
		b.Sweep.Grids = a.Sweep.Grids
	case a.Suite != nil && b.Suite != nil:
		a.Suite.Selections = union(a.Suite.Selections, b.Suite.Selections)
		b.Suite.Selections = a.Suite.Selections
	}
	b.Settings.Price, b.Fingerprint = a.Settings.Price, a.Fingerprint
	if !reflect.DeepEqual(a, b) {
		return nil, errors.New("they differ in model, settings, catalog or suite; `tooltape compare` sets them side by side")
	}
	return json.MarshalIndent(a, "", "  ")
}

func union[T any](a, b []T) []T {
	for _, item := range b {
		if !slices.ContainsFunc(a, func(have T) bool { return reflect.DeepEqual(have, item) }) {
			a = append(a, item)
		}
	}
	return a
}
