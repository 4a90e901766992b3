package graders

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/theory/jsonpath"

	"github.com/tooltape/tooltape/internal/plan/suite"
)

// word finds what may be a ref when the suite does not give their form. A
// missing ref then goes unnoticed, but an invented one does not.
var word = regexp.MustCompile(`[\pL\pN_]([^\s"'<>()\[\]{},\x60]*[\pL\pN_])?`)

// refs holds when each call of the tool passes only refs that results handed
// out, and at least one if any has been. A call cannot know the results of its
// own turn.
func (g *Set) refs(r *suite.CompiledRefs, t Trace) string {
	var handed []string
	known := map[string]bool{}
	read := 0 // the calls whose results the model has seen
	for _, c := range g.callsOf(r.Tool, t) {
		for ; t.Calls[read].Turn < c.Turn; read++ {
			for _, ref := range cmp.Or(g.ref, word).FindAllString(t.Calls[read].Result, -1) {
				if known[ref] = true; g.ref != nil {
					handed = append(handed, ref)
				}
			}
		}
		passed := refsIn(c.Arguments, r.Argument)
		if len(passed) == 0 && len(handed) > 0 {
			return fmt.Sprintf("missing ref: %s passed none, though given %s", excerpt(c.Name), quote(handed[len(handed)-1]))
		}
		for _, ref := range passed {
			if known[ref] {
				continue
			}
			if i := slices.IndexFunc(handed, func(original string) bool { return altered(original, ref) }); i >= 0 {
				return fmt.Sprintf("altered ref: %s passed %s for %s", excerpt(c.Name), quote(ref), quote(handed[i]))
			}
			return fmt.Sprintf("invented ref: %s passed %s, which no earlier result gave", excerpt(c.Name), quote(ref))
		}
	}
	return ""
}

// refsIn returns the values at a path, with a list as its items.
func refsIn(arguments string, path *jsonpath.Path) []string {
	var document any
	_ = json.Unmarshal([]byte(arguments), &document) // broken arguments pass no ref
	var refs []string
	for _, node := range path.Select(document) {
		items, ok := node.([]any)
		if !ok {
			items = []any{node}
		}
		for _, item := range items {
			text, ok := item.(string)
			if !ok && item != nil {
				data, _ := json.Marshal(item)
				text = string(data)
			}
			if text != "" {
				refs = append(refs, text)
			}
		}
	}
	slices.Sort(refs) // a wildcard visits an object in any order
	return refs
}

// altered reports whether ref is the original cut short, wrapped in other text
// or with up to two characters changed.
func altered(original, ref string) bool {
	original, ref = strings.ToLower(original), strings.ToLower(ref)
	if strings.Contains(ref, original) || len(ref) >= 4 && strings.Contains(original, ref) {
		return true
	}
	if len(ref) != len(original) {
		return false
	}
	changed := 0
	for i := range len(ref) {
		if ref[i] != original[i] {
			changed++
		}
	}
	return changed <= 2
}
