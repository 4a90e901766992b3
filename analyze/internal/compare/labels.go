package compare

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// extension matches a file's extensions. Its fourth group is a take, as in "run.yaml@2".
	extension = regexp.MustCompile(`(?i)(\.(ya?ml|json|har))?(\.zst)?(@\d+)?$`)
	// pipeName matches stdin and the paths that a shell creates for <(command).
	// Such names would mean nothing to a reader.
	pipeName = regexp.MustCompile(`^(-|/dev/stdin|/dev/fd/\d+|/proc/[^/]+/fd/\d+)$`)
)

// Labels returns a short, unique label for each path. A label is the file's name
// without its extension. Folders are added only where that is ambiguous:
// "a/run.yaml", "b/run.yaml" and "other.har" become "a/run", "b/run" and "other".
func Labels(names []string) []string {
	paths := make([][]string, len(names)) // each path is reversed: the file, its folder, and so on
	for i, name := range names {
		if name == "" || pipeName.MatchString(filepath.ToSlash(name)) {
			name = "base"
			if i > 0 {
				name = "other"
			}
		}
		paths[i] = strings.Split(strings.Trim(filepath.ToSlash(filepath.Clean(name)), "/"), "/")
		slices.Reverse(paths[i])
		if bare := extension.ReplaceAllString(paths[i][0], "$4"); bare != "" {
			paths[i][0] = bare
		}
	}

	// If all the files have the same name, the folders alone are enough.
	sameFile := !slices.ContainsFunc(paths, func(p []string) bool { return p[0] != paths[0][0] })
	labels := make([]string, len(names))
	for i, path := range paths {
		parts := distinguishingParts(path, paths)
		if sameFile && len(parts) > 1 {
			parts = parts[1:]
		}
		slices.Reverse(parts)
		labels[i] = strings.Join(parts, "/")
	}
	trimCommonPrefix(labels)

	// Number the labels that are still the same.
	taken := map[string]bool{}
	for i, label := range labels {
		for n := 2; taken[labels[i]]; n++ {
			labels[i] = fmt.Sprintf("%s (%d)", label, n)
		}
		taken[labels[i]] = true
	}
	return labels
}

// distinguishingParts returns the file's name, followed by each folder that
// distinguishes path from at least one more of the other paths.
func distinguishingParts(path []string, paths [][]string) []string {
	var parts []string
	similar := slices.Clone(paths)
	for depth, part := range path {
		before := len(similar)
		similar = slices.DeleteFunc(similar, func(p []string) bool { return depth >= len(p) || p[depth] != part })
		if depth == 0 || len(similar) < before {
			parts = append(parts, part)
		}
	}
	return parts
}

// trimCommonPrefix removes leading words that all labels share, provided that each
// label then starts with a letter. So "routing-main" and "routing-pr" become
// "main" and "pr", but "run-1" and "run-2" do not change.
func trimCommonPrefix(labels []string) {
	for {
		end := strings.IndexAny(labels[0], "-_.") + 1
		allSame := !slices.ContainsFunc(labels, func(l string) bool { return l != labels[0] })
		if end == 0 || allSame {
			return
		}
		prefix := labels[0][:end]
		for _, label := range labels {
			rest, hasPrefix := strings.CutPrefix(label, prefix)
			if !hasPrefix || strings.IndexFunc(rest, unicode.IsLetter) != 0 {
				return
			}
		}
		for i := range labels {
			labels[i] = labels[i][end:]
		}
	}
}
