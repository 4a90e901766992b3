package runner

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"slices"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/run/runner/request"
)

// A job is what one sweep or eval command asks for, and how that differs from
// what the cassette holds.
type job struct {
	Options
	past     history
	endpoint endpoint

	// plan is what this run writes to the manifest, and rows are that plan's
	// rows in order.
	plan plan.Plan
	rows []*row
	// rowNoun is what messages call a row: "item" in a sweep, "row" in a suite.
	rowNoun string

	// settingChanges lists how the settings and the upstream differ from the
	// recorded ones. contentChanges does the same for the catalog or the suite.
	settingChanges, contentChanges []string
	// keepsEarlierRows is true if the rows that earlier runs planned stay in the
	// plan. They are dropped if a new setting changes all of their requests.
	keepsEarlierRows bool
}

// newJob returns a job that has its settings and endpoint, but no rows yet.
func newJob(o Options, past history, defaults plan.Settings) (*job, error) {
	// A run that got no answer may have failed because of one of its flags. So
	// if this run names a model, it inherits nothing from that run.
	if !past.binding && cmp.Or(o.Model, defaults.Model) != "" {
		past.plan = plan.Plan{}
	}
	continuing := past.plan.Fingerprint != ""
	if continuing {
		defaults = past.plan.Settings
	}
	settings, err := o.settings(defaults)
	if err != nil {
		return nil, err
	}
	j := &job{Options: o, past: past, plan: plan.Plan{Settings: settings}}
	j.endpoint, err = o.endpoint(request.APIs[settings.API])
	if err != nil {
		return nil, err
	}
	if !o.Offline {
		settings.APIVersion = j.endpoint.apiVersion
		j.plan.Settings.APIVersion = settings.APIVersion
	}
	if continuing {
		j.settingChanges = settingChanges(past.plan.Settings, settings)
		j.keepsEarlierRows = past.binding && len(j.settingChanges) == 0
		if err := j.compareUpstream(); err != nil {
			return nil, err
		}
	}
	return j, j.chooseRevision()
}

// compareUpstream notes whether the upstream differs from the recorded one. A
// run that sends nothing may use the recorded upstream in place of its own.
func (j *job) compareUpstream() error {
	recorded, err := url.Parse(j.past.manifest.Upstreams[0].URL)
	if err != nil {
		return fmt.Errorf("%s: the upstream in the manifest is damaged: %w", j.Cassette, err)
	}
	if j.Offline {
		j.endpoint.base = recorded
	}
	current := j.endpoint.base
	if address(recorded) == address(current) {
		return nil
	}
	j.settingChanges = append(j.settingChanges, change("--upstream", address(recorded), address(current)))

	// Requests are matched by path and not by host, so old answers still count
	// if only the host has changed.
	upstreamGiven := j.Upstream != "" || os.Getenv(j.endpoint.api.BaseVar) != ""
	if recorded.Path != current.Path {
		j.keepsEarlierRows = false
	} else if j.DryRun && !upstreamGiven {
		j.endpoint.base = recorded
	}
	return nil
}

// changes lists every difference from the recorded plan, in words.
func (j *job) changes() []string { return slices.Concat(j.settingChanges, j.contentChanges) }

// private reports whether the recording is sealed and its text kept out of messages.
func (j *job) private() bool {
	return j.past.manifest.Sealed || j.plan.Sweep != nil && j.plan.Sweep.Private
}
