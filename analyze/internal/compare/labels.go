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
	extension = regexp.MustCompile(`(?i)(\.(ya?ml|json|har))?(\.zst)?(@\d+)?$`)
	// pipe matches what a shell makes of <(command), which says nothing of its content.
	pipe = regexp.MustCompile(`^(-|/dev/stdin|/dev/fd/\d+|/proc/[^/]+/fd/\d+)$`)
)

// labels returns a short label for each name, all different. A label is the
// file's name and, only where that is not enough, the folders that tell it apart.
func labels(names []string) []string {
	paths := make([][]string, len(names)) // each from its file upwards
	for i, name := range names {
		if name = filepath.ToSlash(name); name == "" || pipe.MatchString(name) {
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

	sameFile := !slices.ContainsFunc(paths, func(p []string) bool { return p[0] != paths[0][0] })
	labels := make([]string, len(names))
	for i, path := range paths {
		parts := tellApart(path, paths)
		if sameFile && len(parts) > 1 {
			parts = parts[1:]
		}
		slices.Reverse(parts)
		labels[i] = strings.Join(parts, "/")
	}
	trimPrefix(labels)

	taken := map[string]bool{}
	for i, label := range labels {
		for n := 2; taken[labels[i]]; n++ {
			labels[i] = fmt.Sprintf("%s (%d)", label, n)
		}
		taken[labels[i]] = true
	}
	return labels
}

// tellApart returns the file's name and each folder that rules out another path.
func tellApart(path []string, paths [][]string) []string {
	var parts []string
	rivals := slices.Clone(paths)
	for depth, part := range path {
		before := len(rivals)
		rivals = slices.DeleteFunc(rivals, func(p []string) bool { return depth >= len(p) || p[depth] != part })
		if depth == 0 || len(rivals) < before {
			parts = append(parts, part)
		}
	}
	return parts
}

// trimPrefix drops the words that all labels start with, as long as each goes
// on with a letter: routing-main and routing-pr, but not run-1 and run-2.
func trimPrefix(labels []string) {
	for {
		end := strings.IndexAny(labels[0], "-_.") + 1
		if end == 0 || !slices.ContainsFunc(labels, func(l string) bool { return l != labels[0] }) {
			return
		}
		prefix := labels[0][:end]
		for _, label := range labels {
			if rest, ok := strings.CutPrefix(label, prefix); !ok || strings.IndexFunc(rest, unicode.IsLetter) != 0 {
				return
			}
		}
		for i := range labels {
			labels[i] = labels[i][end:]
		}
	}
}
