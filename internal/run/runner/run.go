// Package runner plays a sweep or a suite through the proxy.
//
// It keeps no results of its own. A run works out its rows, surveys what the
// recording already answers, and sends the rest; grading is left to the
// analyzer. So resuming, widening, a dry run and an offline replay are one
// mechanism.
//
// [Sweep] and [Eval] return the recording whenever there is something to
// report, even beside an error.
package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/run/session"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/proxy"
)

// A run is one use of sweep or eval.
type run struct {
	Options
	// past is the plan that this run continues, and empty if there is none.
	// It is binding, so that a change needs approval, once it has an answer.
	past    plan.Plan
	binding bool
	// void means that the cassette holds only failures. This run replaces them,
	// however far it gets.
	void bool
	// changes name what differs from the past, and carryOn tells whether the
	// rows planned then are still worth having.
	changes []string
	carryOn bool
	// moved means that the upstream is not the recorded one.
	moved bool

	plan     plan.Plan
	rows     []*row // in plan order
	unit     string // what a row is called
	maxTurns int
	private  bool

	api         request.API
	base        *url.URL
	key, keyVar string
	proxy       *proxy.Proxy
	meter       *meter

	// sizes has the lengths of the requests that the cassette answers, by row.
	// It is filled only if some of them may have to be made again.
	sizes     map[tags][]int
	revisited int // earlier takes that lend answers

	surveyed bool
	stalled  bool // stopped before the provider gave any answer
	settled  bool // every row was tried, and those in error would fail again
}

// begin checks the flags and reads what the cassette says of earlier runs.
// defaults stand in for the settings that neither gives.
func begin(o Options, defaults plan.Settings) (*run, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	r := &run{Options: o, maxTurns: 1}
	manifest, err := r.recall(cmp.Or(o.Model, defaults.Model) != "")
	if err != nil {
		return nil, err
	}
	if r.past.Fingerprint != "" {
		defaults = r.past.Settings
	}
	if r.plan.Settings, err = o.settings(defaults); err != nil {
		return nil, err
	}
	r.api = request.APIs[r.plan.Settings.API]
	r.meter = &meter{price: r.plan.Settings.Price, budget: o.Budget}
	if r.base, err = o.upstream(r.api); err != nil && !o.Offline {
		return nil, err
	}
	if o.live() {
		r.key, r.keyVar = o.key(r.api)
	}
	if r.past.Fingerprint == "" {
		return r, nil
	}
	r.changes = settingChanges(r.past.Settings, r.plan.Settings)
	r.carryOn = len(r.changes) == 0 && r.binding
	recorded, err := url.Parse(manifest.Upstreams[0].URL)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: the upstream in the manifest is damaged: %w", o.Cassette, err)
	case o.Offline:
		r.base = recorded
	case address(recorded) != address(r.base):
		r.changes = append(r.changes, change("--upstream", address(recorded), address(r.base)))
		samePath := recorded.Path == r.base.Path // the host is no part of a request
		r.moved, r.carryOn = true, r.carryOn && samePath
		if o.DryRun && samePath && o.Upstream == "" && os.Getenv(r.api.BaseVar) == "" {
			r.base = recorded
		}
	}
	return r, nil
}

func (r *run) chosen() []*row {
	return slices.DeleteFunc(slices.Clone(r.rows), func(row *row) bool { return !row.chosen })
}

// execute plays the rows, once the plan is complete.
func (r *run) execute(ctx context.Context) (*cassettes.Recording, error) {
	if err := r.weighChanges(ctx); err != nil {
		return nil, err
	}
	if len(r.changes) > 0 && !r.Approve && !r.Fresh && r.binding && !r.Offline {
		stop := fmt.Sprintf("%s was recorded differently:%sAdd --approve to go on as a new take that pays only for changed requests,\nor name another cassette.", r.Cassette, list(r.changes))
		if !r.DryRun {
			return nil, errors.New(stop)
		}
		fmt.Fprintln(r.Notes, plain.Text(stop))
	}
	planned, err := json.MarshalIndent(r.plan, "", "  ")
	if err != nil {
		return nil, err
	}
	notes := &struct{ io.Writer }{r.Notes}
	s, err := r.openSession(notes)
	if err != nil {
		return nil, err
	}
	before := s.Manifest().Plan
	err = r.play(ctx, s, planned)
	outcome := proxy.Done
	if r.void {
		notes.Writer = io.Discard // nobody will miss what is replaced
	} else if err != nil && !r.settled {
		outcome = proxy.Interrupted
	}
	if closing := s.Close(outcome); closing != nil {
		return nil, errors.Join(closing, err)
	}
	r.noteCopies(s.Summary().Reused)
	if r.stalled {
		return nil, errors.Join(err, r.restorePlan(before, planned))
	}
	if r.DryRun || err != nil && (!r.surveyed || r.Offline && len(r.changes) > 0) {
		return nil, err
	}
	recording := *s.Recording()
	if r.Offline {
		recording.Manifest.Plan = planned // to grade by today's expectations and price
	}
	return &recording, err
}

func (r *run) noteCopies(n int) {
	from := slices.Clone(r.Reuse)
	if r.revisited > 0 {
		from = append(from, "earlier takes of "+r.Cassette)
	}
	if n > 0 {
		note(r.Notes, "Copied %s from %s.", plain.Count(n, "answer"), strings.Join(from, " or "))
	}
}

func (r *run) openSession(notes io.Writer) (*session.Session, error) {
	open := session.Open
	if r.DryRun {
		open = session.Peek
	}
	return open(r.Cassette, session.Options{
		Store: r.Store, Record: r.live(), Reuse: r.Reuse, Notes: notes,
		Fresh: r.Fresh, Approve: !r.Fresh && (r.Approve || r.void), Revisit: r.Approve && !r.Fresh,
	})
}

func (r *run) play(ctx context.Context, s *session.Session, planned []byte) (err error) {
	o := proxy.Options{Plan: planned, Sealed: r.private}
	if !r.Offline {
		o.Upstreams = []string{r.base.String()}
	}
	places := make(map[tags]int, len(r.rows))
	for i, row := range r.rows {
		places[row.tags] = i - len(r.rows) // so that strangers come last
	}
	o.Order = func(caseTag, rep string) int { return places[tags{caseTag, rep}] }
	if r.proxy, err = s.Start(o); err != nil {
		return err
	}
	r.revisited = s.Revisited()
	if err := r.survey(ctx); err != nil {
		return err
	}
	r.surveyed = true
	switch {
	case r.DryRun:
		r.dryRun()
		return nil
	case r.Offline:
		return r.checkReplay()
	}
	return r.record(ctx)
}
