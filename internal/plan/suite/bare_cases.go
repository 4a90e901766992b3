package suite

import (
	"fmt"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// IsCaseList reports whether a file holds only a list of cases, with no suite around it.
func IsCaseList(root *yaml.Node) bool {
	isCase := func(item *yaml.Node) bool { return yamlfile.Get(item, "prompt", "expect") != nil }
	return root.Kind == yaml.SequenceNode && slices.ContainsFunc(root.Content, isCase)
}

// caseListError shows the suite that would make a list of cases usable.
func caseListError(path string) error {
	return fmt.Errorf(`%s is a list of cases, not a suite. Save these lines in a file beside it, and give that file instead:

  server:
    command: node dist/server.js  # yours; not needed to grade a recording
  cases: %q`, path, filepath.Base(path))
}
