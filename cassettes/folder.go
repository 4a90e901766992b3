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

// openFolder joins the cassettes in a folder, in the order of their file names.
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

// writeFolder writes one file for each case, and deletes the files of cases that r
// does not have. It skips a file whose content would stay the same, or would differ
// only in its upstreams, so that a change to one test changes one file.
func writeFolder(path string, r *Recording) error {
	if r.Manifest.Sealed {
		return fmt.Errorf("%s: a sealed recording is one file, since a folder's file names would reveal its cases", path)
	}
	cases, err := groupByCase(r)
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
	var changed []stagedFile
	for id, packed := range cases {
		file, m := filepath.Join(path, location.CaseFile(id)), r.Manifest
		if id != "" {
			m.Plan = nil // The plan is saved once, in the file of untagged traffic.
		}
		existing := old[file]
		delete(old, file)
		if existing != nil && digest(existing.Manifest, existing.Exchanges) == digest(m, packed.exchanges) {
			continue
		}
		staged, err := stage(file, m, packed.exchanges)
		if err != nil {
			discard(changed)
			return err
		}
		changed = append(changed, staged)
	}
	if err := publish(changed); err != nil {
		return err
	}
	for file := range old {
		if err := os.Remove(file); err != nil {
			return err
		}
	}
	return nil
}

// A packedCase is one case's exchanges, with their bodies compressed to save memory.
// No file of a folder can be written until the whole recording has been read.
type packedCase []Exchange

func groupByCase(r *Recording) (map[string]packedCase, error) {
	cases := map[string]packedCase{}
	if len(r.Manifest.Plan) > 0 {
		cases[""] = nil // The plan needs this file even if no traffic is untagged.
	}
	for e, err := range r.Exchanges {
		if err != nil {
			return nil, err
		}
		// Encode allocates for the worst case, and Clone keeps only the bytes that it used.
		packed := *e
		packed.Request.Body = bytes.Clone(s2.Encode(nil, e.Request.Body))
		packed.Response.Body = bytes.Clone(s2.Encode(nil, e.Response.Body))
		cases[e.Case] = append(cases[e.Case], packed)
	}
	return cases, nil
}

func (c packedCase) exchanges(yield func(*Exchange, error) bool) {
	for _, e := range c {
		var requestErr, responseErr error
		e.Request.Body, requestErr = s2.Decode(nil, e.Request.Body)
		e.Response.Body, responseErr = s2.Decode(nil, e.Response.Body)
		if !yield(&e, cmp.Or(requestErr, responseErr)) {
			return
		}
	}
}

// digest hashes a cassette as it would be written, leaving out its upstreams.
func digest(m Manifest, exchanges iter.Seq2[*Exchange, error]) xxh3.Uint128 {
	hash := xxh3.New()
	m.Upstreams = nil
	if err := encode(hash, m, exchanges); err != nil {
		fmt.Fprint(hash, err) // A damaged file then differs from any new content.
	}
	return hash.Sum128()
}
