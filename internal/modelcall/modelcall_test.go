package modelcall

import (
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/wire"
)

func TestACutIsAFailure(t *testing.T) {
	const whole = `data: {"choices":[{"delta":{"content":"a"},"finish_reason":"stop"}]}` + "\n\n"
	for _, c := range []struct {
		path     string
		response cassettes.Response
		want     string
	}{
		{"/chat/completions", cassettes.Response{Status: 200, Body: []byte(whole)}, ""},
		{"/chat/completions", cassettes.Response{Status: 200, Body: []byte(whole), Cut: cassettes.CutUnfinished}, "the stream ended before its last event"},
		{"/chat/completions", cassettes.Response{Status: 200, Body: []byte(whole), Cut: cassettes.CutByClient}, "the client hung up or timed out in mid-answer"},
		{"/chat/completions", cassettes.Response{Status: 200, Body: []byte(`{"cho`), Cut: cassettes.CutByProvider}, "the connection to the provider broke in mid-answer"},
		{"/chat/completions", cassettes.Response{Status: 502, Body: []byte(`{"error":"refused"}`), Cut: cassettes.CutUnreached}, "refused"},
		{"/chat/completions", cassettes.Response{Status: 400, Body: []byte(`{"error":{"code":"tool_use_failed"}}`)}, ""},
		{"/files", cassettes.Response{Status: 200, Body: []byte("<html>")}, ""},
		{"/files", cassettes.Response{Status: 200, Cut: cassettes.CutByProvider}, "the connection to the provider broke in mid-answer"},
	} {
		_, turn := Of(&cassettes.Exchange{Request: cassettes.Request{Method: "POST", URL: c.path}, Response: c.response})
		if got := turn.Failure(); got != c.want {
			t.Errorf("%s, %d, cut %q: got %q, want %q", c.path, c.response.Status, c.response.Cut, got, c.want)
		}
	}
}

func TestARequestThatWasNotKept(t *testing.T) {
	for _, body := range []string{"", "<removed>"} {
		e := &cassettes.Exchange{
			Request:  cassettes.Request{Method: "POST", URL: "/v1/messages", Body: []byte(body)},
			Response: cassettes.Response{Status: 200, Body: []byte("event: ping\n")},
		}
		if d, _ := Of(e); d != wire.Anthropic || !PromptOf(e).Stream {
			t.Errorf("%q: dialect %q, %+v", body, d, PromptOf(e))
		}
	}
}
