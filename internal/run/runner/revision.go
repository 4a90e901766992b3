package runner

import (
	"errors"
	"slices"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// chooseRevision decides by which rules the job's requests are built. It takes
// those of the answers that the job can use, so that none is paid for again.
func (j *job) chooseRevision(c *cassette) error {
	reused, err := c.session.ReusedManifests()
	if err != nil {
		return err
	}
	// sources holds the settings of each recording whose answers can be used.
	var sources []plan.Settings
	hasUnselected := slices.ContainsFunc(j.rows, func(r *row) bool { return !r.selected })
	replacesAll := j.Fresh && !hasUnselected
	if j.past.binding && !replacesAll {
		sources = append(sources, j.past.plan.Settings)
	}
	for _, manifest := range reused {
		other, err := plan.Of(manifest)
		if err == nil && other != nil && len(settingChanges(other.Settings, j.plan.Settings)) == 0 {
			sources = append(sources, other.Settings)
		}
	}

	j.plan.Settings.Revision = plan.LatestRevision
	if len(sources) > 0 {
		j.plan.Settings.Revision = sources[0].Revision
	}
	if j.plan.Settings.Revision > plan.LatestRevision {
		return errors.New("a later release of tooltape built the recorded requests; upgrade to build them in the same way")
	}
	j.noteOtherRevisions(sources)
	return nil
}

// noteOtherRevisions tells the user where the job's revision makes a difference.
func (j *job) noteOtherRevisions(sources []plan.Settings) {
	if j.Offline {
		return
	}
	if outdated := j.plan.ToolsSentDifferently(plan.LatestRevision); len(outdated) > 0 {
		note(j.Notes, "To keep the recorded answers, the schemas of %s are sent as an earlier release sent them. --fresh records everything again with corrected schemas.", plain.Count(len(outdated), "tool"))
	}
	buildsDifferently := func(s plan.Settings) bool { return len(j.plan.ToolsSentDifferently(s.Revision)) > 0 }
	if slices.ContainsFunc(sources, buildsDifferently) {
		note(j.Notes, "warning: --reuse names a recording whose requests another release built differently, so some of its answers cannot be copied.")
	}
}
