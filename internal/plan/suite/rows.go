package suite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// A Mode says how the server's tools are offered to the model.
type Mode string

// The modes that a case can run in.
const (
	Eager    Mode = "eager"    // the model sees every tool from the start
	Deferred Mode = "deferred" // the model must find the server's tools with the provider's tool search
)

var modes = []Mode{Eager, Deferred}

// ParseMode returns the mode with this name.
func ParseMode(name string) (Mode, error) {
	mode := Mode(strings.ToLower(strings.TrimSpace(name)))
	if !slices.Contains(modes, mode) {
		return "", fmt.Errorf("unknown mode %q; the modes are eager and deferred", name)
	}
	return mode, nil
}

// MaxReps is the most times that a case can be run in one mode.
const MaxReps = 1000

// maxRows is the most rows that a recording may plan.
const maxRows = 1_000_000

// A Selection describes the rows that one run asked for.
type Selection struct {
	Modes []Mode   `json:"modes"`
	Reps  int      `json:"reps"`
	Cases []string `json:"cases"` // ids, from [Suite.SelectCases]
	// Counts is empty if the suite ran only alone.
	Counts []Count `json:"counts,omitempty"`
}

// A Row is one conversation: one repetition of a case in one mode, at one count.
type Row struct {
	Case  *Case
	Mode  Mode
	Rep   int // from 1
	Count Count
}

const deferredSuffix = "@" + string(Deferred)

// CaseTag returns the value of the row's X-Tooltape-Case header.
func (r Row) CaseTag() string {
	if r.Mode == Deferred {
		return r.Case.ID + deferredSuffix + r.Count.tagSuffix()
	}
	return r.Case.ID + r.Count.tagSuffix()
}

// RepTag returns the value of the row's X-Tooltape-Rep header.
func (r Row) RepTag() string { return strconv.Itoa(r.Rep) }

// ParseCaseTag is the inverse of [Row.CaseTag] for a row without a crowd.
func ParseCaseTag(tag string) (id string, mode Mode) {
	if id, ok := strings.CutSuffix(tag, deferredSuffix); ok {
		return id, Deferred
	}
	return tag, Eager
}

// Rows returns each row that any of the selections asks for. It orders them by
// mode, count, case and rep, so that rows with the same tool list run together. It skips
// case ids that s does not have.
func (s *Suite) Rows(selections ...Selection) []Row {
	var rows []Row
	for _, mode := range modes {
		for _, count := range CountsOf(selections...) {
			reps := repsByCase(mode, count, selections)
			for i := range s.Cases {
				for rep := range reps[s.Cases[i].ID] {
					rows = append(rows, Row{Case: &s.Cases[i], Mode: mode, Rep: rep + 1, Count: count})
				}
			}
		}
	}
	return rows
}

// repsByCase returns, for each case id, the most reps that a selection asks for in
// the mode and at the count.
func repsByCase(mode Mode, count Count, selections []Selection) map[string]int {
	reps := map[string]int{}
	for _, selection := range selections {
		if slices.Contains(selection.Modes, mode) && slices.Contains(CountsOf(selection), count) {
			for _, id := range selection.Cases {
				reps[id] = max(reps[id], min(selection.Reps, MaxReps))
			}
		}
	}
	return reps
}

// CheckSize returns an error if the selections ask for too many rows. Call it
// before [Suite.Rows], which would allocate them all.
func (s *Suite) CheckSize(selections ...Selection) error {
	rows := 0
	for _, mode := range modes {
		for _, count := range CountsOf(selections...) {
			reps := repsByCase(mode, count, selections)
			for _, c := range s.Cases {
				rows += reps[c.ID]
			}
		}
	}
	if rows > maxRows {
		return fmt.Errorf("the suite has %s rows, more than the limit of %s", plain.Number(rows), plain.Number(maxRows))
	}
	return nil
}

// SelectCases returns the ids of the cases whose id or category matches one of
// the patterns, in the suite's order. With no patterns, it selects every case.
// It is an error if a pattern matches no case.
func (s *Suite) SelectCases(patterns []string) ([]string, error) {
	var ids, known []string
	used := map[string]bool{}
	for _, c := range s.Cases {
		chosen := len(patterns) == 0
		for _, pattern := range patterns {
			if glob(pattern, c.ID) || c.Category != "" && glob(pattern, c.Category) {
				chosen = true
				used[pattern] = true
			}
		}
		if chosen {
			ids = append(ids, c.ID)
		}
		known = append(known, c.ID, c.Category)
	}
	for _, pattern := range patterns {
		if !used[pattern] {
			return nil, fmt.Errorf("no case has the id or category %q%s", pattern, didYouMean(pattern, known))
		}
	}
	return ids, nil
}
