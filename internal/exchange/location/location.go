// Package location finds a cassette's files on disk from the name that a user typed,
// and puts new files in their place so that a kill cannot leave half a save.
package location

import (
	"cmp"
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

// extensions are the file extensions that a cassette can have. Any other suffix,
// such as the ".1" of "gpt-4.1", is part of the name.
var extensions = []string{".yaml", ".yml", ".zst", ".har", ".json"}

func hasExtension(name string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

// Resolve returns the path of the named cassette. For a name without an extension
// it tries NAME.yaml, NAME.yaml.zst, NAME and NAME/, and returns NAME.yaml if none
// of them exists. The path of a folder always ends in a separator.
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
	// A pipe, as in <(git show ...), or an ordinary file is used under its own name.
	// An executable is not: "agent" may be the program that agent.yaml will record.
	if info, err := os.Stat(name); err == nil && !info.IsDir() && info.Mode()&0o111 == 0 {
		return name
	}
	if files, _ := Files(name + "/"); slices.ContainsFunc(files, IsCaseFile) {
		return name + string(filepath.Separator)
	}
	return name + ".yaml"
}

// IsFolder reports whether a resolved path names a folder of cassettes.
func IsFolder(path string) bool { return path != "" && os.IsPathSeparator(path[len(path)-1]) }

// SplitTake splits CASSETTE@N into the cassette and the number of the take. If the
// name has no number, the take is 0.
func SplitTake(name string) (cassette string, take int) {
	at := strings.LastIndex(name, "@")
	take, err := strconv.Atoi(name[at+1:])
	if at <= 0 || err != nil || take <= 0 {
		return name, 0
	}
	return name[:at], take
}

// Files lists the files that make up the cassette at a resolved path, in order.
// If a save of a folder was killed half way, Files finishes it first.
func Files(path string) ([]string, error) {
	if !IsFolder(path) {
		_, err := os.Stat(path)
		return []string{path}, err
	}
	if err := finishSave(path); err != nil {
		return nil, err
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

// CaseFile returns the name of the file that holds a case in a folder. The name is
// the last 100 characters of the id, made safe, and a hash of the whole id. The hash
// separates ids that would otherwise share a file, such as "a/b", "a:b" and "A/B".
func CaseFile(id string) string {
	if id == "" {
		return "_untagged.yaml"
	}
	name := unsafeInName.ReplaceAllString(id, "-")
	name = strings.Trim(name[max(0, len(name)-100):], "-")
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s-%x.yaml", cmp.Or(name, "case"), sum[:5])
}

// Hash returns a hash of the content of the cassette at a resolved path. It returns
// "" if there is no such cassette, or if it is a pipe, which can be read only once.
func Hash(path string) (string, error) {
	files, err := Files(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil || len(files) == 0 {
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
		// Hiding the file's WriteTo method makes CopyBuffer use our larger buffer.
		size, err := io.CopyBuffer(hash, struct{ io.Reader }{f}, buffer)
		if err := errors.Join(err, f.Close()); err != nil {
			return "", err
		}
		fmt.Fprint(hash, size) // The size marks where one file ends and the next begins.
	}
	return fmt.Sprintf("%x", hash.Sum128().Bytes()), nil
}
