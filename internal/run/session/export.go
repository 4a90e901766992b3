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

// Export merges recordings, with what killed runs left unsaved, into one
// cassette. Of the options it uses Store and Notes.
func Export(sources []string, destination string, redact []string, o Options) (err error) {
	patterns, err := scrub.Patterns(redact)
	if err != nil {
		return err
	}
	notes := &Session{options: o}
	// The store comes in only where it has something to keep or to mark as saved.
	var take *store.Take
	destination = location.Resolve(destination)
	_, number := location.SplitTake(destination)
	if _, err := os.Stat(destination); err == nil || number > 0 || slices.ContainsFunc(sources, func(name string) bool { return location.Resolve(name) == destination }) {
		if take, err = notes.store().Begin(destination, store.Extend); err != nil {
			return err
		}
		defer take.Close()
	}
	if take != nil && len(sources) == 1 && len(redact) == 0 && location.Resolve(sources[0]) == destination && len(take.Tape().Entries) > 0 {
		take.Tape().DropIdleUpstreams()
		return save(take, take.Tape(), destination, o)
	}
	var parts []*cassettes.Recording
	for _, name := range sources {
		snapshot, err := notes.store().Peek(name, store.Extend)
		if err != nil {
			return err
		}
		t := snapshot.Tape()
		if len(t.Entries) == 0 {
			if _, err := cassettes.Open(name); err != nil {
				return err
			}
		}
		t.DropIdleUpstreams()
		parts = append(parts, t.Recording())
	}
	merged, err := merge(parts, patterns)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(parts, func(r *cassettes.Recording) bool {
		return len(r.Manifest.Ignore)+len(r.Manifest.Mask) < len(merged.Manifest.Ignore)+len(merged.Manifest.Mask)
	}) {
		notes.Warn(fmt.Sprintf("the sources have different match rules; all of them now apply to every exchange: %q", slices.Concat(merged.Manifest.Ignore, merged.Manifest.Mask)))
	}
	t, err := tape.Load(merged)
	if err != nil {
		return err
	}
	if t.Manifest.Sealed && location.IsFolder(destination) {
		return errors.New("a sealed recording is one file, since a folder's file names would give its cases away")
	}
	return save(take, t, destination, o)
}

func save(take *store.Take, t *tape.Tape, destination string, o Options) error {
	kept := ""
	if take == nil {
		if err := cassettes.Write(destination, t.Recording()); err != nil {
			return exitcode.Unfinished("%s cannot be written: %w", destination, err)
		}
	} else if err := take.Save(t); err != nil {
		return err
	} else if previous := take.Previous(); previous != "" && t != take.Tape() {
		kept = "; its old content is kept as " + previous
	}
	fmt.Fprintln(o.Notes, plain.Text(fmt.Sprintf("tooltape: wrote %s to %s%s", plain.Count(len(t.Entries), "exchange"), destination, kept)))
	return nil
}
