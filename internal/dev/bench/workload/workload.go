// Package workload is the traffic that every benchmark uses: the exchanges, a
// provider that streams their answers, and a client that checks them.
//
// All of it is drawn from fixed seeds, so exchange i is the same in every run.
// No model wrote the answers.
package workload

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/sweep"
)

// The shape of the traffic.
const (
	Connections  = 16
	Tools        = 64
	RequestBytes = 25_000
	Events       = 30

	Model = "bench-2026-01"
	Path  = "/v1/chat/completions"
)

// Key is made up, and as long as an OpenAI project key.
var Key = "bench-" + token(rand.New(rand.NewPCG(0, 0)), 158)

// An Exchange is the body of a request and the body of its answer.
type Exchange struct{ Request, Answer []byte }

// material holds the pieces of the built-in catalog from which exchanges are built.
type material struct {
	grid     *sweep.Grid
	variants []catalog.Variant
	toolJSON map[string]string // by name
	words    []string          // the catalog's words, with repeats, so common words come up often
}

var builtin = sync.OnceValue(func() *material {
	c := catalog.Builtin()
	m := &material{grid: sweep.New(c), toolJSON: map[string]string{}}
	for _, domain := range c.Domains {
		for _, family := range domain.Families {
			m.variants = append(m.variants, family.Variants...)
		}
	}
	for _, v := range m.variants {
		m.toolJSON[v.Name] = `{"function":` + marshal(m.grid.Tool(v.Name)) + `,"type":"function"}`
		for word := range strings.FieldsSeq(v.Description + " " + v.Query + " " + v.QueryImplied) {
			m.words = append(m.words, strings.Trim(marshal(" "+word), `"`))
		}
	}
	m.words = slices.DeleteFunc(m.words, func(word string) bool { return strings.Contains(word, `\`) })
	return m
})

// New returns n distinct exchanges. Each is a trial of its own in a sweep, so no
// two have the same tool list.
func New(n int) []Exchange {
	m, exchanges := builtin(), make([]Exchange, n)
	for i := range exchanges {
		r := rand.New(rand.NewPCG(1, uint64(i)))
		target := pick(r, m.variants)
		layout := m.grid.Layout(sweep.Item{Target: target.Name, Trial: i + 1, Cell: sweep.Cell{
			Count: Tools, Similarity: pick(r, sweep.Similarities), Cue: pick(r, sweep.Cues), Density: "sparse", Description: "clean",
		}})
		exchanges[i] = Exchange{m.request(r, layout), m.answer(r, target)}
	}
	return exchanges
}

// request returns a request body, padded to RequestBytes with a system prompt of
// random words. Each prompt is different, and compresses worse than prose.
func (m *material) request(r *rand.Rand, layout sweep.Layout) []byte {
	tools := make([]string, len(layout.Names))
	for i, name := range layout.Names {
		tools[i] = m.toolJSON[name]
	}
	rest := `"},{"role":"user","content":` + marshal(layout.Query) + `}],"stream":true,"tools":[` +
		strings.Join(tools, ",") + `],"stream_options":{"include_usage":true}}`

	body := append(make([]byte, 0, RequestBytes+64), `{"model":"`+Model+`","messages":[{"role":"system","content":"Notes:`...)
	for len(body)+len(rest) < RequestBytes {
		body = append(body, pick(r, m.words)...)
	}
	return append(body, rest...)
}

// Shuffled returns the exchanges in a random order that is the same every time.
func Shuffled(exchanges []Exchange) []Exchange {
	s := slices.Clone(exchanges)
	rand.New(rand.NewPCG(2, 0)).Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
	return s
}

// Bytes returns the size of all the bodies.
func Bytes(exchanges []Exchange) (requests, answers int) {
	for _, e := range exchanges {
		requests, answers = requests+len(e.Request), answers+len(e.Answer)
	}
	return requests, answers
}

// Reworded returns the request with the first word of its user message changed.
func (e Exchange) Reworded() []byte {
	const opening = `"role":"user","content":"`
	before, message, _ := strings.Cut(string(e.Request), opening)
	_, rest, _ := strings.Cut(message, " ")
	return []byte(before + opening + "Zounds " + rest)
}

// Stranger returns a request of the usual size that shares no model, message or
// tool with any exchange.
func Stranger() []byte {
	r, tools := rand.New(rand.NewPCG(3, 0)), make([]string, Tools)
	for i := range tools {
		tools[i] = fmt.Sprintf(`{"function":{"name":%q,"description":%q},"type":"function"}`, token(r, 20), token(r, RequestBytes/Tools-80))
	}
	return fmt.Appendf(nil, `{"model":"other","messages":[{"role":"user","content":%q}],"tools":[%s]}`, token(r, 80), strings.Join(tools, ","))
}

// Recording returns the exchanges as if they had been recorded.
func Recording(exchanges []Exchange) *cassettes.Recording {
	return RecordingFrom("http://provider.invalid", exchanges)
}

// RecordingFrom is [Recording] for a provider at origin.
func RecordingFrom(origin string, exchanges []Exchange) *cassettes.Recording {
	return &cassettes.Recording{
		Manifest: cassettes.Manifest{Upstreams: []cassettes.Upstream{{Name: "openai", URL: origin + "/v1"}}},
		Exchanges: func(yield func(*cassettes.Exchange, error) bool) {
			for _, e := range exchanges {
				if !yield(&cassettes.Exchange{
					Upstream: "openai", Run: 1,
					Request: cassettes.Request{Method: http.MethodPost, URL: origin + Path, Header: http.Header{"Content-Type": {"application/json"}}, Body: e.Request},
					Response: cassettes.Response{
						Status: http.StatusOK, Header: http.Header{"Content-Type": {EventStream}}, Body: e.Answer,
						FirstByte: time.Millisecond, Duration: 2 * time.Millisecond,
					},
				}, nil) {
					return
				}
			}
		},
	}
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func token(r *rand.Rand, length int) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	b := make([]byte, length)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

func marshal(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err) // strings and the catalog's own tools always marshal
	}
	return string(text)
}
