package fakeprovider

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/wire"
)

var fullReply = Reply{Text: "Looking.", Reasoning: "Hm.", Search: "weather", Input: 30, Calls: []wire.Call{{Name: "forecast", Arguments: `{"city":"Oslo"}`}}}

func TestFailuresAreFailures(t *testing.T) {
	for dialect, path := range map[wire.Dialect]string{
		wire.Chat: "/v1/chat/completions", wire.Responses: "/v1/responses", wire.Anthropic: "/v1/messages",
		wire.Gemini: "/v1beta/models/m:streamGenerateContent?alt=sse",
	} {
		for i, reply := range []Reply{fullReply, {}, {Status: 429}, {Error: "busy"}, {Text: "Hello", Unfinished: true}, {Text: "Hello", Cut: true}} {
			server := httptest.NewServer(New(InTurn(reply)))
			resp, err := http.Post(server.URL+path, "application/json", strings.NewReader(`{"model":"m","stream":true,"max_tokens":1,"messages":[]}`))
			if err != nil {
				t.Fatal(err)
			}
			body, err := io.ReadAll(resp.Body)
			server.Close()
			if failure := wire.DecodeTurn(dialect, resp.StatusCode, body).Failure(); (failure != "") != (i >= 2) || (err != nil) != reply.Cut {
				t.Errorf("%s, %+v: the failure is %q and the read gave %v:\n%s", dialect, reply, failure, err, body)
			}
		}
	}
}

func TestSDKsAccumulateTheStreams(t *testing.T) {
	server := httptest.NewServer(New(InTurn(fullReply)))
	defer server.Close()
	out, err := exec.Command(testenv.Python(t), filepath.Join(testenv.Root(t), "testdata/sdk/accumulate.py"), server.URL).CombinedOutput()
	if want := strings.Repeat("Looking. forecast Oslo 30\n", 4); err != nil || string(out) != want {
		t.Errorf("%v\n%s", err, out)
	}
}
