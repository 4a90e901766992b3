package lint

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/sweep/sweeptest"
)

// chat is a request that offers tools, each given as "name: description".
func chat(tools ...string) *cassettes.Exchange {
	var list []string
	for _, tool := range tools {
		name, description, _ := strings.Cut(tool, ": ")
		list = append(list, fmt.Sprintf(`{"type":"function","function":{"name":%q,"description":%q}}`, name, description))
	}
	return &cassettes.Exchange{Request: cassettes.Request{Method: "POST", URL: "http://127.0.0.1/v1/chat/completions",
		Body: fmt.Appendf(nil, `{"model":"m","messages":[],"tools":[%s]}`, strings.Join(list, ","))}}
}

func lintRecording(t *testing.T, m cassettes.Manifest, confusions []Confusion, exchanges ...*cassettes.Exchange) (r *Report, printed string) {
	t.Helper()
	r, err := Recording(&cassettes.Recording{Name: "tape", Manifest: m, Exchanges: func(yield func(*cassettes.Exchange, error) bool) {
		for _, e := range exchanges {
			if !yield(e, nil) {
				return
			}
		}
	}}, confusions, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	for _, format := range []string{"text", "markdown", "json"} {
		if err := r.Write(&out, format); err != nil {
			t.Fatal(err)
		}
	}
	return r, out.String()
}

func TestToolsInRequests(t *testing.T) {
	const rain, snow, wind = "rain: Gives the rain in a city", "snow: Gives the snow in a city", "wind: Gives the wind in a city"
	r, _ := lintRecording(t, cassettes.Manifest{}, []Confusion{{"snow", "rain", 2}, {"rain", "snow", 1}},
		chat(rain, snow), chat(wind, "x.y"), chat("x.y", wind), chat("rain: Rain.", snow), chat(wind, wind))
	expect(t, r.Findings, "exchange 1, x.y: OpenAI and Anthropic", "exchange 4, wind: an earlier tool", "(missing-description)", "exchange 3, rain: the description")
	if len(r.Pairs) != 1 || r.Pairs[0].Tools != [2]string{"rain", "snow"} || r.Pairs[0].Confused != 3 {
		t.Errorf("only rain and snow were offered together, but the pairs are %v", r.Pairs)
	}
}

func TestKeys(t *testing.T) {
	tail := strings.Repeat("Ab3", 20)
	e := chat()
	e.Request.URL += "?key=AIza" + tail[:35]
	e.Request.Header = http.Header{"X-Debug": {"Bearer sk-proj-" + tail}}
	e.Request.Body = []byte(`{"input":"line\nsk-ant-api03-` + tail + ` again sk-proj-` + tail + `",` +
		`"fine":"task-` + tail + ` sk-` + strings.Repeat("x", 40) + ` sk-learn-is-a-library-for-python x_hf_` + tail + `"}`)
	e.Response.Status = 200
	for _, piece := range []string{"use gh", "p_" + tail[:20], tail[20:36] + " here"} {
		e.Response.Body = fmt.Appendf(e.Response.Body, "data: {\"choices\":[{\"index\":0,\"delta\":{\"content\":%q}}]}\n\n", piece)
	}
	r, printed := lintRecording(t, cassettes.Manifest{}, nil, e)
	expect(t, r.Findings,
		"exchange 0, request URL: AIza… (39 characters) looks like a Google key",
		"request headers: sk-… (68 characters) looks like an OpenAI-style key",
		"request body: sk-ant-… (73 characters) looks like an Anthropic key",
		"model's answer: gh… (40 characters) looks like a GitHub token")
	if strings.Contains(printed, "Ab3") {
		t.Errorf("part of a key was printed:\n%s", printed)
	}
}

func TestPrivateRecordingShowsNoText(t *testing.T) {
	c := sweeptest.Catalog(2, 4, 4)
	for i := range 2 {
		v := &c.Domains[0].Families[0].Variants[i]
		v.Name, v.Description = fmt.Sprint(i, "canary"), "canary"
		v.Parameters = []byte(`{"$canary":{"type":"canary"},"canary":"canary"}`)
	}
	manifest, _ := json.Marshal(plan.Plan{Sweep: &plan.Sweep{Catalog: c, Private: true}})
	r, printed := lintRecording(t, cassettes.Manifest{Sealed: true, Plan: manifest}, []Confusion{{"0canary", "1canary", 4}}, chat("0canary", "1canary"))
	if strings.Contains(printed, "canary") || r.Errors != 8 || r.Pairs[0].Confused != 4 || !strings.HasPrefix(r.Tools[0].Name, "target-") {
		t.Error(printed)
	}
}
