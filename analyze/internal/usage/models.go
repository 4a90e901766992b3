package usage

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// ModelWarning says that the model changed during the run, or is not the one
// asked for. It is empty when all is well.
func (t Totals) ModelWarning(asked string) string {
	if len(t.Models) > 1 {
		return fmt.Sprintf("The model changed during the run, so these figures mix %s.", t.served())
	}
	for served := range t.Models {
		if asked != "" && !sameModel(asked, served) {
			return fmt.Sprintf("The model asked for was %s, but %s answered.", asked, served)
		}
	}
	return ""
}

// served lists the models, the busiest first.
func (t Totals) served() string {
	names := plain.ByCount(t.Models)
	if len(names) == 1 {
		return names[0]
	}
	const most = 5
	var parts []string
	for _, name := range names[:min(len(names), most)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", name, plain.Count(t.Models[name], "answer")))
	}
	if len(names) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(parts, ", ")
}

var (
	alias    = regexp.MustCompile(`([-:]latest|\.gguf)$`)
	snapshot = regexp.MustCompile(`^[-@](\d{4}-\d\d-\d\d|\d{8}|\d{3,4})$`)
)

// sameModel allows for an owner's prefix, and for an alias being answered by
// one of its dated snapshots. A longer name is otherwise another model, as
// gpt-4o-mini is to gpt-4o.
func sameModel(asked, served string) bool {
	bare := func(name string) string { return alias.ReplaceAllString(strings.ToLower(path.Base(name)), "") }
	rest, ok := strings.CutPrefix(bare(served), bare(asked))
	return ok && (rest == "" || snapshot.MatchString(rest))
}
