package fakeprovider

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/wire"
)

// A rule is a [Reply] and the conditions under which it is given.
type rule struct {
	If    *regexp.Regexp `yaml:"if"`    // matches the request's body
	Key   *regexp.Regexp `yaml:"key"`   // matches the request's API key
	Turn  int            `yaml:"turn"`  // 1 matches a request with no assistant turns, 2 with one, and so on
	Times int            `yaml:"times"` // how many times the rule may be used; 0 means no limit
	Reply `yaml:",inline"`

	used int
}

// Rules reads a script from a YAML list, in which the first rule that fits a
// request gives the reply. If none fits, the reply is the text "ok".
//
//   - {key: ^wrong, status: 401, error: "bad key {{key}}"}
//   - {times: 1, status: 429, header: {Retry-After: "0"}}
//   - {if: weather, turn: 1, calls: [{name: forecast, arguments: '{"city":"Oslo"}'}]}
//   - {text: Sunny., delay: 50ms}
//
// Text, errors and calls may hold {{request}}, the request's body; {{key}},
// its API key; {{tool}}, the first tool offered; {{last}}, the text of the last
// message; and {{ref}}, the last word in that text that holds "://".
func Rules(text []byte) (Script, error) {
	var rules []*rule
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&rules); err != nil && err != io.EOF {
		return nil, err
	}
	var mu sync.Mutex
	return func(p wire.Prompt, req *http.Request) Reply {
		body, _ := io.ReadAll(req.Body)
		key := cmp.Or(strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer "), req.Header.Get("X-Api-Key"),
			req.Header.Get("Api-Key"), req.Header.Get("X-Goog-Api-Key"), req.URL.Query().Get("key"))
		turn := 1
		for _, m := range p.Messages {
			if m.Role == wire.Assistant {
				turn++
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for _, r := range rules {
			if (r.If == nil || r.If.Match(body)) && (r.Key == nil || r.Key.MatchString(key)) &&
				(r.Turn == 0 || r.Turn == turn) && (r.Times == 0 || r.used < r.Times) {
				r.used++
				return r.expand(p, string(body), key)
			}
		}
		return Reply{Text: "ok"}
	}, nil
}

var refPattern = regexp.MustCompile(`\w+://[\w/-]+`)

func (r Reply) expand(p wire.Prompt, body, key string) Reply {
	var tool, last, ref string
	if len(p.Tools) > 0 {
		tool = p.Tools[0].Name
	}
	if len(p.Messages) > 0 {
		last = p.Messages[len(p.Messages)-1].Text
	}
	if refs := refPattern.FindAllString(last, -1); refs != nil {
		ref = refs[len(refs)-1]
	}
	fill := strings.NewReplacer("{{request}}", body, "{{key}}", key, "{{tool}}", tool, "{{last}}", last, "{{ref}}", ref).Replace
	r.Text, r.Error = fill(r.Text), fill(r.Error)
	r.Calls = slices.Clone(r.Calls)
	for i, c := range r.Calls {
		r.Calls[i].Name, r.Calls[i].Arguments = fill(c.Name), fill(c.Arguments)
	}
	return r
}
