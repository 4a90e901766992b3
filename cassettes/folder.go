package cassettes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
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
	cases, err := groupByCase(path, r)
	if err != nil {
		return err
	}
	old, err := openCaseFiles(path)
	if err != nil {
		return err
	}
	changed, err := stageCases(path, r.Manifest, cases, old)
	if err != nil {
		return err
	}
	return location.Publish(path, changed, slices.Sorted(maps.Keys(old)))
}

// WriteCases saves the cases of r in a folder of cassettes, as [Write] does, but does
// not read or change the files of any other case.
func WriteCases(folder string, r *Recording) error {
	folder = filepath.Clean(folder) + string(filepath.Separator)
	cases, err := groupByCase(folder, r)
	if err != nil {
		return err
	}
	var files []string
	for id := range cases {
		file := filepath.Join(folder, location.CaseFile(id))
		if _, err := os.Lstat(file); err == nil {
			files = append(files, file)
		}
	}
	old, err := openOwnFiles(folder, files)
	if err != nil {
		return err
	}
	changed, err := stageCases(folder, r.Manifest, cases, old)
	if err != nil {
		return err
	}
	return location.Publish(folder, changed, nil)
}

// stageCases stages the cases whose files change, and returns those files. It deletes
// from old the file of every case that it is given.
func stageCases(path string, manifest Manifest, cases map[string]packedCase, old map[string]*Recording) (changed []string, err error) {
	for id, packed := range cases {
		file, m := filepath.Join(path, location.CaseFile(id)), manifest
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
			return nil, err
		}
		changed = append(changed, file)
	}
	slices.Sort(changed)
	return changed, nil
}

// openCaseFiles opens the files of a folder that is about to be saved, by path. It
// refuses the folder if any file is not one that such a save would write.
func openCaseFiles(path string) (map[string]*Recording, error) {
	files, err := location.Files(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return openOwnFiles(path, files)
}

func openOwnFiles(path string, files []string) (opened map[string]*Recording, err error) {
	opened = map[string]*Recording{}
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

func groupByCase(path string, r *Recording) (map[string]packedCase, error) {
	if r.Manifest.Sealed {
		return nil, fmt.Errorf("%s: a sealed recording is one file, since a folder's file names would reveal its cases", path)
	}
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
