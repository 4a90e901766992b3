package graders

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/tooltape/tooltape/internal/plan/suite"
)

// forbid holds when no pattern matches.
func (g *Set) forbid(p *suite.CompiledPatterns, t Trace) string {
	if p == nil {
		return ""
	}
	if p.Text != nil && p.Text.MatchString(t.Text) {
		return "the assistant wrote " + quote(p.Text.FindString(t.Text))
	}
	for _, a := range p.Arguments {
		for _, c := range g.callsOf(a.Tool, t) {
			if found, ok := findInArguments(a.Pattern, c.Arguments); ok {
				return fmt.Sprintf("passed %s to %s", quote(found), excerpt(c.Name))
			}
		}
	}
	return ""
}

// require holds when every pattern matches; for a tool, in some call of it.
func (g *Set) require(p *suite.CompiledPatterns, t Trace) string {
	if p == nil {
		return ""
	}
	if p.Text != nil && !p.Text.MatchString(t.Text) {
		return "the assistant wrote nothing that matches " + excerpt(p.Text.String())
	}
	for _, a := range p.Arguments {
		met := false
		for _, c := range g.callsOf(a.Tool, t) {
			_, found := findInArguments(a.Pattern, c.Arguments)
			met = met || found
		}
		if !met {
			return fmt.Sprintf("no call of %s has arguments that match %s", excerpt(a.Tool), excerpt(a.Pattern.String()))
		}
	}
	return ""
}

// findInArguments tries each string in the arguments, unescaped, and then their
// compact JSON, so that a provider's spacing and escapes change no grade.
func findInArguments(pattern *regexp.Regexp, arguments string) (string, bool) {
	var compact bytes.Buffer
	texts := []string{arguments}
	if json.Compact(&compact, []byte(arguments)) == nil {
		texts = []string{compact.String()}
		decoder := json.NewDecoder(&compact)
		decoder.UseNumber()
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			if text, ok := token.(string); ok {
				texts = append(texts, text)
			}
		}
	}
	for _, text := range append(texts[1:], texts[0]) {
		if at := pattern.FindStringIndex(text); at != nil {
			return text[at[0]:at[1]], true
		}
	}
	return "", false
}
