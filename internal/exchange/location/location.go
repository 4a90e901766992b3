// Package location says where on disk a recording is, given the name that a user typed.
package location

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// Other suffixes, as in "gpt-4.1", are part of the name.
var extensions = []string{".yaml", ".yml", ".zst", ".har", ".json"}

func hasExtension(name string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

// Resolve returns the path of the named cassette. A folder's ends in a separator.
func Resolve(name string) string {
	if IsFolder(name) || hasExtension(name) {
		return name
	}
	if base := filepath.Base(name); name != "" && (base == "." || base == "..") {
		return name + string(filepath.Separator)
	}
	for _, path := range []string{name + ".yaml", name + ".yaml.zst"} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	// A pipe, as in <(git show ...), is whole as it is. So is a file that is no program.
	if info, err := os.Stat(name); err == nil && !info.IsDir() && info.Mode()&0o111 == 0 {
		return name
	}
	if files, _ := Files(name + "/"); slices.ContainsFunc(files, caseFileName.MatchString) {
		return name + string(filepath.Separator)
	}
	return name + ".yaml"
}

// IsFolder reports whether a resolved path names a folder of cassettes.
func IsFolder(path string) bool { return path != "" && os.IsPathSeparator(path[len(path)-1]) }

// SplitTake splits CASSETTE@N. The number is 0 for a name without one.
func SplitTake(name string) (cassette string, take int) {
	at := strings.LastIndex(name, "@")
	if n, err := strconv.Atoi(name[at+1:]); at > 0 && err == nil && n > 0 {
		return name[:at], n
	}
	return name, 0
}

// Files lists the files that make up the cassette at a resolved path, in order.
func Files(path string) ([]string, error) {
	if !IsFolder(path) {
		_, err := os.Stat(path)
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	var files []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && hasExtension(name) && name[0] != '.' {
			files = append(files, filepath.Join(path, name))
		}
	}
	return files, err
}

var (
	unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)
	caseFileName = regexp.MustCompile(`(-[0-9a-f]{10}|\b_untagged)\.yaml$`)
)

// CaseFile is the name of a case's file in a folder. The hash keeps apart the
// ids that differ only in punctuation, letter case or their first characters.
func CaseFile(id string) string {
	if id == "" {
		return "_untagged.yaml"
	}
	name := unsafeInName.ReplaceAllString(id, "-")
	name = strings.Trim(name[max(0, len(name)-100):], "-")
	if name == "" {
		name = "case"
	}
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s-%x.yaml", name, sum[:5])
}

// Hash identifies the content of the cassette at a resolved path. It is empty
// if there is none, or if it is a pipe, which can be read only once.
func Hash(path string) (string, error) {
	files, err := Files(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(files) == 0 {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	hash := xxh3.New()
	buffer := make([]byte, 256<<10)
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return "", err
		}
		f, err := os.Open(file)
		if err != nil {
			return "", err
		}
		size, err := io.CopyBuffer(hash, struct{ io.Reader }{f}, buffer)
		if err := errors.Join(err, f.Close()); err != nil {
			return "", err
		}
		fmt.Fprint(hash, size)
	}
	return fmt.Sprintf("%x", hash.Sum128().Bytes()), nil
}
