package sweepreport

import (
	"bytes"
	"cmp"
	"encoding/json"
	"hash/crc32"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/sweep"
)

type object = map[string]any

// A reply is what a scripted model does with one item.
type reply struct {
	call, arguments, text, stop string
	status                      int
	body                        string // in place of all else
	cut                         cassettes.Cut
	missing                     bool
}

type script func(sweep.Item, sweep.Layout) reply

func right(it sweep.Item, _ sweep.Layout) reply { return reply{call: it.Target} }

// luck returns a number from 0 to 1 that depends on the item alone.
func luck(it sweep.Item, purpose uint64) float64 {
	return rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(it.Case()+it.Rep()))), purpose)).Float64()
}

// confused picks a near neighbour three times in ten. Whatever the cell, it
// also declines or picks a neighbour one time in twenty.
func confused(it sweep.Item, l sweep.Layout) reply {
	switch {
	case luck(it, 1) < 0.05:
		return reply{text: "I am not sure which you mean."}
	case it.Count > 1 && (luck(it, 2) < 0.05 || it.Similarity == "near" && luck(it, 3) < 0.3):
		return reply{call: l.Names[l.Neighbours[0]]}
	}
	return right(it, l)
}

// A fixture is a sweep's plan and exchanges, for a test to tamper with.
type fixture struct {
	plan      *plan.Plan
	exchanges []*cassettes.Exchange
}

func record(t testing.TB, c *catalog.Catalog, model script, levels ...sweep.Levels) *fixture {
	t.Helper()
	g := sweep.New(c)
	items, err := g.Items(levels...)
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{plan: &plan.Plan{
		Settings: plan.Settings{API: "chat", Model: "scripted"},
		Sweep:    &plan.Sweep{Grids: levels, Catalog: c, CatalogSHA256: c.SHA256()},
	}}
	for _, it := range items {
		layout := g.Layout(it)
		r := model(it, layout)
		if r.missing {
			continue
		}
		f.exchanges = append(f.exchanges, &cassettes.Exchange{
			Request: cassettes.Request{Method: "POST", URL: "http://127.0.0.1/v1/chat/completions", Body: requestBody(g, it, layout)},
			Response: cassettes.Response{
				Status: cmp.Or(r.status, 200), Body: r.encode(it), Cut: r.cut,
				FirstByte: 40 * time.Millisecond, Duration: time.Duration(100+it.Count) * time.Millisecond,
			},
			Case: it.Case(), Rep: it.Rep(), Run: 1,
		})
	}
	return f
}

func requestBody(g *sweep.Grid, it sweep.Item, layout sweep.Layout) []byte {
	var tools []object
	for _, tool := range g.Tools(it) {
		tools = append(tools, object{"type": "function", "function": tool})
	}
	return marshal(object{"model": "scripted", "messages": []object{{"role": "user", "content": layout.Query}}, "tools": tools})
}

func (r reply) encode(it sweep.Item) []byte {
	if r.body != "" {
		return []byte(r.body)
	}
	message := object{"role": "assistant", "content": r.text}
	if r.call != "" {
		function := object{"name": r.call, "arguments": cmp.Or(r.arguments, `{"id":"70"}`)}
		message["tool_calls"] = []object{{"id": "call_1", "type": "function", "function": function}}
	}
	return marshal(object{
		"model": "scripted", "choices": []object{{"message": message, "finish_reason": cmp.Or(r.stop, "stop")}},
		"usage": object{"prompt_tokens": 20 + 50*it.Count, "completion_tokens": 10},
	})
}

func failing(status int, message, code string) reply {
	return reply{status: status, body: string(marshal(object{"error": object{"message": message, "code": code}}))}
}

func marshal(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

func (f *fixture) recording() *cassettes.Recording {
	return &cassettes.Recording{Exchanges: func(yield func(*cassettes.Exchange, error) bool) {
		for _, e := range f.exchanges {
			if !yield(e, nil) {
				return
			}
		}
	}}
}

func (f *fixture) grade(t testing.TB, o Options) *Sweep {
	t.Helper()
	s, err := Grade(f.recording(), f.plan, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func summaryOf(s *Sweep) *summary { return s.Report().JSON().(*summary) }

// written returns the sweep's report in each format, and as "page" all that a
// renderer could draw on.
func written(t testing.TB, s *Sweep) map[string][]byte {
	t.Helper()
	report := s.Report()
	all := map[string][]byte{"page": marshal(report.Page())}
	for i := range s.Items {
		all["page"] = append(all["page"], marshal(s.Transcript(&s.Items[i]).Offered())...)
	}
	for _, format := range []string{"text", "markdown", "json", "csv", "junit"} {
		var out bytes.Buffer
		if err := report.Write(&out, format); err != nil {
			t.Fatal(err)
		}
		all[format] = out.Bytes()
	}
	return all
}

// levels returns the default levels with a limit on targets and these counts.
func levels(limit int, counts ...int) sweep.Levels {
	l := sweep.Default()
	l.Limit, l.Counts = limit, counts
	return l
}
