package analyze

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/compare"
	"github.com/tooltape/tooltape/analyze/internal/trafficdiff"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
)

// isPlainTraffic reports whether there are recordings to compare, and nothing to grade them by.
func isPlainTraffic(recordings []*cassettes.Recording, o CompareOptions) bool {
	hasPlan := func(r *cassettes.Recording) bool { return len(r.Manifest.Plan) > 0 }
	return len(recordings) >= 2 && o.Suite == "" && !slices.ContainsFunc(recordings, hasPlan)
}

// needsSuite refuses something that only graded recordings can do.
func needsSuite(consequence string) error {
	err := fmt.Errorf("these recordings are plain traffic, and nothing says which calls are right, so %s", consequence)
	return exitcode.WithHint(err, "add --suite FILE to grade them")
}

func compareTraffic(recordings []*cassettes.Recording, o CompareOptions, prices plan.Prices) (*Comparison, error) {
	base, other := recordings[0], recordings[1]
	switch {
	case o.Gate || o.Strict:
		return nil, needsSuite("there is nothing for --gate to judge")
	case len(o.Metrics) > 0:
		return nil, needsSuite("there is no metric to judge")
	case len(recordings) > 2:
		return nil, needsSuite("they can be compared only two at a time")
	case (base.Manifest.Sealed || other.Manifest.Sealed) && !o.Reveal:
		return nil, exitcode.WithHint(errors.New("comparing plain traffic would show a sealed recording's text"), "add --reveal")
	}
	report, err := trafficdiff.Report(base, other, compare.Labels([]string{base.Name, other.Name}), prices)
	if err != nil {
		return nil, err
	}
	return &Comparison{report: report}, nil
}
