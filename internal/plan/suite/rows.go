package suite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// A Mode is how the server's tools reach the model.
type Mode string

// The modes.
const (
	Eager    Mode = "eager"    // every tool is loaded
	Deferred Mode = "deferred" // the server's tools are behind the provider's tool search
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

// A Selection is the rows that one run asked for.
type Selection struct {
	Modes []Mode   `json:"modes"`
	Reps  int      `json:"reps"`
	Cases []string `json:"cases"` // ids, from [Suite.SelectCases]
}

// A Row is one conversation.
type Row struct {
	Case *Case
	Mode Mode
	Rep  int // from 1
}

const deferredSuffix = "@" + string(Deferred)

// CaseTag returns the row's X-Tooltape-Case.
func (r Row) CaseTag() string {
	if r.Mode == Deferred {
		return r.Case.ID + deferredSuffix
	}
	return r.Case.ID
}

// RepTag returns the row's X-Tooltape-Rep.
func (r Row) RepTag() string { return strconv.Itoa(r.Rep) }

// ParseCaseTag is the inverse of [Row.CaseTag].
func ParseCaseTag(tag string) (id string, mode Mode) {
	if id, ok := strings.CutSuffix(tag, deferredSuffix); ok {
		return id, Deferred
	}
	return tag, Eager
}

// Rows returns the union of the selections by mode, case and rep, so that rows
// with the same tool list are neighbours. It passes over ids that s lacks.
func (s *Suite) Rows(selections ...Selection) []Row {
	var rows []Row
	for _, mode := range modes {
		reps := repsByCase(mode, selections)
		for i := range s.Cases {
			for rep := range reps[s.Cases[i].ID] {
				rows = append(rows, Row{&s.Cases[i], mode, rep + 1})
			}
		}
	}
	return rows
}

func repsByCase(mode Mode, selections []Selection) map[string]int {
	reps := map[string]int{}
	for _, selection := range selections {
		if slices.Contains(selection.Modes, mode) {
			for _, id := range selection.Cases {
				reps[id] = max(reps[id], min(selection.Reps, MaxReps))
			}
		}
	}
	return reps
}

// CheckSize fails if the selections make too many rows, without making them.
func (s *Suite) CheckSize(selections ...Selection) error {
	rows := 0
	for _, mode := range modes {
		reps := repsByCase(mode, selections)
		for _, c := range s.Cases {
			rows += reps[c.ID]
		}
	}
	if rows > maxRows {
		return fmt.Errorf("the suite has %s rows, more than the limit of %s", plain.Number(rows), plain.Number(maxRows))
	}
	return nil
}

// SelectCases returns the ids of the cases that picks name by id, category or glob,
// in the suite's order. No picks choose every case, and a pick that chooses
// nothing is an error.
func (s *Suite) SelectCases(picks []string) ([]string, error) {
	var ids, known []string
	used := map[string]bool{}
	for _, c := range s.Cases {
		chosen := len(picks) == 0
		for _, pick := range picks {
			if glob(pick, c.ID) || c.Category != "" && glob(pick, c.Category) {
				chosen, used[pick] = true, true
			}
		}
		if chosen {
			ids = append(ids, c.ID)
		}
		known = append(known, c.ID, c.Category)
	}
	for _, pick := range picks {
		if !used[pick] {
			return nil, fmt.Errorf("no case has the id or category %q%s", pick, suggest(pick, known))
		}
	}
	return ids, nil
}
