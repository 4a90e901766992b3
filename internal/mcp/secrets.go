package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/plan/suite"
)

// secrets holds the values of the variables that a suite uses, by name.
type secrets map[string]string

// expand fills in each ${VAR}.
func expand(settings map[string]string) (map[string]string, secrets, error) {
	expanded, used := map[string]string{}, secrets{}
	var unset []string
	for key, text := range settings {
		expanded[key] = suite.Variable.ReplaceAllStringFunc(text, func(variable string) string {
			name := strings.Trim(variable, "${}")
			value, ok := os.LookupEnv(name)
			if !ok {
				unset = append(unset, name)
			}
			used[name] = strings.TrimSpace(value)
			return value
		})
	}
	if slices.Sort(unset); len(unset) > 0 {
		return nil, nil, fmt.Errorf("the server needs variables that are not set: export %s", strings.Join(slices.Compact(unset), " "))
	}
	return expanded, used, nil
}

// A shorter value cannot be told from ordinary text. A listing has the higher
// bar, because what is masked there changes what the model reads.
const (
	shortestInMessage = 4
	shortestInListing = 8
)

// mask puts ${NAME} in place of each value in a message.
func (s secrets) mask(message string) string { return s.replacer(shortestInMessage).Replace(message) }

func (s secrets) replacer(shortest int) *strings.Replacer {
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Or(len(s[b])-len(s[a]), strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(s), longestFirst) {
		if value := s[name]; len(value) >= shortest {
			quoted, _ := json.Marshal(value)
			pairs = append(pairs, value, "${"+name+"}", string(quoted[1:len(quoted)-1]), "${"+name+"}")
		}
	}
	return strings.NewReplacer(pairs...)
}

// maskListing keeps the values out of the requests, and so out of the cassette.
func (s secrets) maskListing(l *Listing) {
	replacer := s.replacer(shortestInListing)
	mask := func(text string) string {
		masked := replacer.Replace(text)
		for name := range s {
			if mark := "${" + name + "}"; masked != text && strings.Count(masked, mark) > strings.Count(text, mark) {
				l.Masked = append(l.Masked, name)
			}
		}
		return masked
	}
	l.Name, l.Instructions = mask(l.Name), mask(l.Instructions)
	for i := range l.Tools {
		tool := &l.Tools[i]
		tool.Description = mask(tool.Description)
		tool.Parameters = jsonString.ReplaceAllFunc(tool.Parameters, func(literal []byte) []byte {
			text := gjson.ParseBytes(literal).Str
			if masked := mask(text); masked != text {
				literal, _ = json.Marshal(masked)
			}
			return literal
		})
	}
	slices.Sort(l.Masked)
	l.Masked = slices.Compact(l.Masked)
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
