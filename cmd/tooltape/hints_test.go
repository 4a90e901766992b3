package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
)

// These tests follow the hint that a miss prints. The same run must then pass,
// and a change that is not noise must still miss.

// A hintSandbox has a provider that answers every request, or hangs if it is asked to.
type hintSandbox struct {
	*sandbox
	provider string
	hanging  chan bool // gets a value whenever the provider begins to hang
}

func newHintSandbox(t *testing.T) hintSandbox {
	t.Parallel()
	s := hintSandbox{sandbox: newSandbox(t), hanging: make(chan bool, 1)}
	s.provider = s.listen(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !strings.Contains(string(body), "hang") {
			_, _ = io.WriteString(w, "{}")
			return
		}
		if strings.Contains(string(body), "midway") {
			_, _ = io.WriteString(w, "data: {}\n\n")
			_ = http.NewResponseController(w).Flush()
		}
		s.hanging <- true
		<-r.Context().Done()
	})).URL
	return s
}

// run gives a shell the command line, as a user would paste it. It then sends the
// bodies, as a client that stops at its first error, and checks the exit code.
func (s hintSandbox) run(code int, commandLine string, bodies ...string) (stderr string) {
	s.t.Helper()
	p := s.start("sh", "-c", "exec "+commandLine+` "$@"`, "sh")
	for _, body := range bodies {
		status, _, err := p.send("POST", p.url+"/generate", nil, body)
		s.must(err)
		if status != http.StatusOK {
			break
		}
	}
	return p.exits(code)
}

func (s hintSandbox) record(bodies ...string) {
	s.t.Helper()
	s.run(0, "tooltape record run --upstream openai="+s.provider, bodies...)
}

var flagsHint = regexp.MustCompile(`let any value there match:\n  (.*)`)

// follow replays the bodies, checks the hint, and replays them again with it. It
// returns the command line that passed.
func (s hintSandbox) follow(wantHint string, bodies ...string) (commandLine string) {
	s.t.Helper()
	stderr := s.run(1, "tooltape replay run", bodies...)
	hint := flagsHint.FindStringSubmatch(stderr)
	if hint == nil || hint[1] != wantHint {
		s.t.Fatalf("want the hint %s in:\n%s", wantHint, stderr)
	}
	commandLine = "tooltape replay run " + hint[1]
	s.mentions(s.run(0, commandLine, bodies...), fmt.Sprint(len(bodies), " replayed"))
	return commandLine
}

func TestHintForRandomCallIDsHoldsOnLaterTurns(t *testing.T) {
	for _, dialect := range []struct{ name, request, callAndResult, hint string }{
		{
			"gemini", `{"contents":[{"role":"user","parts":[{"text":"Where are my orders?"}]}%s]}`,
			`,{"role":"model","parts":[{"functionCall":{"id":"%[1]s","name":"find","args":{"id":"%[2]s"}}}]}` +
				`,{"role":"user","parts":[{"functionResponse":{"id":"%[1]s","name":"find","response":{"ok":true}}}]}`,
			`--ignore '$.contents[*].parts[*].functionCall.id' --ignore '$.contents[*].parts[*].functionResponse.id'`,
		},
		{
			"openai", `{"messages":[{"role":"user","content":"Where are my orders?"}%s]}`,
			`,{"role":"assistant","tool_calls":[{"id":"%[1]s","function":{"name":"find","arguments":"%[2]s"}}]}` +
				`,{"role":"tool","tool_call_id":"%[1]s","content":"ok"}`,
			`--ignore '$.messages[*].tool_calls[*].id' --ignore '$.messages[*].tool_call_id'`,
		},
	} {
		t.Run(dialect.name, func(t *testing.T) {
			turns := func(orders ...string) (bodies []string) {
				history := ""
				bodies = append(bodies, fmt.Sprintf(dialect.request, history))
				for _, order := range orders {
					history += fmt.Sprintf(dialect.callAndResult, "pyd_ai_"+rand.Text()+rand.Text(), order)
					bodies = append(bodies, fmt.Sprintf(dialect.request, history))
				}
				return bodies
			}
			s := newHintSandbox(t)
			s.record(turns("a", "b", "c")...)
			replay := s.follow(dialect.hint, turns("a", "b", "c")...)
			s.mentions(s.run(1, replay, turns("a", "b", "d")...), "3 replayed, 1 missed")
		})
	}
}

func TestHintMasksTheDateAlone(t *testing.T) {
	request := func(today, closed string) string {
		return `{"messages":[{"role":"system","content":"You book rooms. Today is ` + today + `. We are closed on ` + closed + `."}]}`
	}
	s := newHintSandbox(t)
	s.record(request("Saturday, December 26, 2026", "Friday, January 1, 2027"))
	replay := s.follow(`--mask 'Today is \w+, \w+ \d+, \d+'`, request("Sunday, December 27, 2026", "Friday, January 1, 2027"))
	s.run(0, replay, request("Monday, May 3, 2027", "Friday, January 1, 2027"))
	s.run(1, replay, request("Monday, May 3, 2027", "Tuesday, May 4, 2027"))
}

func TestHintIgnoresTheFieldsOfANewSDK(t *testing.T) {
	const added = `,"store":false,"parallel_tool_calls":true,"service_tier":"auto","stream":false,"logprobs":false`
	request := func(prompt, fields string) string {
		return `{"model":"m","messages":[{"role":"user","content":"` + prompt + `"}]` + fields + `}`
	}
	// This prompt is nearer in size to the first request with its new fields, and shares their words.
	const decoy = "Rain in Rome? Set store false, parallel_tool_calls true, service_tier auto, stream false, logprobs false"
	s := newHintSandbox(t)
	s.record(request("Rain in Oslo?", ""), request(decoy, ""))
	replay := s.follow(`--ignore '$.logprobs' --ignore '$.parallel_tool_calls' --ignore '$.service_tier' --ignore '$.store' --ignore '$.stream'`,
		request("Rain in Oslo?", added), request(decoy, added))
	s.run(1, replay, request("Rain in Bern?", added))
}

func TestHintToRecordAgainKeepsTheUpstream(t *testing.T) {
	s := newHintSandbox(t)
	s.record(`{"model":"old"}`)
	stderr := s.run(1, "tooltape replay run", `{"model":"new"}`)
	_, hint, _ := strings.Cut(stderr, "record it:\n  ")
	hint, _, _ = strings.Cut(hint, " -- ")
	if hint != "tooltape record run.yaml --upstream openai="+s.provider { // any other command must not be run
		t.Fatalf("the hint is %q in:\n%s", hint, stderr)
	}
	s.mentions(s.run(0, hint, `{"model":"new"}`), "1 recorded")
	s.run(0, "tooltape replay run", `{"model":"new"}`)
}

func TestAClientThatTimedOutTimesOutAgain(t *testing.T) {
	s := newHintSandbox(t)
	send := func(ctx context.Context, p *liveProxy, body string) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url+"/generate", strings.NewReader(body))
		s.must(err)
		response, err := http.DefaultTransport.RoundTrip(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		_, err = io.ReadAll(response.Body)
		return err
	}
	bodies := []string{"hang at once", "hang midway"}
	p := s.start("tooltape", "record", "run", "--upstream", s.provider)
	for _, body := range bodies {
		ctx, giveUp := context.WithCancel(t.Context())
		go func() {
			<-s.hanging
			time.AfterFunc(200*time.Millisecond, giveUp)
		}()
		if err := send(ctx, p, body); !errors.Is(err, context.Canceled) {
			t.Fatalf("recording %q gave %v", body, err)
		}
	}
	p.exits(0)

	timesOutAgain := func(args ...string) {
		p := s.start(args...)
		for _, body := range bodies {
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			if err := send(ctx, p, body); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%q with %q gave %v, want a timeout", args, body, err)
			}
			cancel()
		}
		p.exits(0)
	}
	timesOutAgain("tooltape", "replay", "run")

	// A long wait is sat through only on request.
	s.write("run.yaml", regexp.MustCompile(`duration: .*`).ReplaceAllString(s.files("run.yaml")["run.yaml"], "duration: 10m"))
	s.mentions(s.run(0, "tooltape replay run", bodies[0]), "gave up on this request after 10m0s", "replay with --speed 1")
	timesOutAgain("tooltape", "replay", "run", "--speed", "1")
}
