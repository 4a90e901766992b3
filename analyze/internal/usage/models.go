package usage

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// ModelWarning returns a warning if more than one model answered, or if the
// model that answered is not the requested one. Otherwise it returns "".
func (t Totals) ModelWarning(requested string) string {
	if len(t.Models) > 1 {
		return fmt.Sprintf("The model changed during the run, so these figures mix %s.", t.ModelsText())
	}
	for served := range t.Models {
		if requested != "" && !sameModel(requested, served) {
			return fmt.Sprintf("The model asked for was %s, but %s answered.", requested, served)
		}
	}
	return ""
}

// ModelsText lists the models that answered, the one with the most answers first.
func (t Totals) ModelsText() string {
	names := plain.ByCount(t.Models)
	if len(names) == 1 {
		return names[0]
	}
	const maxShown = 5
	var parts []string
	for _, name := range names[:min(len(names), maxShown)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", name, plain.Count(t.Models[name], "answer")))
	}
	if len(names) > maxShown {
		parts = append(parts, fmt.Sprintf("and %d more", len(names)-maxShown))
	}
	return strings.Join(parts, ", ")
}

var (
	aliasSuffix    = regexp.MustCompile(`([-:]latest|\.gguf)$`)
	snapshotSuffix = regexp.MustCompile(`^[-@](\d{4}-\d\d-\d\d|\d{8}|\d{3,4})$`)
)

// sameModel reports whether two names mean the same model. The served name may
// add a snapshot's date, so openai/gpt-4o and gpt-4o-2024-08-06 are the same.
// Any other suffix means another model, so gpt-4o and gpt-4o-mini are not.
func sameModel(requested, served string) bool {
	suffix, hasPrefix := strings.CutPrefix(baseName(served), baseName(requested))
	return hasPrefix && (suffix == "" || snapshotSuffix.MatchString(suffix))
}

// baseName lowers a model's name, and removes a prefix such as "openai/" and a
// suffix such as "-latest".
func baseName(model string) string {
	return aliasSuffix.ReplaceAllString(strings.ToLower(path.Base(model)), "")
}
