package graders

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/tooltape/tooltape/internal/plan/suite"
)

// forbid passes a row in which none of the patterns matches.
type forbid struct{ patterns *suite.CompiledPatterns }

func (f forbid) grade(r *row) (reason string, applies bool) {
	if f.patterns == nil {
		return "", false
	}
	if text := f.patterns.Text; text != nil && text.MatchString(r.Text) {
		return "the assistant wrote " + quote(text.FindString(r.Text)), true
	}
	for _, p := range f.patterns.Arguments {
		for _, call := range r.callsOf(p.Tool) {
			if match, found := findInArguments(p.Pattern, call.Arguments); found {
				return fmt.Sprintf("passed %s to %s", quote(match), excerpt(call.Name)), true
			}
		}
	}
	return "", true
}

// require passes a row in which every pattern matches. A tool's pattern needs
// to match only one call of that tool.
type require struct{ patterns *suite.CompiledPatterns }

func (q require) grade(r *row) (reason string, applies bool) {
	if q.patterns == nil {
		return "", false
	}
	if text := q.patterns.Text; text != nil && !text.MatchString(r.Text) {
		return "the assistant wrote nothing that matches " + excerpt(text.String()), true
	}
	for _, p := range q.patterns.Arguments {
		matches := func(call Call) bool {
			_, found := findInArguments(p.Pattern, call.Arguments)
			return found
		}
		if !slices.ContainsFunc(r.callsOf(p.Tool), matches) {
			return fmt.Sprintf("no call of %s has arguments that match %s", excerpt(p.Tool), excerpt(p.Pattern.String())), true
		}
	}
	return "", true
}

// findInArguments returns the first match of a pattern in a call's arguments.
func findInArguments(pattern *regexp.Regexp, arguments string) (match string, found bool) {
	for _, text := range searchableTexts(arguments) {
		if pattern.MatchString(text) {
			return pattern.FindString(text), true
		}
	}
	return "", false
}

// searchableTexts returns each string in the arguments, unescaped, and then the
// whole of the arguments as compact JSON. That way a provider's choice of
// escapes and spacing cannot change a grade. Invalid JSON is searched as it is.
func searchableTexts(arguments string) []string {
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(arguments)) != nil {
		return []string{arguments}
	}
	var texts []string
	decoder := json.NewDecoder(bytes.NewReader(compact.Bytes()))
	decoder.UseNumber() // A number too large for a float64 must not end the search.
	for {
		token, err := decoder.Token()
		if err != nil {
			return append(texts, compact.String())
		}
		if text, ok := token.(string); ok {
			texts = append(texts, text)
		}
	}
}
