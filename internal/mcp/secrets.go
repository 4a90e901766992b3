package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// secrets maps each environment variable that a server's settings use to its value.
// Any of them may be a credential, so all are kept out of messages and recordings.
type secrets map[string]string

// expandVariables replaces each ${VAR} in the settings with its value from the
// environment. It also returns the variables that it used.
func expandVariables(settings map[string]string) (map[string]string, secrets, error) {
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
	if len(unset) > 0 {
		return nil, nil, fmt.Errorf("the server needs variables that are not set: export %s", strings.Join(lists.SortedSet(unset), " "))
	}
	return expanded, used, nil
}

// Values shorter than these are not masked, since they would match ordinary text.
// The minimum is higher for a listing, because masking there changes what the model reads.
const (
	minLengthInMessage = 4
	minLengthInListing = 8
)

// mask replaces each secret value in a message with ${NAME}. A server inherits the whole
// environment, and may print it when it crashes, so the credentials in that are masked too.
func (s secrets) mask(message string) string {
	all := secrets{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if address, err := url.Parse(value); err == nil && address.User != nil {
			all[name], _ = address.User.Password() // as in DATABASE_URL
		} else if scrub.IsCredentialVariable(name) && len(value) >= minLengthInListing {
			all[name] = strings.TrimSpace(value)
		}
	}
	maps.Copy(all, s)
	return all.replacer(minLengthInMessage).Replace(message)
}

// replacer masks the values both as they are and as JSON would escape them.
func (s secrets) replacer(minLength int) *strings.Replacer {
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Or(len(s[b])-len(s[a]), strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(s), longestFirst) {
		if value := s[name]; len(value) >= minLength {
			quoted, _ := json.Marshal(value)
			pairs = append(pairs, value, "${"+name+"}", string(quoted[1:len(quoted)-1]), "${"+name+"}")
		}
	}
	return strings.NewReplacer(pairs...)
}

// maskListing masks the secret values in a listing and fills in l.Masked. This keeps
// them out of the requests to the model, and therefore out of the cassette.
func (s secrets) maskListing(l *Listing) {
	replacer := s.replacer(minLengthInListing)
	mask := func(text string) string {
		masked := replacer.Replace(text)
		for name := range s {
			placeholder := "${" + name + "}"
			if masked != text && strings.Count(masked, placeholder) > strings.Count(text, placeholder) {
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
	l.Masked = lists.SortedSet(l.Masked)
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
