package runner

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/session"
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
