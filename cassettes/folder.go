package cassettes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"path/filepath"
	"slices"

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
	old, err := openCaseFiles(path)
	if err != nil {
		return err
	}
	var changed []string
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
		if err := stage(file, m, packed.exchanges); err != nil {
			location.Discard(changed...)
			return err
		}
		changed = append(changed, file)
	}
	slices.Sort(changed)
	return location.Publish(path, changed, slices.Sorted(maps.Keys(old)))
}

// openCaseFiles opens the files of a folder that is about to be saved, by path. It
// refuses the folder if any file is not one that such a save would write.
func openCaseFiles(path string) (map[string]*Recording, error) {
	files, err := location.Files(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	opened := map[string]*Recording{}
	var strays []string
	for _, file := range files {
		if !location.IsCaseFile(file) {
			strays = append(strays, file)
			continue
		}
		if opened[file], err = openFile(file); err != nil {
			return nil, err
		}
		if !isNamedAfterItsCase(opened[file]) {
			strays = append(strays, file)
		}
	}
	return opened, location.RefuseStrays(path, strays)
}

// isNamedAfterItsCase tells a case's file from one whose name only looks like it,
// such as run-2026010112.yaml.
func isNamedAfterItsCase(r *Recording) bool {
	id := "" // A file with no exchanges holds the plan.
	for e, err := range r.Exchanges {
		if err != nil {
			return false
		}
		id = e.Case
		break
	}
	return !r.Foreign && filepath.Base(r.Name) == location.CaseFile(id)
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
