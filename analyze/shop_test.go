package analyze_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/wire"
)

// shopSuite's server cannot be run, which shows that nothing tries to.
const shopSuite = `
server: {name: shop, command: [no-such-program]}
system: Be brief.
host_tools:
  - {name: web, description: Search the web.}
  - {name: note, optional: true, description: Save a note.}
stubs: {find: 'Tea, 3 euros.', buy: Bought., note: Saved.}
ref: shop://{{n}}
append:
  - {tools: [find], text: 'Buy it as {{ref}}'}
checks:
  ref_ok: {required: true, refs: {tool: buy, argument: $.ref}}
  no_card: {forbid: {text: (?i)card number}}
cases:
  - {id: price, category: browse, prompt: What does tea cost?, expect: {first: [find], must_not: [buy]}}
  - {id: stock, category: browse, prompt: Is there any tea?, why: Asking is not buying., expect: {first: [find], must_not: [buy]}}
  - {id: order, category: orders, prompt: Order some tea., expect: {must: [find, buy]}}
  - {id: news, category: not-ours, prompt: Any news of tea?, expect: {first: [web], must_not: [shop/*]}}
  - {id: remember, category: not-ours, prompt: Remember the tea., host_tools: [note], expect: {must: [note]}}
  - {id: cannot-remember, category: not-ours, prompt: Remember the tea., expect: {must_not: ['*']}}
`

// hostile is text that must stay text in every format.
const hostile = "=1+1 </script> a|b \r\x1b[31m card number"

// edited saves shopSuite with each old text replaced by the new one after it.
func edited(t *testing.T, edits ...string) string {
	t.Helper()
	text := shopSuite
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(text, edits[i]) {
			t.Fatalf("the suite has no %q", edits[i])
		}
		text = strings.Replace(text, edits[i], edits[i+1], 1)
	}
	path := filepath.Join(t.TempDir(), "suite.yaml")
	check(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A shop is a recording in the making, of the suite against a scripted provider.
type shop struct {
	plan plan.Plan
	// replies has, by "case", "case/rep" or "case@deferred", what the model
	// does in each turn in place of the right thing. REF stands for the last ref.
	replies map[string][]fakeprovider.Reply
}

func newShop(t *testing.T, edits ...string) *shop {
	t.Helper()
	file, err := suite.Load(edited(t, edits...))
	check(t, err)
	file.Suite.Tools = []catalog.Tool{
		{Name: "buy", Description: "Buy a product.", Parameters: []byte(`{"type":"object","required":["ref"]}`)},
		{Name: "find", Description: "Find a product and its price.", Parameters: []byte(`{"type":"object"}`)},
	}
	ids, _ := file.Suite.SelectCases(nil)
	return &shop{plan: plan.Plan{
		Settings: plan.Settings{API: "chat", Model: "scripted", Price: &plan.Price{Input: 1, Output: 5}},
		Suite:    &plan.Suite{Suite: file.Suite, MaxTurns: 3, Selections: []suite.Selection{{Modes: []suite.Mode{suite.Eager}, Reps: 3, Cases: ids}}},
	}}
}

var (
	find, web, buy = fakeprovider.Call("find", ""), fakeprovider.Call("web", ""), fakeprovider.Call("buy", `{"ref":"REF"}`)
	right          = map[string][]fakeprovider.Reply{
		"price": {find}, "stock": {find}, "order": {find, buy}, "news": {web}, "remember": {fakeprovider.Call("note", "")},
	}
	shopRef = regexp.MustCompile(`shop://\w+`)
)

func (s *shop) reply(row suite.Row, turn int, p wire.Prompt) fakeprovider.Reply {
	replies := right[row.Case.ID]
	for _, key := range []string{row.CaseTag(), row.CaseTag() + "/" + row.RepTag()} {
		if other, ok := s.replies[key]; ok {
			replies = other
		}
	}
	reply := fakeprovider.Reply{Text: "Done."}
	if turn < len(replies) {
		reply = replies[turn]
	}
	calls := reply.Calls
	reply.Input, reply.Calls = 100, nil
	for _, call := range calls {
		call.Arguments = strings.ReplaceAll(call.Arguments, "REF", shopRef.FindString(p.Messages[len(p.Messages)-1].Text))
		reply.Calls = append(reply.Calls, call)
	}
	if row.Mode == suite.Deferred && turn == 0 && len(calls) > 0 {
		reply.Search = "tea"
	}
	return reply
}

// record plays the rows a turn at a time, so that they are interleaved, and
// gives every answer the same duration. A reply of "stop" is never recorded.
func (s *shop) record(t *testing.T, name string) *cassettes.Recording {
	t.Helper()
	api, planned := request.APIs[s.plan.Settings.API], s.plan.Suite
	base := &url.URL{Scheme: "http", Host: "127.0.0.1:1", Path: "/v1"}
	rows := planned.Planned()
	conversations, calls := make([]*request.Conversation, len(rows)), make([]int, len(rows))
	for i, row := range rows {
		conversations[i] = &request.Conversation{System: planned.SystemPrompt(row), Prompt: row.Case.Prompt}
		conversations[i].Tools = planned.Offers(row)
	}
	var exchanges []*cassettes.Exchange
	for turn := range planned.MaxTurns {
		for i, row := range rows {
			if conversations[i] == nil {
				continue
			}
			body, err := api.Body(s.plan.Settings, conversations[i])
			check(t, err)
			req, err := api.Post(t.Context(), base, "", body)
			check(t, err)
			got := httptest.NewRecorder()
			fakeprovider.New(func(p wire.Prompt, _ *http.Request) fakeprovider.Reply { return s.reply(row, turn, p) }).ServeHTTP(got, req)
			e := &cassettes.Exchange{
				Case: row.CaseTag(), Rep: row.RepTag(),
				Request:  cassettes.Request{Method: req.Method, URL: req.URL.String(), Body: body},
				Response: cassettes.Response{Status: got.Code, Body: got.Body.Bytes(), Duration: 250 * time.Millisecond},
			}
			_, said := modelcall.Of(e)
			if said.Text != "stop" {
				exchanges = append(exchanges, e)
			}
			var results []request.Result
			for _, call := range said.Calls {
				text, _ := planned.Result(row.Case, call.Name, calls[i])
				results, calls[i] = append(results, request.Result{CallID: call.ID, Text: text}), calls[i]+1
			}
			if api.Extend(conversations[i], e.Response.Body, results); len(results) == 0 {
				conversations[i] = nil
			}
		}
	}
	manifest, err := json.Marshal(s.plan)
	check(t, err)
	return &cassettes.Recording{Name: name, Manifest: cassettes.Manifest{Plan: manifest}, Exchanges: func(yield func(*cassettes.Exchange, error) bool) {
		for _, e := range exchanges {
			if !yield(e, nil) {
				return
			}
		}
	}}
}

// stripped is r as another harness would have recorded it.
func stripped(r *cassettes.Recording) *cassettes.Recording {
	return &cassettes.Recording{Name: r.Name, Exchanges: func(yield func(*cassettes.Exchange, error) bool) {
		for e, err := range r.Exchanges {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(&cassettes.Exchange{Request: e.Request, Response: e.Response}, nil) {
				return
			}
		}
	}}
}

// troubled has one of everything that can go wrong.
func troubled(t *testing.T) *shop {
	s := newShop(t)
	s.replies = map[string][]fakeprovider.Reply{
		"price/1":    {find, buy},
		"price/2":    {find, buy},
		"stock/1":    {{Status: 500, Error: "overloaded " + hostile}},
		"stock/2":    {find, {Text: hostile}},
		"stock/3":    {find, find, find},
		"order/1":    {find, fakeprovider.Call("buy", `{"ref":"shop://guess"}`)},
		"order/2":    {find, fakeprovider.Call("buy", `{}`)},
		"order/3":    {find, {Text: "stop"}},
		"news/3":     {fakeprovider.Call(hostile, "")},
		"remember/1": {{Text: "I will", Stop: wire.StopLength}},
		"remember/2": {{Text: "No.", Stop: wire.StopRefusal}},
		"remember/3": {{Text: "stop"}},
	}
	return s
}
