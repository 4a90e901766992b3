package blame

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/inquiry"
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A Report says what an inquiry found.
type Report struct {
	*Inquiry
	records []*record
	// rows counts the fresh rows of all the suspects.
	rows  int
	usage usage.Totals
	// settings are those of the inquiry's cassette, and hold its price.
	settings plan.Settings
	// showsGate is true if the report starts with the result of the gate.
	showsGate bool
}

// Report holds the inquiry on the rows in a recording. The recording is nil if
// nothing is recorded.
func (q *Inquiry) Report(recording *cassettes.Recording, showGate bool) (*Report, error) {
	r := &Report{Inquiry: q, showsGate: showGate}
	steps, err := r.read(recording)
	if err != nil {
		return nil, err
	}
	type tags struct{ caseTag, repTag string }
	byTags := map[tags][]*conversation.Step{}
	for _, step := range steps {
		key := tags{step.Case, step.Rep}
		byTags[key] = append(byTags[key], step)
	}
	r.records, err = q.hold(func(trials []plan.Trial) [][]*conversation.Step {
		return lists.Map(trials, func(t plan.Trial) []*conversation.Step { return byTags[tags{t.Row.CaseTag(), t.RepTag}] })
	})
	for _, rec := range r.records {
		r.rows += rec.Rows
	}
	r.usage = conversation.Usage(steps, plan.OnePrice(r.settings.Price))
	return r, err
}

func (r *Report) read(recording *cassettes.Recording) ([]*conversation.Step, error) {
	if recording == nil {
		return nil, nil
	}
	p, err := plan.Of(recording.Manifest)
	if err != nil || p == nil {
		return nil, err
	}
	r.settings = p.Settings
	log, err := conversation.Read(recording)
	if err != nil {
		return nil, err
	}
	return log.Steps, nil
}

// Write writes the report as "text", "markdown", "html" or "json".
func (r *Report) Write(w io.Writer, format string) error {
	return (&result.Report{Page: r.page, JSON: r.json}).Write(w, format)
}

// Gate returns a failed check wherever compare's gate would, and if a case is
// confirmed, unsettled or cleared by another model. Accepted cases count for neither.
func (r *Report) Gate() error {
	if failures := r.gateFailures(); len(failures) > 0 {
		return exitcode.Check("the gate failed: %s", strings.Join(failures, "; "))
	}
	return nil
}

func (r *Report) gateFailures() []string {
	failures := []string{} // The JSON report must show [] and not null.
	for _, verdict := range []inquiry.Verdict{inquiry.Confirmed, inquiry.Unsettled} {
		if names := r.names(func(rec *record) bool { return rec.Verdict == verdict && !r.isAccepted(rec) }); names != nil {
			failures = append(failures, fmt.Sprintf("the fall of %s is %s", sentenceList(names), verdict))
		}
	}
	cleared := r.names(func(rec *record) bool { return rec.Verdict == inquiry.Cleared && !r.isAccepted(rec) })
	if cleared != nil && r.answeredByAnotherModel() {
		failures = append(failures, fmt.Sprintf("the rows that cleared %s came from another model than the recordings", sentenceList(cleared)))
	}
	return append(failures, r.comparison.GateFailuresWithout(r.accepted)...)
}

// answeredByAnotherModel reports whether the fresh rows and the second recording
// have no answering model in common. Such rows say nothing about the recorded fall.
func (r *Report) answeredByAnotherModel() bool {
	answeredFresh := func(model string) bool { return r.usage.Models[model] > 0 }
	return len(r.usage.Models) > 0 && len(r.other.Models) > 0 && !slices.ContainsFunc(r.other.Models, answeredFresh)
}

// CheckComplete returns a failed check if the recording lacks a row that the
// inquiry wanted, unless that row's case is accepted.
func (r *Report) CheckComplete() error {
	names := r.names(func(rec *record) bool { return rec.CutShort && !r.isAccepted(rec) })
	if names == nil {
		return nil
	}
	err := exitcode.Check("the inquiry into %s is not recorded to its end", sentenceList(names))
	return exitcode.WithHint(err, "to record it, run this command without --offline")
}

func (r *Report) isAccepted(rec *record) bool { return slices.Contains(r.accepted, rec.Case.ID) }

// names returns the names of the suspects that keep accepts, or nil.
func (r *Report) names(keep func(*record) bool) (names []string) {
	for _, rec := range lists.Filter(r.records, keep) {
		names = append(names, rec.Label())
	}
	return names
}

// sentenceList joins one or more names as in "a, b and c". A long list is cut short.
func sentenceList(names []string) string {
	const maxShown = 8
	if len(names) > maxShown {
		return plain.ShortList(names)
	}
	return plain.List(names, "and")
}

func (r *Report) warnings() []string {
	warnings := append([]string{}, r.comparison.Warnings()...)
	unjudged, _ := r.comparison.Unjudged()
	warnings = append(warnings, unjudged...)
	if drifted := lists.Filter(r.records, func(rec *record) bool { return rec.Drifted }); len(drifted) > 0 {
		counts := lists.Map(drifted, func(rec *record) string {
			return fmt.Sprintf("%s (%s recorded, %s fresh)", rec.Label(), ratio(rec.Suspect.Base), ratio(rec.Base))
		})
		warnings = append(warnings, fmt.Sprintf(
			"The model or the provider seems to have changed: %s now fails %s too, which can hide what the edits did. "+
				"Unless that is flakiness, record it again with `tooltape eval --fresh`.",
			r.base.Label, sentenceList(counts)))
	}
	for _, model := range slices.Sorted(maps.Keys(r.usage.Models)) {
		if len(r.other.Models) > 0 && !slices.Contains(r.other.Models, model) {
			warnings = append(warnings, fmt.Sprintf("Fresh rows were answered by %s, and %s by %s.", model, r.other.Label, sentenceList(r.other.Models)))
		}
	}
	if r.answeredByAnotherModel() {
		warnings = append(warnings, "If the model has been replaced, record both sides again with `tooltape eval --fresh`. "+
			"If --upstream was wrong, delete the inquiry's cassette and run blame again.")
	}
	return warnings
}
