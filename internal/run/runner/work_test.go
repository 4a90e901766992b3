package runner

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/run/spending"
	"github.com/tooltape/tooltape/internal/wire"
)

// testRow returns a selected row of up to three turns, whose prompt is its name.
func testRow(name string) *row {
	return &row{
		tags: tags{name, "1"}, label: name, subject: name, selected: true, cacheGroup: name,
		settings: &plan.Settings{API: "chat", Model: "m"}, maxTurns: 3,
		opening:    func() *request.Conversation { return &request.Conversation{Prompt: name} },
		toolResult: func(string, int) string { return "done" },
	}
}

// Recorded responses on the Chat API.
var (
	says = cassettes.Response{Status: 200, Body: []byte(
		`{"choices":[{"message":{"role":"assistant","content":"Hi"},"finish_reason":"stop"}],"usage":{"prompt_tokens":30,"completion_tokens":5}}`)}
	calls = cassettes.Response{Status: 200, Body: []byte(
		`{"choices":[{"message":{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":"f","arguments":"{}"}}]},"finish_reason":"tool_calls"}]}`)}
	badCall   = cassettes.Response{Status: 400, Body: []byte(`{"error":{"code":"tool_use_failed"}}`)}
	overload  = cassettes.Response{Status: 503, Body: []byte(`{"error":{"message":"busy"}}`)}
	redirects = cassettes.Response{Status: 307}
)

// recordingOf returns a finder that has the given responses, one for each turn.
func recordingOf(fresh bool, responses ...cassettes.Response) finder {
	return func(_ context.Context, _ *row, body []byte) (*cassettes.Exchange, error) {
		earlierTurns := len(gjson.GetBytes(body, `messages.#(role=="assistant")#`).Array())
		if earlierTurns >= len(responses) {
			return nil, nil
		}
		req := cassettes.Request{Method: "POST", URL: "/v1/chat/completions", Body: body}
		return &cassettes.Exchange{Request: req, Response: responses[earlierTurns], Superseded: fresh}, nil
	}
}

func TestPlanOfOneRow(t *testing.T) {
	for _, c := range []struct {
		name        string
		recording   finder
		state       rowState
		answered    int
		likely, max int // requests to pay for
	}{
		{"nothing recorded", recordingOf(false), missing, 0, 2, 3},
		{"answered at once", recordingOf(false, says), complete, 1, 0, 0},
		{"answered after a call", recordingOf(false, calls, says), complete, 2, 0, 0},
		{"interrupted after a call", recordingOf(false, calls), missing, 1, 1, 2},
		{"out of turns", recordingOf(false, calls, calls, calls, calls), complete, 3, 0, 0},
		{"failed after a call", recordingOf(false, calls, overload), failed, 1, 1, 2},
		{"redirected", recordingOf(false, redirects), failed, 0, 2, 3},
		{"a bad call is an answer", recordingOf(false, badCall), complete, 1, 0, 0},
		{"--fresh", recordingOf(true, calls, says), missing, 0, 2, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			w, err := planWork(t.Context(), request.APIs["chat"], []*row{testRow("a")}, c.recording)
			if err != nil {
				t.Fatal(err)
			}
			if got := w.tasks[0]; got.state != c.state || got.answeredTurns != c.answered {
				t.Errorf("state %d with %d answers, want state %d with %d", got.state, got.answeredTurns, c.state, c.answered)
			}
			if f := w.forecast(nil); f.recordedRequests != c.answered || f.likelyRequests != c.likely || f.maxRequests != c.max {
				t.Errorf("forecast %+v, want %d recorded, %d likely and at most %d", f, c.answered, c.likely, c.max)
			}
		})
	}
}

// A row that is not selected must be followed to its end even under --fresh,
// because the new take keeps only the answers that were looked up.
func TestPlanLooksUpRowsThatAreNotSelected(t *testing.T) {
	var rows []*row
	var want []string
	for i := range 50 {
		r := testRow(fmt.Sprint(i))
		r.selected = i%2 == 0
		rows = append(rows, r)
		if r.selected {
			want = append(want, r.label)
		}
	}
	w, err := planWork(t.Context(), request.APIs["chat"], rows, recordingOf(true, calls, says))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, pending := range w.withState(missing) {
		got = append(got, pending.label)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("rows to send, -want +got:\n%s", diff)
	}
	if w.answersFound != 25*2 {
		t.Errorf("found %d answers, want both answers of the 25 other rows", w.answersFound)
	}
}

func TestPlanReportsWhyItStopped(t *testing.T) {
	rows := []*row{testRow("a")}
	damaged := errors.New("damaged")
	unreadable := func(context.Context, *row, []byte) (*cassettes.Exchange, error) { return nil, damaged }
	if _, err := planWork(t.Context(), request.APIs["chat"], rows, unreadable); !errors.Is(err, damaged) {
		t.Errorf("with an unreadable recording: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := planWork(ctx, request.APIs["chat"], rows, recordingOf(false, says)); !errors.Is(err, errInterrupted) {
		t.Errorf("after an interrupt: %v", err)
	}
}

func TestForecastFollowsTheOldRecording(t *testing.T) {
	r := testRow("a")
	w := work{
		tasks:  []task{{row: r, requestSize: 1200}},
		sample: spending.SampleOf(1000, wire.Usage{Prompt: 500, Completion: 7}),
	}
	// The row took four turns before, but may now take only three.
	f := w.forecast(map[tags][]int{r.tags: {1000, 1100, 1400, 9000}})
	want := wire.Usage{Prompt: (1200 + 1300 + 1600) / 2, Completion: 3 * 7}
	if f.likelyRequests != 3 || f.usage != want {
		t.Errorf("got %+v, want 3 requests that use %+v", f, want)
	}
}
