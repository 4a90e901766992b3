package session

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/fault"
	"github.com/tooltape/tooltape/internal/paths"
	"github.com/tooltape/tooltape/internal/plain"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/scrub"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/store"
)

// Export merges recordings, with what killed runs left unsaved, into one
// cassette. Of the options it uses Store and Notes.
func Export(sources []string, destination string, redact []string, o Options) (err error) {
	patterns, err := scrub.Patterns(redact)
	if err != nil {
		return err
	}
	// The store comes in only where it has something to keep or to mark as saved.
	var take *store.Take
	destination = paths.Resolve(destination)
	_, number := paths.SplitTake(destination)
	if _, err := os.Stat(destination); err == nil || number > 0 || slices.ContainsFunc(sources, func(name string) bool { return paths.Resolve(name) == destination }) {
		if take, err = store.Begin(destination, o.Store, store.Extend); err != nil {
			return err
		}
		defer take.Close()
	}
	if take != nil && len(sources) == 1 && len(redact) == 0 && paths.Resolve(sources[0]) == destination && len(take.Tape().Entries) > 0 {
		take.Tape().DropIdleUpstreams()
		return save(take, take.Tape(), destination, o)
	}
	var parts []*cassettes.Recording
	for _, name := range sources {
		t, err := store.Reader{Store: o.Store, Resume: true}.Tape(name)
		if err != nil {
			return err
		}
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
	t, err := tape.Load(merged)
	if err != nil {
		return err
	}
	if t.Manifest.Sealed && paths.IsFolder(destination) {
		return errors.New("a sealed recording is one file, since a folder's file names would give its cases away")
	}
	return save(take, t, destination, o)
}

func save(take *store.Take, t *tape.Tape, destination string, o Options) error {
	kept := ""
	if take == nil {
		if err := cassettes.Write(destination, t.Recording()); err != nil {
			return fault.Unfinished("%s cannot be written: %w", destination, err)
		}
	} else if err := take.Save(t); err != nil {
		return err
	} else if previous := take.Previous(); previous != "" && t != take.Tape() {
		kept = "; its old content is kept as " + previous
	}
	fmt.Fprintln(o.Notes, plain.Text(fmt.Sprintf("tooltape: wrote %s to %s%s", plain.Count(len(t.Entries), "exchange"), destination, kept)))
	return nil
}

// merge joins recordings. An exchange that an earlier one already has, as two
// branches of one cassette do, is not repeated.
func merge(parts []*cassettes.Recording, redact []*regexp.Regexp) (*cassettes.Recording, error) {
	merged := cassettes.Join(parts...)
	var err error
	for _, part := range parts[1:] {
		if merged.Manifest.Plan, err = plan.Merge(merged.Manifest, part.Manifest); err != nil {
			return nil, fmt.Errorf("%s cannot be merged with %s: %w", part.Name, parts[0].Name, err)
		}
	}
	merged.Manifest.Redacted = merged.Manifest.Redacted || len(redact) > 0
	s := scrub.New(&url.URL{}, nil, redact)
	merged.Exchanges = func(yield func(*cassettes.Exchange, error) bool) {
		have := map[xxh3.Uint128]int{}
		for _, part := range parts {
			here := map[xxh3.Uint128]int{}
			for e, err := range part.Exchanges {
				if err != nil {
					yield(nil, err)
					return
				}
				id := fingerprint(e)
				if here[id]++; here[id] <= have[id] {
					continue
				}
				have[id]++
				e.Request.URL, e.Case = s.Text(e.Request.URL), s.Text(e.Case)
				e.Request.Header, e.Request.Body = s.RequestHeader(e.Request.Header), s.Body(e.Request.Body)
				e.Response.Header, e.Response.Body = s.ResponseHeader(e.Response.Header), s.Body(e.Response.Body)
				if !yield(e, nil) {
					return
				}
			}
		}
	}
	return merged, nil
}

func fingerprint(e *cassettes.Exchange) xxh3.Uint128 {
	return xxh3.HashString128(fmt.Sprintf("%q %q %q %q %q %d %v %v", e.Upstream, e.Case, e.Rep, e.Request.Method, e.Request.URL,
		e.Response.Status, xxh3.Hash128(e.Request.Body), xxh3.Hash128(e.Response.Body)))
}
