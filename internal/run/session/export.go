package session

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/store"
)

// Export merges recordings into one cassette, including the exchanges that killed
// runs left unsaved. It uses only Store and Notes from the options.
func Export(sources []string, destination string, redact []string, o Options) (err error) {
	patterns, err := scrub.Patterns(redact)
	if err != nil {
		return err
	}
	s := &Session{options: o}
	destination = location.Resolve(destination)
	isDestination := func(name string) bool { return location.Resolve(name) == destination }
	// A plain copy to a new file needs no store. The store is needed to keep the
	// content of a file that exists, or to mark unsaved exchanges as saved. It
	// also refuses an earlier take as the destination.
	_, statErr := os.Stat(destination)
	_, takeNumber := location.SplitTake(destination)
	if statErr == nil || takeNumber > 0 || slices.ContainsFunc(sources, isDestination) {
		if err := s.begin(destination); err != nil {
			return err
		}
		defer s.take.Close()
	}
	// "export run run" only saves what a killed run left in the store.
	inPlace := len(sources) == 1 && len(redact) == 0 && isDestination(sources[0])
	if inPlace && len(s.take.Tape().Entries) > 0 {
		s.take.Tape().DropUnusedUpstreams()
		return s.write(s.take.Tape(), destination)
	}

	parts, err := s.loadSources(sources)
	if err != nil {
		return err
	}
	merged, notes, err := merge(parts, patterns)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(parts, func(r *cassettes.Recording) bool { return len(matchRules(r)) < len(matchRules(merged)) }) {
		s.Warn(fmt.Sprintf("the sources have different match rules; all of them now apply to every exchange: %q", matchRules(merged)))
	}
	for _, note := range notes {
		s.Warn(note)
	}
	t, err := tape.Load(merged)
	if err != nil {
		return err
	}
	if t.Manifest.Sealed && location.IsFolder(destination) {
		return errors.New("a sealed recording must be one file, because the file names in a folder would reveal its cases")
	}
	return s.write(t, destination)
}

func matchRules(r *cassettes.Recording) []string {
	return slices.Concat(r.Manifest.Ignore, r.Manifest.Mask)
}

// loadSources loads the named recordings with their unsaved exchanges.
func (s *Session) loadSources(names []string) (parts []*cassettes.Recording, err error) {
	for _, name := range names {
		snapshot, err := s.store().Peek(name, store.Extend)
		if err == nil && len(snapshot.Tape().Entries) == 0 {
			_, err = cassettes.Open(name) // Peek treats a missing cassette as empty, but here it is a mistake
		}
		if err != nil {
			return nil, err
		}
		snapshot.Tape().DropUnusedUpstreams()
		parts = append(parts, snapshot.Tape().Recording())
	}
	return parts, nil
}

// write saves t as the destination, through the store if the session has a take.
func (s *Session) write(t *tape.Tape, destination string) error {
	message := fmt.Sprintf("wrote %s to %s", plain.Count(len(t.Entries), "exchange"), destination)
	if s.take == nil {
		if err := cassettes.Write(destination, t.Recording()); err != nil {
			return exitcode.Unfinished("%s cannot be written: %w", destination, err)
		}
	} else if err := s.take.Save(t); err != nil {
		return err
	} else if previous := s.take.Previous(); previous != "" && t != s.take.Tape() {
		message += "; its old content is kept as " + previous
	}
	s.Warn(message)
	return nil
}
