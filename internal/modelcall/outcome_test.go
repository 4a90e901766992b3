package modelcall

import (
	"cmp"
	"net/http"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
)

// The proxy, the runner and the analyzer all depend on this table.
func TestClassify(t *testing.T) {
	const (
		answer  = `{"choices":[{"message":{"content":"a"},"finish_reason":"stop"}]}`
		start   = `data: {"choices":[{"delta":{"content":"a"}}]}` + "\n\n"
		badCall = `{"error":{"code":"tool_use_failed"}}`
		noQuota = `{"error":{"code":"insufficient_quota"}}`
		// Who takes it for a failure to try again: an SDK (Retryable), the runner
		// (WorthRetrying) and the analyzer (MayBeRetried).
		everyone = "sdk runner analyzer"
	)
	for _, c := range []struct {
		name, path   string
		status       int
		body, advice string
		cut          cassettes.Cut
		kind         Kind
		retriedBy    string
	}{
		{name: "an answer", status: 200, body: answer, kind: Answer},
		{name: "an answer with advice", status: 200, body: answer, advice: "true", kind: Answer},
		{name: "an answer that quotes an error", status: 200, body: strings.Replace(answer, `"a"`, `"insufficient_quota"`, 1), kind: Answer},
		{name: "Groq rejects the call", status: 400, body: badCall, kind: BadCall},
		{name: "llama.cpp rejects the call", status: 500, body: `{"error":"Failed to parse input at pos 3"}`, kind: BadCall},
		{name: "a redirect", status: 307, kind: Redirect, retriedBy: "analyzer"},
		{name: "no connection", status: 502, cut: cassettes.CutUnreached, kind: Unreachable, retriedBy: everyone},
		{name: "an error inside a 200", status: 200, body: `{"error":"Busy"}`, kind: Transient, retriedBy: everyone},
		{name: "a sign-in page", status: 200, body: "<html>", kind: Transient, retriedBy: everyone},
		{name: "an unfinished stream", status: 200, body: start, kind: Transient, retriedBy: everyone},
		{name: "a cut after advice", status: 200, body: start, advice: "false", cut: cassettes.CutByProvider, kind: Transient, retriedBy: "runner analyzer"},
		{name: "a timeout", status: 408, kind: Transient, retriedBy: everyone},
		{name: "a conflict", status: 409, kind: Transient, retriedBy: everyone},
		{name: "overloaded", status: 529, kind: Transient, retriedBy: everyone},
		{name: "advice not to retry", status: 500, advice: "false", kind: Transient, retriedBy: "analyzer"},
		{name: "a rate limit", status: 429, kind: RateLimit, retriedBy: everyone},
		{name: "no quota", status: 429, body: noQuota, kind: NoCredit, retriedBy: "sdk analyzer"},
		{name: "payment required", status: 402, kind: NoCredit},
		{name: "too large", status: 413, kind: TooLong},
		{name: "a wrong key", status: 401, kind: BadKey},
		{name: "forbidden", status: 403, kind: Forbidden},
		{name: "not found", status: 404, kind: WrongAPI},
		{name: "a wrong method", status: 405, kind: WrongAPI},
		{name: "a bad request", status: 400, kind: Refused},
		{name: "advice to retry", status: 400, advice: "true", kind: Refused, retriedBy: everyone},

		{name: "other traffic", path: "/files", status: 200, body: `{"error":"x"}`, kind: Answer},
		{name: "other traffic, cut", path: "/files", status: 200, cut: cassettes.CutByProvider, kind: Transient, retriedBy: everyone},
		{name: "other traffic has no bad calls", path: "/files", status: 400, body: badCall, kind: Refused},
	} {
		o := Classify(&cassettes.Exchange{
			Request:  cassettes.Request{Method: "POST", URL: cmp.Or(c.path, "/v1/chat/completions")},
			Response: cassettes.Response{Status: c.status, Header: http.Header{"X-Should-Retry": {c.advice}}, Body: []byte(c.body), Cut: c.cut},
		})
		if o.Kind != c.kind {
			t.Errorf("%s: the kind is %q, want %q", c.name, o.Kind, c.kind)
		}
		for who, got := range map[string]bool{"sdk": o.Retryable, "runner": o.WorthRetrying(), "analyzer": o.MayBeRetried()} {
			if got != strings.Contains(c.retriedBy, who) {
				t.Errorf("%s: retried by the %s is %v", c.name, who, got)
			}
		}
	}
}
