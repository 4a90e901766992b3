package runner

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// inProcess answers every request with a handler, whatever its host. It opens no connection.
type inProcess struct{ http.Handler }

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	p.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

// A billedRun is a suite of 20 cases and about 10,000 tokens of tools, and a
// provider that bills for it. Each row is one call and one reply.
type billedRun struct {
	Options
	suite EvalOptions
	till  fakeprovider.Till
}

func newBilledRun(t *testing.T, api, upstream, system string) *billedRun {
	folder := t.TempDir()
	var tools, cases []string
	for i := range 20 {
		tools = append(tools, fmt.Sprintf(`{"name":"t%d","description":%q}`, i, strings.Repeat("word ", 390)))
		cases = append(cases, fmt.Sprintf("{id: c%d, prompt: Do job %[1]d.}", i))
	}
	for name, text := range map[string]string{
		"tools.json": "[" + strings.Join(tools, ",") + "]",
		"suite.yaml": system + "\nserver: {file: tools.json}\nstubs: {'*': Done.}\ncases: [" + strings.Join(cases, ",") + "]",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	file, err := suite.Load(filepath.Join(folder, "suite.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	run := &billedRun{suite: EvalOptions{Suite: file, Reps: 1}}
	provider := fakeprovider.New(run.till.Charge(func(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
		reply := fakeprovider.Reply{Text: "Done."}
		if len(p.Messages) == 1 {
			reply = fakeprovider.Call("t0", "")
		}
		reply.Delay = 5 * time.Millisecond
		return reply
	}))
	run.Options = Options{
		Cassette: filepath.Join(folder, "run.yaml"), Store: filepath.Join(folder, "store.db"),
		API: api, Model: "gpt-5.6", Upstream: upstream, KeyEnv: "TOOLTAPE_NO_KEY", Parallel: 8, Timeout: time.Minute,
		Prices: plan.OnePrice(&plan.Price{Input: 100, Cached: 10}), Notes: io.Discard, transport: inProcess{provider},
	}
	return run
}

func (r *billedRun) eval(t *testing.T) error {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	_, err := Eval(ctx, r.Options, r.suite)
	return err
}

// dollars returns the provider's bill at the run's price.
func (r *billedRun) dollars() float64 { return r.till.Bill().InputCost() * 100 / 1e6 }

const (
	openAIHome  = "https://api.openai.com/v1" // reached only through inProcess
	otherServer = "http://provider.test/v1"
)

func TestCachingCutsTheBill(t *testing.T) {
	for _, c := range []struct {
		name, api, upstream, system, extraBody string
		cheap                                  bool
	}{
		{"chat", "chat", openAIHome, "system: Be brief.", "", true},
		{"responses", "responses", openAIHome, "system: Be brief.", "", true},
		{"responses with no system prompt", "responses", openAIHome, "", "", true},
		{"anthropic", "anthropic", otherServer, "system: Be brief.", "", true},
		{"another server gets no marks", "chat", otherServer, "system: Be brief.", "", false},
		{"the marks are turned off", "chat", openAIHome, "system: Be brief.", `{"prompt_cache_key":null}`, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			run := newBilledRun(t, c.api, c.upstream, c.system)
			var notes bytes.Buffer
			run.Notes, run.ExtraBody = &notes, c.extraBody
			if err := run.eval(t); err != nil {
				t.Fatal(err)
			}
			bill := run.till.Bill()
			ratio := bill.InputCost() / float64(bill.Input)
			t.Logf("%.3f of the uncached price: %+v", ratio, bill)
			if cheap := ratio <= 0.2; cheap != c.cheap || bill.Input < 40*10_000 {
				t.Errorf("paid %.3f of the uncached price: %+v", ratio, bill)
			}
			if want := plain.Money(run.dollars()); !strings.Contains(notes.String(), want) {
				t.Errorf("the bill is %s, but the run says:\n%s", want, &notes)
			}

			if err := run.eval(t); err != nil || run.till.Bill() != bill {
				t.Errorf("running again was not free: %v", err)
			}
			run.Offline = true
			if err := run.eval(t); err != nil {
				t.Errorf("offline: %v", err)
			}
		})
	}
}

func TestEachToolListIsWrittenOnce(t *testing.T) {
	// Half of the cases have a host tool too. Only one list can be warmed by the run's first request.
	run := newBilledRun(t, "anthropic", otherServer, "host_tools: [{name: a, optional: true}]")
	cases := run.suite.Suite.Suite.Cases
	for i := range cases[10:] {
		cases[10+i].HostTools = []string{"a"}
	}
	if err := run.eval(t); err != nil {
		t.Fatal(err)
	}
	bill := run.till.Bill()
	if writes := bill.Written / (bill.Input / 41); writes != 2 {
		t.Errorf("two tool lists were written %d times: %+v", writes, bill)
	}
}

func TestTheBillKeepsToTheBudget(t *testing.T) {
	const dearestRequest = 1.3 // 10,000 tokens and a few, written at 1.25 times $100 a million
	for _, parallel := range []int{1, 4} {
		// Without marks, every case pays for writing the tools again.
		run := newBilledRun(t, "chat", otherServer, "")
		run.Parallel, run.Budget = parallel, new(20.0)
		err := run.eval(t)
		t.Logf("--parallel %d: billed $%.2f", parallel, run.dollars())
		if err == nil || !strings.Contains(err.Error(), "--budget") {
			t.Errorf("the run ended with %v", err)
		}
		if over := run.dollars() - 20; over > float64(parallel)*dearestRequest || over < -5 {
			t.Errorf("--parallel %d: billed $%.2f on a budget of $20", parallel, run.dollars())
		}
	}
}
