package location

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tooltape/tooltape/internal/exitcode"
)

// A save has two stages. First each new file is written whole under its [Staged]
// name. Then [Publish] renames the files. In a folder that takes many steps, so it
// begins by listing them in this file, and whoever finds the list finishes them.
const saveList = ".unfinished-save"

// AfterStep is called after each step of a save. Tests use it to kill the process there.
var AfterStep = func() {}

// Staged returns where the new content of a file waits for [Publish]. The name is
// always the same, so each save replaces what a killed one left.
func Staged(file string) string {
	file = target(file)
	return filepath.Join(filepath.Dir(file), "."+filepath.Base(file)+".tmp")
}

// target returns the file that a link points to, or else the file itself.
func target(file string) string {
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return resolved
	}
	return file
}

// Discard deletes the staged content of files, after a failure.
func Discard(files ...string) {
	for _, file := range files {
		_ = os.Remove(Staged(file)) // The caller reports the original error instead.
	}
}

// Publish replaces the staged files of the cassette at a resolved path with their
// new content, and deletes the removed ones. If the process is killed meanwhile,
// [Files] later finds all of the changes or none.
func Publish(path string, staged, removed []string) error {
	AfterStep()
	if !IsFolder(path) {
		return publishFile(path)
	}
	if len(staged)+len(removed) == 0 {
		return nil
	}
	changes, err := writeSaveList(path, staged, removed)
	if err != nil {
		Discard(staged...)
		return err
	}
	return apply(path, changes)
}

func publishFile(file string) error {
	if err := os.Rename(Staged(file), target(file)); err != nil {
		Discard(file)
		return fmt.Errorf("replacing the file: %w", err)
	}
	syncFolder(filepath.Dir(target(file)))
	AfterStep()
	return nil
}

// syncFolder makes renames survive a power cut. Windows cannot do it, and each
// rename is atomic anyway, so a failure is ignored.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}

// A change is one step of a folder's save. Old and New are hashes of the file's
// content, and are empty where there is no file.
type change struct {
	Name string `json:"name"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

func writeSaveList(folder string, staged, removed []string) ([]change, error) {
	var changes []change
	for _, file := range staged {
		before, beforeErr := Hash(file)
		after, afterErr := Hash(Staged(file))
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, err
		}
		changes = append(changes, change{Name: filepath.Base(file), Old: before, New: after})
	}
	for _, file := range removed {
		before, err := Hash(file)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change{Name: filepath.Base(file), Old: before})
	}
	list := filepath.Join(folder, saveList)
	f, err := os.Create(Staged(list))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(json.NewEncoder(f).Encode(changes), f.Sync(), f.Close()); err != nil {
		Discard(list)
		return nil, err
	}
	return changes, publishFile(list)
}

// apply makes the changes, and then deletes their list. Another process may have
// found the list and be making them too, so a missing file is no error.
func apply(folder string, changes []change) error {
	for _, c := range changes {
		file := filepath.Join(folder, c.Name)
		var err error
		if c.New == "" {
			err = os.Remove(file)
		} else {
			err = os.Rename(Staged(file), target(file))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		AfterStep()
	}
	syncFolder(folder)
	return os.RemoveAll(filepath.Join(folder, saveList))
}

// finishSave makes the changes that a killed save left on its list, if there is one.
func finishSave(folder string) error {
	list := filepath.Join(folder, saveList)
	text, err := os.ReadFile(list)
	if err != nil {
		return nil // There is no list, or the caller will fail to read the folder too.
	}
	var changes []change
	if err := json.Unmarshal(text, &changes); err != nil {
		return fmt.Errorf("%s is damaged (%w); delete it, and restore the folder from version control", list, err)
	}
	if err := apply(folder, remaining(folder, changes)); err != nil {
		return exitcode.Unfinished("an interrupted save of %s cannot be finished: %w", folder, err)
	}
	return nil
}

// remaining returns the changes that are still to be made. It returns none if
// someone has changed one of the files since, as by a git checkout. The folder
// is then as they want it, and the store still has what was recorded.
func remaining(folder string, changes []change) (left []change) {
	for _, c := range changes {
		if filepath.Base(c.Name) != c.Name || !IsCaseFile(c.Name) {
			return nil
		}
		// Another process may rename the file now, so look at its old place first.
		// A file that cannot be read has no hash, and so counts as changed.
		file := filepath.Join(folder, c.Name)
		staged, _ := Hash(Staged(file))
		current, _ := Hash(file)
		isReady := c.New == "" || staged == c.New
		switch {
		case current == c.New:
		case current == c.Old && isReady:
			left = append(left, c)
		default:
			return nil
		}
	}
	return left
}
