package yamlfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// Fields maps each key that a mapping may have to the function that reads its value.
type Fields map[string]func(Value)

// Into returns a field that reads a value and stores the result in target.
func Into[T any](target *T, read func(Value) T) func(Value) {
	return func(v Value) { *target = read(v) }
}

// ReadFields reads a mapping with a fixed set of keys, in the order of the file.
// An unknown key is a problem. A key with a null value counts as missing.
//
// Each of required is a key that must be present, or a choice of keys of which
// at least one must be present, written as "command or url".
func (v Value) ReadFields(fields Fields, required ...string) {
	misspelled := map[string]bool{} // the known keys that an unknown key resembles
	for _, entry := range v.Entries() {
		read, known := fields[entry.Name]
		if known {
			if !entry.IsNull() {
				read(entry)
			}
			continue
		}
		keys := slices.Sorted(maps.Keys(fields))
		if nearest := Nearest(entry.Name, keys); nearest != "" {
			misspelled[nearest] = true
			entry.Fail("unknown key %q in %s; did you mean %q?", entry.Name, v.Name, nearest)
		} else {
			entry.Fail("unknown key %q in %s, whose keys are %s", entry.Name, v.Name, strings.Join(keys, ", "))
		}
	}
	for _, choice := range required {
		keys := strings.Split(choice, " or ")
		// A misspelled key has been reported above, so it is not reported again as missing.
		given := slices.ContainsFunc(keys, func(key string) bool { return v.Has(key) || misspelled[key] })
		if !given && v.IsMapping() {
			v.Fail("%s needs %s", v.Name, plain.List(keys, "or"))
		}
	}
}
