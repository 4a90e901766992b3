package analyze_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/parallel"
	"github.com/tooltape/tooltape/internal/plan"
)

// A talk is a scripted conversation. Each of its turns is "tool arguments", or a reply
// that ends in a full stop, after which the user says "Go on.".
type talk struct {
	tag, system, prompt, description, result string
	// run goes into the ids, as a new recording's would differ.
	run      string
	image    string
	settings map[string]any
	turns    []string
}

func (c talk) with(change func(*talk)) talk {
	c.turns = slices.Clone(c.turns)
	change(&c)
	return c
}

func posted(url string, request, response any) *cassettes.Exchange {
	requestBody, _ := json.Marshal(request)
	responseBody, _ := json.Marshal(response)
	return &cassettes.Exchange{
		Request:  cassettes.Request{Method: http.MethodPost, URL: url, Header: http.Header{"Content-Type": {"application/json"}}, Body: requestBody},
		Response: cassettes.Response{Status: http.StatusOK, Body: responseBody},
	}
}

func (c talk) exchanges() (all []*cassettes.Exchange) {
	type object = map[string]any
	var content any = c.prompt
	if c.image != "" {
		content = []object{{"type": "text", "text": c.prompt}, {"type": "image_url", "image_url": object{"url": "data:image/png;base64," + c.image}}}
	}
	messages := []object{{"role": "system", "content": c.system}, {"role": "user", "content": content}}
	for i, turn := range c.turns {
		request := object{"model": "scripted", "messages": messages, "tools": []object{
			{"type": "function", "function": object{"name": "find", "description": c.description}},
			{"type": "function", "function": object{"name": "buy", "description": "Buy an item."}},
		}}
		for name, value := range c.settings {
			request[name] = value
		}
		id := fmt.Sprint("call-", c.run, i)
		answer, next := object{"role": "assistant", "content": turn}, object{"role": "user", "content": "Go on."}
		if !strings.HasSuffix(turn, ".") {
			name, arguments, _ := strings.Cut(turn, " ")
			answer = object{"role": "assistant", "tool_calls": []object{{"id": id, "type": "function", "function": object{"name": name, "arguments": arguments}}}}
			next = object{"role": "tool", "tool_call_id": id, "content": c.result}
		}
		e := posted("http://models.test/v1/chat/completions", request, object{
			"id": id, "model": "scripted", "choices": []object{{"message": answer, "finish_reason": "stop"}},
			"usage": object{"prompt_tokens": 1000 * len(messages), "completion_tokens": 100},
		})
		e.Case = c.tag
		all, messages = append(all, e), append(messages, answer, next)
	}
	return all
}

func traffic(name string, talks []talk, others ...*cassettes.Exchange) *cassettes.Recording {
	var all []*cassettes.Exchange
	for _, c := range talks {
		all = append(all, c.exchanges()...)
	}
	return &cassettes.Recording{Name: name, Exchanges: parallel.Values(append(all, others...))}
}

var teaTalk = talk{
	system: "You run a shop. Be brief.", prompt: "Is there any green tea in stock?", description: "Find an item by name.", result: "3 in stock",
	turns: []string{`find {"name":"tea","limit":1}`, `buy {"id":7}`, "Bought."},
}

func reviewed(t *testing.T, base, other *cassettes.Recording, format string) []byte {
	t.Helper()
	c, err := analyze.CompareWithPrices(list(base, other), analyze.CompareOptions{}, plan.OnePrice(&plan.Price{Input: 1, Output: 4}))
	check(t, err)
	var out bytes.Buffer
	check(t, c.Write(&out, format))
	return out.Bytes()
}

func mcpCall(port, id int, tool, result string) *cassettes.Exchange {
	return posted(fmt.Sprintf("http://tickets.test:%d/mcp", port),
		map[string]any{"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": map[string]any{"name": tool}},
		map[string]any{"jsonrpc": "2.0", "id": id, "result": map[string]any{"text": result}})
}

func TestComparePlainTrafficReports(t *testing.T) {
	about := func(prompt string) talk { return teaTalk.with(func(c *talk) { c.prompt, c.run = prompt, prompt[:3] }) }
	edited := func(c *talk) {
		c.system, c.description, c.run = strings.Replace(c.system, "brief", "<b>kind</b>", 1), "Find an item by name or code.", c.run+"2"
	}
	coffee := about("Do you sell coffee beans?").with(func(c *talk) { c.tag, c.system = "test_coffee", "You serve Ann. Be brief." })
	unread := func(answer string) *cassettes.Exchange {
		return posted("http://models.test/v2/chat", map[string]any{"model": "m", "messages": []string{}}, answer)
	}
	base := traffic("old.yaml", []talk{teaTalk, coffee, about("When do you open?"), about("Where is my parcel?")},
		mcpCall(1, 1, "open", "T-1"), mcpCall(1, 2, "list", "none"), unread("yes"))
	other := traffic("new.yaml", []talk{
		teaTalk.with(edited).with(func(c *talk) { c.turns = []string{c.turns[0], "There are three."} }),
		about("Can I pay by card?"),
		coffee.with(edited).with(func(c *talk) { c.result = "4 in stock" }),
		about("When do you open?"),
	}, mcpCall(2, 8, "open", "T-2"), mcpCall(2, 9, "list", "none"), unread("no"), posted("http://shop.test/log", 1, 1))

	for format, extension := range map[string]string{"text": "txt", "markdown": "md", "json": "json"} {
		testenv.Golden(t, "compare/traffic."+extension, reviewed(t, base, other, format))
	}
	if html := string(reviewed(t, base, other, "html")); !strings.Contains(html, "Edit 1: system prompt changed") || strings.Contains(html, "<b>kind") {
		t.Error("the HTML lacks the edit, or does not escape it")
	}
}

// summary boils the JSON of a comparison down to one line.
func summary(t *testing.T, base, other *cassettes.Recording) string {
	t.Helper()
	var report struct {
		Edits []struct {
			Subject, Kind string
			Conversations int
		}
		Changed []struct {
			Calls       *struct{ Turn int }
			Text        int `json:"text_turn"`
			Unexplained int `json:"unexplained_turn"`
		}
		Added, Removed, Warnings []any
		Again                    int `json:"recorded_again"`
		Unchanged                int
	}
	check(t, json.Unmarshal(reviewed(t, base, other, "json"), &report))
	var parts []string
	add := func(label string, n int) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(label, " ", n))
		}
	}
	add("changed", len(report.Changed))
	add("added", len(report.Added))
	add("removed", len(report.Removed))
	add("again", report.Again)
	add("unchanged", report.Unchanged)
	add("warnings", len(report.Warnings))
	for _, e := range report.Edits {
		add(e.Subject+" "+e.Kind+" in", e.Conversations)
	}
	for _, c := range report.Changed {
		if c.Calls != nil {
			add("calls at", c.Calls.Turn)
		}
		add("text at", c.Text)
		add("unexplained at", c.Unexplained)
	}
	return strings.Join(parts, ", ")
}

func TestWhatPlainTrafficShows(t *testing.T) {
	base := teaTalk.with(func(c *talk) { c.image = "AAAA" })
	for _, c := range []struct {
		change func(*talk)
		want   string
	}{
		{func(*talk) {}, "unchanged 1"},
		{func(c *talk) { c.run = "new" }, "again 1"},
		{func(c *talk) { c.turns[0] = `find {"limit": 1, "name": "tea"}` }, "again 1"},
		{func(c *talk) { c.turns[1] = `buy {"id":8}` }, "changed 1, calls at 2"},
		{func(c *talk) { c.turns = c.turns[:2] }, "changed 1, calls at 3"},
		{func(c *talk) { c.turns[2] = "Done." }, "changed 1, text at 3"},
		{func(c *talk) { c.turns = append(c.turns, "Bye.") }, "changed 1, message from the user added in 1, calls at 4"},
		{func(c *talk) { c.prompt = "Is there any black tea in stock?" }, "changed 1, message from the user changed in 1"},
		{func(c *talk) { c.prompt = "Where are you?" }, "added 1, removed 1"},
		{func(c *talk) { c.tag = "test_tea" }, "added 1, removed 1"},
		{func(c *talk) { c.result = "none" }, "changed 1, result of find changed in 1"},
		{func(c *talk) { c.settings = map[string]any{"temperature": 1} }, "changed 1, setting temperature added in 1"},
		{func(c *talk) { c.settings = map[string]any{"model": "larger"} }, "changed 1, setting model changed in 1"},
		{func(c *talk) { c.image, c.run = "BBBB", "new" }, "changed 1, unexplained at 1"},
	} {
		if got := summary(t, traffic("old", []talk{base}), traffic("new", []talk{base.with(c.change)})); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestPlainTrafficPairs(t *testing.T) {
	want := func(base, other *cassettes.Recording, want string) {
		t.Helper()
		if got := summary(t, base, other); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	// A template's edit is one edit, although the order changed and no opening is the same.
	var before, after []talk
	for i := range 300 {
		c := talk{prompt: fmt.Sprintf("Please summarise the ticket number %d for me.", i), turns: []string{"Done."}}
		before = append(before, c)
		after = append(after, c.with(func(c *talk) { c.prompt = strings.Replace(c.prompt, "summarise", "shorten", 1) }))
	}
	slices.Reverse(after)
	want(traffic("old", before), traffic("new", after[1:]), "changed 299, removed 1, message from the user changed in 299")

	tagged := teaTalk.with(func(c *talk) { c.tag = "test_tea" })
	reworded := tagged.with(func(c *talk) { c.prompt = "Oolong?" })
	want(traffic("old", []talk{tagged}), traffic("new", []talk{reworded}), "changed 1, message from the user changed in 1")

	// Without --prune, the old version stays beside the new.
	dated := teaTalk.with(func(c *talk) { c.system += " It is day 2." })
	want(traffic("old", []talk{teaTalk}), traffic("new", []talk{dated, teaTalk}), "added 1, unchanged 1, warnings 1")

	// What cannot be read is named, even if it is alike on both sides.
	garbled := func(name, answer string) *cassettes.Recording {
		return traffic(name, nil, posted("http://models.test/v1/chat/completions", map[string]any{"model": "m", "messages": []any{}}, answer))
	}
	want(garbled("old", "?"), garbled("new", "?"), "unchanged 1, warnings 4")

	masked := traffic("new", []talk{dated})
	masked.Manifest.Mask = []string{`day \d`}
	want(traffic("old", []talk{teaTalk.with(func(c *talk) { c.system += " It is day 1." })}), masked, "unchanged 1")
}

func TestPlainTrafficNeverPassesAGate(t *testing.T) {
	same := list(traffic("old", []talk{teaTalk}), traffic("new", []talk{teaTalk}))
	c, err := analyze.Compare(same, analyze.CompareOptions{})
	check(t, err)
	wantError(t, c.Gate(), 2, "nothing for the gate to judge")
	if c.Verdicts() != nil {
		t.Errorf("got the verdicts %v", c.Verdicts())
	}
	same[0].Manifest.Sealed = true
	_, err = analyze.Compare(same, analyze.CompareOptions{})
	wantError(t, err, 2, "sealed")
}

func TestAnEditedPromptIsNotAlsoASetting(t *testing.T) {
	generated := func(name, prompt string) *cassettes.Recording {
		request := map[string]any{"model": "m", "prompt": prompt, "stream": false}
		return traffic(name, nil, posted("http://models.test/api/generate", request, map[string]any{"response": "Yes.", "done": true}))
	}
	report := string(reviewed(t, generated("old", "Is there any green tea?"), generated("new", "Is there any black tea?"), "text"))
	if !strings.Contains(report, "have 1 edit,") {
		t.Errorf("want one edit in:\n%s", report)
	}
}
