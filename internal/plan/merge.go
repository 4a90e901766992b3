package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// Merge returns the plan for a recording that combines two others. The two plans
// may cover different items, cases or rows, but must otherwise send the same requests
// and grade them alike. If either recording has no plan, Merge returns the first's.
func Merge(first, second cassettes.Manifest) (json.RawMessage, error) {
	a, errA := Of(first)
	b, errB := Of(second)
	if err := errors.Join(errA, errB); err != nil || a == nil || b == nil {
		return first.Plan, err
	}
	// Make the plans agree on all that may differ, and then compare what is left.
	switch {
	case a.Sweep != nil && b.Sweep != nil:
		a.Sweep.Grids = lists.Union(a.Sweep.Grids, b.Sweep.Grids)
		b.Sweep.Grids = a.Sweep.Grids
	case a.Suite != nil && b.Suite != nil:
		a.Suite.Selections = lists.Union(a.Suite.Selections, b.Suite.Selections)
		b.Suite.Selections = a.Suite.Selections
		cases, err := mergeCases(a.Suite.Cases, b.Suite.Cases)
		if err != nil {
			return nil, err
		}
		a.Suite.Cases, b.Suite.Cases = cases, cases
	}
	if a.BuiltUnlike(b.Settings) {
		return nil, errors.New("different releases built their requests, or built them for different servers; record the newer one again with --reuse and the older one's name, so that both are built alike")
	}
	a.Settings.Revision = min(a.Settings.Revision, b.Settings.Revision)
	b.Settings.Revision = a.Settings.Revision
	b.Settings.Price, b.Fingerprint = a.Settings.Price, a.Fingerprint
	a.Settings.ExtraBody, b.Settings.ExtraBody = scrub.WithoutFields(a.Settings.ExtraBody), scrub.WithoutFields(b.Settings.ExtraBody)
	if !reflect.DeepEqual(a, b) {
		return nil, errors.New("they differ in model, settings, catalog or suite; use `tooltape compare` to compare them")
	}
	return json.MarshalIndent(a, "", "  ")
}

// mergeCases returns first's cases, and then those that only second has.
func mergeCases(first, second []suite.Case) ([]suite.Case, error) {
	byID := map[string]suite.Case{}
	for _, c := range first {
		byID[c.ID] = c
	}
	for _, c := range second {
		same, found := byID[c.ID]
		if !found {
			first = append(first, c)
		} else if !reflect.DeepEqual(c, same) {
			return nil, fmt.Errorf("they define case %s differently; keep one of them, and run `tooltape eval` on it with the merged suite", c.ID)
		}
	}
	return first, nil
}
