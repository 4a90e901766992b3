package suitereport

import (
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// warnings returns what a reader must know before trusting the figures.
func (s *summary) warnings() []string {
	warnings := []string{
		s.unrecordedWarning(),
		s.gapsWarning(),
		s.run.Unplaced.Warning(len(s.run.Log.Conversations)),
		s.modelWarning(),
		s.droppedWarning(),
	}
	return lists.NonEmpty(warnings...)
}

func (s *summary) unrecordedWarning() string {
	if len(s.Unrecorded) == 0 {
		return ""
	}
	return fmt.Sprintf("%s: %s. `tooltape eval` without --cases records every case.", s.unrecordedText(), plain.ShortList(s.Unrecorded))
}

// unrecordedText returns, for example, "2 of the suite's 9 cases are not recorded".
func (s *summary) unrecordedText() string {
	verb := "are"
	if len(s.Unrecorded) == 1 {
		verb = "is"
	}
	return fmt.Sprintf("%s of the suite's %s %s not recorded", plain.Number(len(s.Unrecorded)), plain.Count(len(s.run.Suite.Cases), "case"), verb)
}

func (s *summary) gapsWarning() string {
	gaps := Gaps(s.run.Rows)
	warning := fmt.Sprintf("There is %s. Such rows are left out of every rate.", gaps)
	switch {
	case gaps == "":
		return ""
	case s.Outcomes[Stale] > 0:
		return warning + " `tooltape eval --approve` records them, and pays only for what changed."
	case s.run.Plan != nil:
		return warning + " `tooltape eval` records them, unless --cases, --modes or --reps leaves them out."
	}
	return warning
}

func (s *summary) modelWarning() string {
	models := s.run.models()
	if len(models) > 1 {
		return fmt.Sprintf("The graded conversations ask for different models, so these figures mix %s.", plain.ShortList(models))
	}
	requested := strings.Join(models, "") // There is one model, or none.
	return conversation.Usage(s.run.Steps(), nil).ModelWarning(requested)
}

func (s *summary) droppedWarning() string {
	if s.Regrading == nil || len(s.Regrading.Dropped) == 0 {
		return ""
	}
	dropped := s.Regrading.Dropped
	return fmt.Sprintf("The suite lacks %s that the recording has, left out here: %s.", plain.Count(len(dropped), "case"), plain.ShortList(dropped))
}
