package show

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// sample is made-up traffic. Every text that a sealed recording withholds has "tide" in it.
func sample(sealed bool) *cassettes.Recording {
	chat := cassettes.Request{Method: "POST", URL: "https://llm.example/v1/chat/completions", Body: []byte(`{"model":"small","stream":true,
		"messages":[{"role":"system","content":"Know the tide."},{"role":"user","content":"When is high tide?"}],"tools":[{"function":{"name":"get_tide"}}]}`)}
	exchanges := []*cassettes.Exchange{
		{Case: "tide", Rep: "1", Superseded: true, Request: chat, Response: cassettes.Response{Status: 429, Body: []byte(`{"error":"No more tide today"}`)}},
		{Case: "tide", Rep: "1", Request: chat, Response: cassettes.Response{Status: 200, Cut: cassettes.CutByProvider,
			Body: []byte(`data: {"model":"small-2","choices":[{"delta":{"content":"\u001b[2J\u009bThe tide\r"}}]}` + "\n\n")}},
		{Case: "tests/test_sea.py::test_the_tide_at_the_harbour[Oban]", Rep: "2", Request: cassettes.Request{Method: "POST", URL: "https://llm.example/v1/messages",
			Body: []byte(`{"model":"large","system":"Know the tide.","tool_choice":{"type":"tool","name":"get_tide"},
			"tools":[{"name":"get_tide","defer_loading":true},{"type":"search_1","name":"tide_search"}],"messages":[{"role":"user","content":"When is high tide?"},
			{"role":"assistant","content":[{"type":"tool_use","id":"tide1","name":"get_tide","input":{"tide":"high"}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"tide1","content":"Which port's tide?"}]}]}`)},
			Response: cassettes.Response{Status: 200, FirstByte: 312 * time.Millisecond, Duration: 1500 * time.Millisecond,
				Body: []byte(`{"model":"large","stop_reason":"tool_use","usage":{"input_tokens":200,"cache_read_input_tokens":1000,"output_tokens":31},"content":[
				{"type":"thinking","thinking":"The tide at Oban, then."},{"type":"server_tool_use","name":"tide_search","input":{"q":"tide"}},
				{"type":"text","text":"I will look up the tide at Oban, which is the nearest port that has a table of its own.\n\n  - one moment"},
				{"type":"tool_use","name":"get_tide","input":{"port":"Oban","tide":"high","from":"2026-03-01T00:00","to":"2026-03-02T00:00"}}]}`)}},
		{Request: cassettes.Request{Method: "PUT", URL: "https://files.example/tide.png", Body: []byte(`{"name":"tide"}`)},
			Response: cassettes.Response{Status: 201, Header: http.Header{"Content-Type": {"image/png"}}, Body: []byte("\x89PNG tide")}},
		{Request: chat, Response: cassettes.Response{Status: 400, Body: []byte(`{"error":{"code":"tool_use_failed","message":"get_tide lacks a port"}}`)}},
	}
	return &cassettes.Recording{Name: "sea.yaml", Manifest: cassettes.Manifest{Sealed: sealed}, Exchanges: func(yield func(*cassettes.Exchange, error) bool) {
		for _, e := range exchanges {
			if !yield(e, nil) {
				return
			}
		}
	}}
}

// everything prints the list, each exchange and the JSON.
func everything(t *testing.T, sealed, reveal bool) []byte {
	t.Helper()
	var out bytes.Buffer
	for _, o := range []Options{{Index: All}, {Index: 0}, {Index: 1}, {Index: 2}, {Index: 3}, {Index: 4}, {Index: All, JSON: true}} {
		o.Reveal = reveal
		if err := Write(&out, sample(sealed), o); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(&out, strings.Repeat("=", 80))
	}
	return out.Bytes()
}

func TestShow(t *testing.T) {
	open := everything(t, false, false)
	testenv.Golden(t, "show.txt", open)
	if bytes.ContainsAny(open, "\x1b\u009b\r") {
		t.Error("a control character reaches the terminal")
	}
	if !bytes.Equal(open, everything(t, true, true)) {
		t.Error("a revealed recording differs from an open one")
	}
}

func TestOnlyModestJSONIsIndented(t *testing.T) {
	nested := func(depth, values int) string {
		return strings.Repeat("[", depth) + strings.Repeat("1,", values) + "1" + strings.Repeat("]", depth)
	}
	for text, want := range map[string]bool{
		nested(15, 10): true, nested(16, 10): false, nested(900, 100_000): false, nested(1, 1<<20): false,
		`{"a":1,"a":` + nested(900, 10) + "}": false, "[1] [2]": false,
	} {
		if got := indentJSON(text) != text; got != want {
			t.Errorf("%.40s (%d bytes): indented is %v", text, len(text), got)
		}
	}
}

func TestSealed(t *testing.T) {
	sealed := everything(t, true, false)
	testenv.Golden(t, "show-sealed.txt", sealed)
	if bytes.Contains(sealed, []byte("tide")) {
		t.Errorf("text is not withheld:\n%s", sealed)
	}
}
