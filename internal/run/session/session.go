// Package session connects a cassette, the store and a proxy for one run of
// record, replay, sweep or eval. It also merges recordings for export.
package session

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exchange/seal"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/proxy"
	"github.com/tooltape/tooltape/store"
)

// Options say what a run may do with its cassette.
type Options struct {
	// Store is the store's path, or empty for the default.
	Store string
	// Record is false for a run that writes nothing and makes no connection.
	Record bool
	// Fresh asks the provider again for answers that the cassette already has.
	Fresh bool
	// Approve accepts a changed plan, and keeps only the exchanges that it uses.
	Approve bool
	// Reuse names other recordings to copy answers from.
	Reuse []string
	// Revisit also copies answers from the cassette's earlier takes.
	Revisit bool
	// Notes receives warnings, and notes on what was removed or left unsaved.
	Notes io.Writer
}

// Check refuses options that contradict each other.
func (o Options) Check() error {
	if o.Fresh && len(o.Reuse) > 0 {
		return errors.New("--fresh asks for new answers and --reuse copies old ones; leave one of them out")
	}
	return nil
}

func (o Options) intent() store.Intent {
	switch {
	case o.Fresh:
		return store.Fresh
	case o.Approve:
		return store.Approve
	}
	return store.Extend
}

// A Session is one run. Call Start if there is work to do, and always Close.
type Session struct {
	options   Options
	source    proxy.Source
	take      *store.Take // nil unless recording
	proxy     *proxy.Proxy
	replacing bool // the run may drop exchanges from the cassette
	quiet     bool // the user is not told what was dropped
	revisited int  // how many earlier takes the run copies answers from
	summary   proxy.Summary
	notes     sync.Mutex // guards options.Notes
}

func (s *Session) store() store.Store { return store.Store{Path: s.options.Store, Warn: s.Warn} }

// Open loads a cassette. If the run records, Open also locks the cassette, includes
// what a killed run left in the store, and treats a missing cassette as empty.
func Open(cassette string, o Options) (*Session, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	s := &Session{options: o}
	var err error
	if o.Record {
		err = s.begin(cassette)
		s.source = s.take
	} else {
		s.source, err = s.store().Load(cassette)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// begin locks and loads the cassette that the session will write.
func (s *Session) begin(cassette string) (err error) {
	if s.take, err = s.store().Begin(cassette, s.options.intent()); err != nil {
		return err
	}
	if err := s.take.Tape().CheckFolder(); err != nil {
		return errors.Join(err, s.take.Close())
	}
	return nil
}

// Peek loads what a recording run would start from, but writes nothing.
func Peek(cassette string, o Options) (*Session, error) {
	o.Record = false
	snapshot, err := store.Store{Path: o.Store}.Peek(cassette, o.intent())
	if err != nil {
		return nil, err
	}
	if err := snapshot.Tape().CheckFolder(); err != nil {
		return nil, err
	}
	return &Session{options: o, source: snapshot}, nil
}

// Warn prints a warning. It is safe for concurrent use.
func (s *Session) Warn(message string) {
	s.notes.Lock()
	defer s.notes.Unlock()
	fmt.Fprintln(s.options.Notes, "tooltape:", plain.Text(message))
}

// Manifest returns the manifest as recorded so far.
func (s *Session) Manifest() cassettes.Manifest { return s.source.Tape().Manifest }

// Start returns the run's proxy. It sets Record, Fresh and Reuse in o from the
// session's options.
func (s *Session) Start(o proxy.Options) (_ *proxy.Proxy, err error) {
	o.Record, o.Fresh = s.options.Record, s.options.Fresh
	o.Prune = o.Prune || s.options.Approve
	reused, err := s.loadReused()
	if err != nil {
		return nil, err
	}
	o.Reuse = append(o.Reuse, reused...)
	if o.Record && o.Sealed {
		if name := s.source.Tape().Name; location.IsFolder(name) {
			return nil, fmt.Errorf("%s: a private catalog is recorded to one sealed file, not a folder; drop the final slash", name)
		}
		if err := seal.Ensure(s.options.Notes); err != nil {
			return nil, err
		}
	}
	s.replacing = o.Fresh || o.Prune
	named := o.Reuse
	if s.options.Revisit {
		takes, err := s.earlierTakes(o)
		if err != nil {
			return nil, err
		}
		o.Reuse, s.revisited = append(o.Reuse, takes...), len(takes)
	}
	if s.proxy, err = proxy.New(s.source, o); err != nil {
		return nil, err
	}
	for _, other := range named {
		s.warnIfFromElsewhere(other.Tape())
	}
	return s.proxy, nil
}

// HideRemovals keeps Close from saying what the run dropped.
func (s *Session) HideRemovals() { s.quiet = true }

// Close saves the cassette if the run changed it, and unlocks it.
func (s *Session) Close(outcome proxy.Outcome) (err error) {
	if s.proxy != nil {
		s.summary, err = s.proxy.Close(outcome)
	}
	if s.take == nil {
		return err
	}
	if err == nil && s.replacing && !s.quiet {
		err = s.endReplacingRun(outcome)
	}
	return errors.Join(err, s.take.Close())
}

// endReplacingRun tells the user what a run that may drop exchanges did to the
// cassette. It also sets a failed --fresh run aside, so the next one starts over.
func (s *Session) endReplacingRun(outcome proxy.Outcome) error {
	name := s.source.Tape().Name
	switch {
	case s.summary.Saved && s.summary.Removed > 0 && s.take.Previous() != "":
		s.Warn(fmt.Sprintf("removed %s from %s; the old content is kept as %s", plain.Count(s.summary.Removed, "exchange"), name, s.take.Previous()))
	case outcome == proxy.Done: // nothing was removed
	case outcome == proxy.Failed && s.options.Fresh:
		kept, err := s.take.SetAside()
		if kept != "" {
			kept = "; what it recorded is kept as " + kept
		}
		s.Warn(fmt.Sprintf("the run failed, so %s is unchanged%s", name, kept))
		return err
	default:
		s.Warn(fmt.Sprintf("the run did not finish, so %s is unchanged; run the same command to resume", name))
	}
	return nil
}

// Summary says what the run did. Call it after Close.
func (s *Session) Summary() proxy.Summary { return s.summary }

// Recording returns the recording. After Close, it includes what the run added.
func (s *Session) Recording() *cassettes.Recording {
	if s.summary.Recording != nil {
		return s.summary.Recording
	}
	return s.source.Tape().Recording()
}
