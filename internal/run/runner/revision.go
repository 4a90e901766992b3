package runner

import (
	"errors"
	"slices"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// chooseRevision decides by which rules the job's requests are built. It takes
// those of the answers that the job can use, so that none is paid for again.
func (j *job) chooseRevision() error {
	reused := j.reusedSettings()
	switch {
	case j.past.binding && !j.Fresh:
		j.buildLike(j.past.plan.Settings)
	case len(reused) > 0:
		j.buildLike(reused[0])
	default:
		j.buildLike(plan.Settings{Revision: plan.LatestRevision, CacheMarks: true})
	}
	if j.plan.Settings.Revision > plan.LatestRevision {
		return errors.New("a later release of tooltape built the recorded requests; upgrade to build them in the same way")
	}
	return nil
}

// reusedSettings returns the settings of the recordings from which --reuse can
// copy answers.
func (j *job) reusedSettings() (settings []plan.Settings) {
	for _, manifest := range j.past.reused {
		other, err := plan.Of(manifest)
		if err == nil && other != nil && len(settingChanges(other.Settings, j.plan.Settings)) == 0 {
			settings = append(settings, other.Settings)
		}
	}
	return settings
}

// buildLike makes the job build its requests as they were built for other.
func (j *job) buildLike(other plan.Settings) {
	s := &j.plan.Settings
	s.Revision, s.CacheMarks = other.Revision, other.CacheMarks
	if j.Offline {
		return
	}
	// Marks can be added for free if every request changes anyway.
	allChange := len(settingChanges(other, *s)) > 0 && s.Revision >= plan.Revision2
	// Other servers that speak OpenAI's APIs may refuse the marks.
	takesMarks := s.API != "anthropic" && providers.OpenAI.Serves(j.endpoint.base)
	s.CacheMarks = takesMarks && (other.CacheMarks || allChange)
}

// keepRevisionForOtherRows is called if the plan has rows that this run leaves
// alone. They must still find their answers, so even --fresh keeps the revision.
func (j *job) keepRevisionForOtherRows() {
	if j.past.binding {
		j.buildLike(j.past.plan.Settings)
	}
}

// noteRevision tells the user where the job's revision makes a difference.
func (j *job) noteRevision() {
	if j.Offline {
		return
	}
	if outdated := j.plan.ToolsSentDifferently(plan.LatestRevision); len(outdated) > 0 {
		note(j.Notes, "To keep the recorded answers, the schemas of %s are sent as an earlier release sent them. --fresh records everything again with corrected schemas.",
			plain.Count(len(outdated), "tool"))
	}
	if slices.ContainsFunc(j.reusedSettings(), j.plan.BuiltUnlike) {
		note(j.Notes, "warning: --reuse names a recording whose requests were built differently, by another release or for another server, so some of its answers cannot be copied.")
	}
}
