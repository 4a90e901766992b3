package runner

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/run/session"
	"github.com/tooltape/tooltape/proxy"
)

// A cassette keeps a run's recording open from the first step to the last, so
// that the run loads it once. It is opened a second time only to create the
// recording, to replace it, or to restore its plan.
type cassette struct {
	options Options
	session *session.Session // nil when closed
	access  access           // how the session was opened
	// notes passes on the session's messages, and lets restorePlan silence them.
	notes struct{ io.Writer }
}

// An access says what a session may do with the recording. The zero value only
// reads it. The fields mean the same as those of [session.Options].
type access struct{ record, fresh, approve, revisit bool }

// open loads the recording, unless it is already open with the same access.
func (c *cassette) open(a access) error {
	if c.session != nil && c.access == a {
		return nil
	}
	if err := c.close(proxy.Done); err != nil {
		return err
	}
	load := session.Peek
	if a.record || c.options.Offline {
		load = session.Open
	}
	c.access, c.notes.Writer = a, c.options.Notes
	var err error
	c.session, err = load(c.options.Cassette, session.Options{
		Store: c.options.Store, Reuse: c.options.Reuse, Notes: &c.notes,
		Record: a.record, Fresh: a.fresh, Approve: a.approve, Revisit: a.revisit,
	})
	return err
}

// close ends the session, if there is one.
func (c *cassette) close(outcome proxy.Outcome) error {
	s := c.session
	if s == nil {
		return nil
	}
	c.session = nil
	return s.Close(outcome)
}

// A history is what earlier runs left in a cassette.
type history struct {
	manifest cassettes.Manifest
	// plan is the zero Plan if there was no earlier run.
	plan plan.Plan
	// binding is true if this run must follow the recorded plan, or ask for
	// approval to change it. A plan becomes binding with its first answer.
	binding bool
	// onlyFailures is true if no request in the cassette got an answer. This
	// run then replaces the cassette's content, however far it gets.
	onlyFailures bool
	// reused holds the manifests of the recordings that --reuse names.
	reused []cassettes.Manifest
}

// readHistory opens the cassette and reads what earlier runs left in it.
func (c *cassette) readHistory() (history, error) {
	o := c.options
	// A run that adds to a cassette takes the lock at once, and keeps this
	// session to the end. A new cassette is not locked yet, so that a mistake
	// in the flags leaves no files behind.
	_, statErr := os.Stat(location.Resolve(o.Cassette))
	adding := o.live() && !o.Fresh && !o.Approve && statErr == nil
	answered, err := c.hasAnswer(access{record: adding})
	if err != nil {
		return history{}, err
	}
	onlyFailures := len(c.session.Manifest().Plan) > 0 && !answered && !o.Offline
	if onlyFailures {
		// An earlier run may have been killed while it was replacing those
		// failures. Its plan and answers are in the store.
		answered, err = c.hasAnswer(access{approve: true})
		if err != nil {
			return history{}, err
		}
	}

	reused, err := c.session.ReusedManifests()
	if err != nil {
		return history{}, err
	}
	manifest := c.session.Manifest()
	recorded, err := plan.Of(manifest)
	hasUpstream := len(manifest.Upstreams) > 0
	switch {
	case err != nil:
		return history{}, fmt.Errorf("%s: %w", o.Cassette, err)
	case recorded != nil && recorded.Blame != nil:
		return history{}, fmt.Errorf("%s holds an inquiry by blame; name another cassette", o.Cassette)
	case recorded == nil && !hasUpstream && !o.Offline:
		return history{reused: reused}, nil
	case recorded == nil || !hasUpstream:
		return history{}, fmt.Errorf("%s was not recorded by sweep or eval; name another cassette", o.Cassette)
	}
	return history{manifest: manifest, plan: *recorded, binding: answered || o.Offline, onlyFailures: onlyFailures, reused: reused}, nil
}

// hasAnswer opens the cassette and reports whether any request in it got an answer.
func (c *cassette) hasAnswer(a access) (bool, error) {
	if err := c.open(a); err != nil {
		return false, err
	}
	for e, err := range c.session.Recording().Exchanges {
		if err != nil || replyOf(e).Answered() {
			return err == nil, err
		}
	}
	return false, nil
}

// startProxy returns the proxy through which the job's requests pass.
func (c *cassette) startProxy(j *job, planJSON []byte) (*proxy.Proxy, error) {
	approved := j.Approve && !j.Fresh
	dropsFailures := j.past.onlyFailures && !j.Fresh
	err := c.open(access{record: j.live(), fresh: j.Fresh, approve: approved || dropsFailures, revisit: approved})
	if err != nil {
		return nil, err
	}
	return c.session.Start(proxy.Options{
		Upstreams: []string{j.endpoint.base.String()},
		Plan:      planJSON,
		Sealed:    j.private(),
		Order:     saveOrder(j.rows),
		Transport: j.transport,
	})
}

// saveOrder ranks exchanges by the position of their rows, so that the cassette
// does not depend on which answer arrived first. Ranks are negative, which puts
// an exchange that belongs to no row (rank 0) at the end.
func saveOrder(rows []*row) func(caseTag, rep string) int {
	ranks := make(map[tags]int, len(rows))
	for i, r := range rows {
		ranks[r.tags] = i - len(rows)
	}
	return func(caseTag, rep string) int { return ranks[tags{caseTag, rep}] }
}

// save closes the cassette after a live run. Under --fresh or --approve, the
// new recording replaces the old one only if trying again would add nothing.
func (c *cassette) save(past history, end ending) error {
	if past.onlyFailures {
		c.session.HideRemovals() // the user need not hear that failures were removed
	}
	if past.onlyFailures || end == allAnswered || end == restRefused {
		return c.close(proxy.Done)
	}
	return c.close(proxy.Interrupted)
}

// restorePlan puts the earlier plan back after a run that added rows but got no
// answer. If the new rows stayed in the plan, a tool list that is too long for
// the model, for example, would stop every later run too.
func (c *cassette) restorePlan(j *job) error {
	replacing := c.access.fresh || c.access.approve
	if !j.past.binding || replacing {
		return nil
	}
	if err := c.open(c.access); err != nil {
		return err
	}
	c.notes.Writer = io.Discard // the run has already printed the session's warnings
	_, err := c.session.Start(proxy.Options{Plan: j.past.manifest.Plan, Upstreams: []string{j.endpoint.base.String()}})
	return errors.Join(err, c.close(proxy.Done))
}
