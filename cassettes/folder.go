package cassettes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/s2"
	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/internal/exchange/location"
)

func openFolder(path string) (*Recording, error) {
	files, err := location.Files(path)
	if err != nil || len(files) == 0 {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	parts := make([]*Recording, len(files))
	for i, file := range files {
		if parts[i], err = openFile(file); err != nil {
			return nil, err
		}
	}
	folder := Join(parts...)
	folder.Name = path
	return folder, nil
}

// writeFolder leaves alone each file whose content would stay the same, even if
// an upstream has moved, so that a change to one test touches one file.
func writeFolder(path string, r *Recording) error {
	if r.Manifest.Sealed {
		return fmt.Errorf("%s: a sealed recording is one file, since a folder's file names would give its cases away", path)
	}
	cases, err := gather(r)
	if err != nil {
		return err
	}
	files, err := location.Files(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	old := map[string]*Recording{}
	for _, file := range files {
		if old[file], err = openFile(file); err != nil {
			return err
		}
		if old[file].Foreign {
			return fmt.Errorf("%s was not written by tooltape; choose a folder of its own for the recording", file)
		}
	}
	var drafts []draft
	for id, c := range cases {
		file, m := filepath.Join(path, location.CaseFile(id)), r.Manifest
		if id != "" {
			m.Plan = nil
		}
		was := old[file]
		delete(old, file)
		if was != nil && digest(was.Manifest, was.Exchanges) == digest(m, c.exchanges) {
			continue
		}
		d, err := stage(file, m, c.exchanges)
		if err != nil {
			discard(drafts)
			return err
		}
		drafts = append(drafts, d)
	}
	if err := publish(drafts); err != nil {
		return err
	}
	for file := range old {
		if err := os.Remove(file); err != nil {
			return err
		}
	}
	return nil
}

// A heldCase is one case's exchanges with their bodies compressed, since a
// folder cannot be written until all of the recording has been sorted.
type heldCase []Exchange

func gather(r *Recording) (map[string]heldCase, error) {
	cases := map[string]heldCase{}
	if len(r.Manifest.Plan) > 0 {
		cases[""] = nil
	}
	for e, err := range r.Exchanges {
		if err != nil {
			return nil, err
		}
		held := *e
		held.Request.Body = bytes.Clone(s2.Encode(nil, e.Request.Body))
		held.Response.Body = bytes.Clone(s2.Encode(nil, e.Response.Body))
		cases[e.Case] = append(cases[e.Case], held)
	}
	return cases, nil
}

func (c heldCase) exchanges(yield func(*Exchange, error) bool) {
	for _, e := range c {
		var requestErr, responseErr error
		e.Request.Body, requestErr = s2.Decode(nil, e.Request.Body)
		e.Response.Body, responseErr = s2.Decode(nil, e.Response.Body)
		if !yield(&e, cmp.Or(requestErr, responseErr)) {
			return
		}
	}
}

// digest hashes a cassette as it would be written, but for its upstreams.
func digest(m Manifest, exchanges iter.Seq2[*Exchange, error]) xxh3.Uint128 {
	hash := xxh3.New()
	m.Upstreams = nil
	if err := encode(hash, m, exchanges); err != nil {
		fmt.Fprint(hash, err)
	}
	return hash.Sum128()
}
