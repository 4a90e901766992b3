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

// refs checks that the model passes on the refs (ids) that earlier results gave
// it. Each call of the tool must pass only such refs, and must pass at least one
// if any has been given. A row that never calls the tool is not counted.
type refs struct {
	*suite.CompiledRefs
	// pattern finds the refs in a result. If it is nil, any word may be a ref.
	// An invented ref is then still noticed, but a missing or altered one is
	// not named as such.
	pattern *regexp.Regexp
}

var anyWord = regexp.MustCompile(`[\pL\pN_]([^\s"'<>()\[\]{},\x60]*[\pL\pN_])?`)

func (g refs) grade(r *row) (reason string, applies bool) {
	if g.CompiledRefs == nil {
		return "", false
	}
	calls := r.callsOf(g.Tool)
	var given []string        // the refs in the results so far, in order
	seen := map[string]bool{} // every text in those results that could be a ref
	// A ref from the history may be passed, but need not be: the prompt may be about something else.
	for _, result := range r.EarlierResults {
		for _, ref := range cmp.Or(g.pattern, anyWord).FindAllString(result, -1) {
			seen[ref] = true
		}
	}
	unread := r.Calls
	for _, call := range calls {
		// The model has seen only the results of earlier turns.
		for ; unread[0].Turn < call.Turn; unread = unread[1:] {
			for _, ref := range cmp.Or(g.pattern, anyWord).FindAllString(unread[0].Result, -1) {
				seen[ref] = true
				if g.pattern != nil {
					given = append(given, ref)
				}
			}
		}
		passed := refsIn(call.Arguments, g.Argument)
		if len(passed) == 0 && len(given) > 0 {
			return fmt.Sprintf("missing ref: %s passed none, though given %s", excerpt(call.Name), quote(given[len(given)-1])), true
		}
		for _, ref := range passed {
			if !seen[ref] {
				return explainUnknownRef(call.Name, ref, given), true
			}
		}
	}
	return "", len(calls) > 0
}

// explainUnknownRef says whether the model altered a ref that it was given, or
// invented one.
func explainUnknownRef(tool, ref string, given []string) string {
	for _, original := range given {
		if isAltered(original, ref) {
			return fmt.Sprintf("altered ref: %s passed %s for %s", excerpt(tool), quote(ref), quote(original))
		}
	}
	return fmt.Sprintf("invented ref: %s passed %s, which no earlier result gave", excerpt(tool), quote(ref))
}

// refsIn returns the values that a path selects in a call's arguments, sorted.
// If it selects a list, each item of the list is a ref.
func refsIn(arguments string, path *jsonpath.Path) []string {
	var document any
	_ = json.Unmarshal([]byte(arguments), &document) // Invalid JSON has no refs.
	var found []string
	for _, node := range path.Select(document) {
		items, isList := node.([]any)
		if !isList {
			items = []any{node}
		}
		for _, item := range items {
			text, isString := item.(string)
			if !isString && item != nil {
				encoded, _ := json.Marshal(item)
				text = string(encoded)
			}
			if text != "" {
				found = append(found, text)
			}
		}
	}
	slices.Sort(found) // A wildcard visits an object's members in random order.
	return found
}

// isAltered reports whether ref looks like a damaged copy of the original: cut
// short, wrapped in other text, or with up to two characters changed.
func isAltered(original, ref string) bool {
	original, ref = strings.ToLower(original), strings.ToLower(ref)
	isWrapped := strings.Contains(ref, original)
	isCutShort := len(ref) >= 4 && strings.Contains(original, ref)
	if len(ref) != len(original) {
		return isWrapped || isCutShort
	}
	changed := 0
	for i := range len(ref) {
		if ref[i] != original[i] {
			changed++
		}
	}
	return changed <= 2
}
