// Package tape holds a recording, ready for matching. The proxy replays from a tape,
// and the store keeps each entry of a tape as a row.
//
// Only keys and tags are in memory. [Codec.Pack] packs headers and bodies quickly,
// into a private temporary file, and [Compact] packs them hard for the store.
package tape

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/parallel"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A Tape is an open recording. Each exchange takes a few hundred bytes of memory.
type Tape struct {
	Name     string
	Manifest cassettes.Manifest
	// Foreign means that another recorder wrote the cassette.
	Foreign bool
	Entries []*Entry
	// Codec packs the entries that a run adds.
	Codec *Codec

	// Unsaved holds the entries that an interrupted run recorded but never wrote
	// to the cassette. The store fills it in when it loads the tape.
	Unsaved map[*Entry]bool
	// Replacements holds the unsaved entries that came from a run with --fresh
	// or --approve, and so are meant to replace the cassette's own.
	Replacements map[*Entry]bool
}

// New returns an empty tape.
func New(name string) *Tape { return &Tape{Name: name, Codec: new(Codec), Unsaved: map[*Entry]bool{}} }

// Load reads a whole recording.
func Load(r *cassettes.Recording) (*Tape, error) {
	t := New(r.Name)
	t.Manifest, t.Foreign = r.Manifest, r.Foreign
	rules, err := match.NewRules(r.Manifest.Ignore, r.Manifest.Mask)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Name, err)
	}
	t.Entries, err = parallel.Collect(parallel.MapSized(r.Exchanges, bodySize, func(e *cassettes.Exchange) (*Entry, error) {
		return t.Codec.Pack(e, keysOf(e.Request, rules)), nil
	}))
	return t, err
}

func bodySize(e *cassettes.Exchange) int { return len(e.Request.Body) + len(e.Response.Body) }

// Open loads the cassette at path.
func Open(path string) (*Tape, error) {
	r, err := cassettes.Open(path)
	if err != nil {
		return nil, err
	}
	return Load(r)
}

// OpenOrNew is like [Open], but returns an empty tape if there is no cassette.
func OpenOrNew(path string) (*Tape, error) {
	t, err := Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return New(path), nil
	}
	return t, err
}

// OpenToRecord is like [OpenOrNew], but refuses a cassette that another recorder wrote,
// and a folder that holds other recordings.
func OpenToRecord(path string) (*Tape, error) {
	t, err := OpenOrNew(path)
	if err != nil {
		return nil, err
	}
	if err := t.CheckFolder(); err != nil {
		return nil, err
	}
	if t.Foreign {
		return nil, fmt.Errorf("%s was written by another recorder, and tooltape will not write to it; convert it with `tooltape export %s NEW.yaml`", path, plain.Quote(path))
	}
	return t, nil
}

// Recording returns the tape as a stream of exchanges.
func (t *Tape) Recording() *cassettes.Recording {
	return &cassettes.Recording{
		Name: t.Name, Manifest: t.Manifest, Foreign: t.Foreign,
		Exchanges: parallel.MapSized(parallel.Values(t.Entries), (*Entry).Weight, (*Entry).Exchange),
	}
}

// Rekey computes every entry's keys again, under the match rules of m.
func (t *Tape) Rekey(m cassettes.Manifest) error {
	rules, err := match.NewRules(m.Ignore, m.Mask)
	if err != nil {
		return err
	}
	_, err = parallel.Collect(parallel.MapSized(parallel.Values(t.Entries), (*Entry).Weight, func(e *Entry) (*Entry, error) {
		request, err := e.Request(nil)
		e.Keys = keysOf(request, rules)
		return e, err
	}))
	return err
}

// SameRules reports whether two manifests have the same match rules, and so
// give every request the same keys.
func SameRules(a, b cassettes.Manifest) bool {
	return slices.Equal(a.Ignore, b.Ignore) && slices.Equal(a.Mask, b.Mask)
}

// DropUnusedUpstreams removes from the manifest the upstreams that no entry came from.
func (t *Tape) DropUnusedUpstreams() {
	used := map[string]bool{}
	for _, e := range t.Entries {
		used[e.Summary.Upstream] = true
	}
	upstreams := slices.Clone(t.Manifest.Upstreams)
	t.Manifest.Upstreams = slices.DeleteFunc(upstreams, func(u cassettes.Upstream) bool { return !used[u.Name] })
}

// PlaceRetries returns the entries with each retry moved to just after the
// failure that it supersedes. Identical requests then keep their order of
// answers: if the first of two failed, its retry is still the first answer.
func PlaceRetries(entries []*Entry) []*Entry {
	retries := map[*Entry][]*Entry{} // first attempts are listed under nil
	for _, e := range entries {
		retries[e.Supersedes] = append(retries[e.Supersedes], e)
	}
	placed := make([]*Entry, 0, len(entries))
	var placeRetriesOf func(failure *Entry)
	placeRetriesOf = func(failure *Entry) {
		for _, e := range retries[failure] {
			placed = append(placed, e)
			placeRetriesOf(e)
		}
	}
	placeRetriesOf(nil)
	return placed
}
