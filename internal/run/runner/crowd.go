package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/mcp"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// others returns the sources of the crowd. Those of the flags replace the suite's.
func (eo EvalOptions) others() []suite.Other {
	if len(eo.Others) > 0 {
		return eo.Others
	}
	return eo.Suite.Others
}

// crowd returns the foreign tools for a suite. It takes the recorded ones under
// --offline, and if no source is named.
func (j *job) crowd(ctx context.Context, eo EvalOptions, own *suite.Suite, recorded suite.Crowd) (suite.Crowd, error) {
	seed := recorded.Seed
	if eo.Seed != nil {
		seed = *eo.Seed
	}
	sources := lists.Map(eo.others(), suite.Other.ID)
	if len(sources) > 0 && !j.Offline {
		tools, err := mcp.ListCrowd(ctx, own, eo.others(), func(message string) { note(j.Notes, "%s", message) })
		if ctx.Err() != nil {
			err = errInterrupted
		}
		return suite.NewCrowd(sources, tools, seed), err
	}

	for _, other := range eo.others() {
		if !slices.Contains(recorded.Sources, other.ID()) {
			return recorded, exitcode.Check("%s was not recorded with %s in its crowd. To record it, run this command without --offline.", j.Cassette, describeOther(other))
		}
	}
	if !recorded.IsEmpty() {
		return recorded.Drawn(seed), nil
	}
	if len(eo.Counts) > 0 || eo.Seed != nil {
		return recorded, errors.New("--counts and --seed need other servers' tools; add --with FILE, --with-mcp COMMAND or --with builtin")
	}
	return recorded, nil
}

// describeOther names a source without the arguments or the URL, which may hold a secret.
func describeOther(other suite.Other) string {
	switch {
	case other.File != "":
		return other.File
	case other.URL != "":
		return "the server at that URL"
	}
	return "that `" + other.Command[0] + "` command"
}

// usualCounts returns the counts to use if --counts is not given: all those at
// which earlier runs covered the usual rows. So adding a count to a few cases, or
// with fewer reps, does not add it to the rest.
func usualCounts(eo EvalOptions, past *plan.Suite, usual suite.Selection) []suite.Count {
	covering := lists.Filter(past.Selections, func(earlier suite.Selection) bool {
		lacksMode := slices.ContainsFunc(usual.Modes, func(mode suite.Mode) bool { return !slices.Contains(earlier.Modes, mode) })
		return !lacksMode && earlier.Reps >= usual.Reps && len(earlier.Cases) >= len(usual.Cases)
	})
	switch {
	case suite.HasCrowd(covering...):
		return suite.CountsOf(covering...)
	case len(eo.others()) == 0:
		return nil
	case suite.HasCrowd(past.Selections...):
		return suite.CountsOf(past.Selections...)
	}
	return []suite.Count{suite.Alone, suite.Everyone}
}

// checkCounts returns an error if the suite and its crowd cannot make up one of the counts.
func checkCounts(s *suite.Suite, counts []suite.Count) error {
	least, most := s.Size(suite.Alone), s.Size(suite.Everyone)
	for _, count := range counts {
		switch size := s.Size(count); {
		case size < least:
			return fmt.Errorf("--counts: %d is too few, since a count includes the suite's own %s", size, plain.Count(least, "tool"))
		case size > most:
			return fmt.Errorf("--counts: %d is too many, since the suite and the crowd have %s; lower it, or add --with builtin", size, plain.Count(most, "tool"))
		}
	}
	return nil
}

// fitCounts adapts selections to the tools that there are. A count that leaves no
// room for a foreign tool is the control, and one that has room for all of them is
// [suite.Everyone]. So no list is paid for under two names, or reported with a wrong size.
func fitCounts(s *suite.Suite, selections []suite.Selection) []suite.Selection {
	fit := func(count suite.Count) suite.Count {
		switch size := s.Size(count); {
		case size <= s.Size(suite.Alone):
			return suite.Alone
		case size >= s.Size(suite.Everyone):
			return suite.Everyone
		}
		return count
	}
	return lists.Map(selections, func(selection suite.Selection) suite.Selection {
		selection.Counts = lists.SortedSet(lists.Map(selection.Counts, fit))
		return selection
	})
}
