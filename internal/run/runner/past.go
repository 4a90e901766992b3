package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/run/session"
	"github.com/tooltape/tooltape/proxy"
)

// recall reads what earlier runs left, writing nothing, and returns the manifest.
func (r *run) recall(hasModel bool) (cassettes.Manifest, error) {
	m, answered, err := r.peek(false)
	if err != nil {
		return m, err
	}
	if r.void = len(m.Plan) > 0 && !answered && !r.Offline; r.void {
		// A run that was replacing those failures may have been killed.
		if m, answered, err = r.peek(true); err != nil {
			return m, err
		}
	}
	past, err := plan.Of(m)
	switch {
	case err != nil:
		return m, fmt.Errorf("%s: %w", r.Cassette, err)
	case past == nil && len(m.Upstreams) == 0 && !r.Offline:
		return m, nil
	case past == nil || len(m.Upstreams) == 0:
		return m, fmt.Errorf("%s was not recorded by sweep or eval; name another cassette", r.Cassette)
	}
	r.private, r.binding = m.Sealed, answered || r.Offline
	// A run that got nowhere must not bind the next, which may be leaving out
	// the very flag that was refused.
	if r.binding || !hasModel {
		r.past = *past
	}
	return m, nil
}

// peek returns the cassette's manifest, and whether it holds any answer.
func (r *run) peek(replacing bool) (m cassettes.Manifest, answered bool, err error) {
	open := session.Peek
	if r.Offline {
		open = session.Open
	}
	s, err := open(r.Cassette, session.Options{Store: r.Store, Approve: replacing, Notes: io.Discard})
	if err != nil {
		return m, false, err
	}
	if err := s.Close(proxy.Done); err != nil {
		return m, false, err
	}
	for e, err := range s.Recording().Exchanges {
		if err != nil || replyOf(e).turn.Failure() == "" {
			return s.Manifest(), err == nil, err
		}
	}
	return s.Manifest(), false, nil
}

// weighChanges reads the answers that this run may replace, since they tell
// best what new ones will cost. A suite's changes need no approval if all
// those answers still stand, so it then forgets the changes.
func (r *run) weighChanges(ctx context.Context) error {
	if !r.binding || r.Offline || len(r.changes) == 0 && !r.Fresh {
		return nil
	}
	s, err := session.Peek(r.Cassette, session.Options{Store: r.Store, Notes: io.Discard})
	if err != nil {
		return err
	}
	defer s.Close(proxy.Done) // it has nothing to save
	answers := 0
	r.sizes = map[tags][]int{}
	for e, err := range s.Recording().Exchanges {
		if err != nil {
			return err
		}
		if turn := replyOf(e).turn; !e.Superseded && turn.Failure() == "" {
			row := tags{e.Case, e.Rep}
			r.sizes[row], answers = append(r.sizes[row], len(e.Request.Body)), answers+1
			if r.plan.Settings.Model == r.past.Settings.Model {
				r.meter.observe(len(e.Request.Body), turn.Usage)
			}
		}
	}
	if r.plan.Suite == nil || r.Approve || r.Fresh || r.moved || !r.carryOn {
		return nil
	}

	trial := *r
	trial.rows, trial.meter = nil, new(meter)
	for _, row := range r.rows {
		trial.rows = append(trial.rows, new(*row))
	}
	if trial.proxy, err = s.Start(proxy.Options{Sealed: r.private}); err != nil {
		return err
	}
	if err := trial.survey(ctx); err != nil {
		return err
	}
	for _, row := range trial.rows {
		answers -= row.turns
	}
	if answers == 0 {
		r.changes = nil
	}
	return nil
}

// restorePlan takes back the rows that a stalled run added. Otherwise a list
// that is too long for the model, say, would stop every later run as well.
func (r *run) restorePlan(before, now []byte) error {
	if !r.binding || r.void || r.Fresh || r.Approve || bytes.Equal(before, now) {
		return nil
	}
	s, err := r.openSession(io.Discard)
	if err != nil {
		return err
	}
	_, err = s.Start(proxy.Options{Plan: before, Upstreams: []string{r.base.String()}})
	return errors.Join(err, s.Close(proxy.Done))
}
