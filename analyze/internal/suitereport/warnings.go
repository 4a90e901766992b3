package suitereport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// warnings returns what a reader must know before trusting the figures.
func (s *summary) warnings() []string {
	warnings := []string{
		s.unrecordedWarning(),
		s.gapsWarning(),
		s.run.Unplaced.Warning(len(s.run.Log.Conversations)),
		s.modelWarning(),
		s.callInTextWarning(),
		s.cutPromptWarning(),
		s.droppedWarning(),
	}
	return append(lists.NonEmpty(warnings...), s.run.Log.UnreadWarnings()...)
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
	return conversation.Usage(s.run.Steps(), plan.Prices{}).ModelWarning(requested)
}

func (s *summary) callInTextWarning() string {
	flagged := lists.Filter(s.run.Rows, func(row *Row) bool { return slices.Contains(row.Flags, callInTextFlag) })
	return plain.CountIfAny(len(flagged), "row",
		"%s had what looks like a call in the text, where no grader sees it. That points at the server's tool-call parser rather than the model.")
}

// cutPromptWarning looks only at the requests whose size says how many tokens they
// have. Those are eval's own, without deferred tools or encrypted reasoning.
func (s *summary) cutPromptWarning() string {
	if s.run.Plan == nil {
		return ""
	}
	var prompts usage.PromptSizes
	for _, row := range s.run.Rows {
		for i, step := range row.Steps {
			if row.Mode == suite.Eager && (i == 0 || step.Dialect == wire.Chat) {
				prompts.Add(step.RequestSize, step.Turn.Usage)
			}
		}
	}
	return prompts.CutWarning()
}

func (s *summary) droppedWarning() string {
	if s.Regrading == nil || len(s.Regrading.Dropped) == 0 {
		return ""
	}
	dropped := s.Regrading.Dropped
	return fmt.Sprintf("The suite lacks %s that the recording has, left out here: %s.", plain.Count(len(dropped), "case"), plain.ShortList(dropped))
}
