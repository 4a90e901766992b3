package runner

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/wire"
	"github.com/tooltape/tooltape/proxy"
)

// testExecutor returns an executor that records from a local provider.
func testExecutor(t *testing.T, provider http.Handler) *executor {
	server := httptest.NewServer(provider)
	t.Cleanup(server.Close)
	base, err := url.Parse(server.URL + "/v1")
	if err != nil {
		t.Fatal(err)
	}
	p, err := proxy.Open(filepath.Join(t.TempDir(), "run.yaml"), proxy.Options{Record: true, Upstreams: []string{base.String()}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = p.Close(proxy.Done) })
	return &executor{
		client:  client{endpoint: endpoint{api: request.APIs["chat"], base: base}, proxy: p},
		options: Options{Parallel: 1, Timeout: time.Minute, Notes: io.Discard},
		rowNoun: "row",
	}
}

// planAndExecute runs one batch of rows that have the given names.
func planAndExecute(t *testing.T, x *executor, names ...string) (ending, error) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var rows []*row
	for _, name := range names {
		rows = append(rows, testRow(name))
	}
	w, err := planWork(ctx, x.api, rows, x.lookUp)
	if err != nil {
		t.Fatal(err)
	}
	return x.execute(ctx, w)
}

func TestBatchesShareOneBudget(t *testing.T) {
	provider := fakeprovider.New(fakeprovider.InTurn(fakeprovider.Reply{Text: "Hi", Output: 100}))
	x := testExecutor(t, provider)
	x.spending.Prices, x.spending.Budget = plan.OnePrice(&plan.Price{Output: 10_000}), new(3.5) // $1 an answer

	if end, err := planAndExecute(t, x, "a", "b"); end != allAnswered || err != nil {
		t.Fatalf("the first batch ended as %d: %v", end, err)
	}
	end, err := planAndExecute(t, x, "c", "d")
	if end != unfinished || err == nil || !strings.Contains(err.Error(), "--budget of $3.50\n1 of 2 rows") {
		t.Errorf("the second batch ended as %d: %v", end, err)
	}
	if provider.Requests() != 3 {
		t.Errorf("sent %d requests, want 3", provider.Requests())
	}
}

func TestHowABatchEnds(t *testing.T) {
	retryAtOnce := map[string]string{"Retry-After": "0"}
	for _, c := range []struct {
		name     string
		row      string // the row that fails; "largest" is sent first
		reply    fakeprovider.Reply
		end      ending
		requests int
	}{
		{"a refused row", "b", fakeprovider.Reply{Status: 400}, restRefused, 3},
		{"a server error", "b", fakeprovider.Reply{Status: 503, Header: retryAtOnce}, unfinished, 2 + maxAttempts},
		{"a rate limit", "b", fakeprovider.Reply{Status: 429, Header: retryAtOnce}, unfinished, 2 + maxAttemptsWhenRateLimited},
		{"no credit", "a", fakeprovider.Reply{Status: 429, Code: "insufficient_quota"}, unfinished, 2},
		{"a bad key", "largest", fakeprovider.Reply{Status: 401}, stoppedBeforeAnyAnswer, 1},
		{"the largest request is refused", "largest", fakeprovider.Reply{Status: 400}, stoppedBeforeAnyAnswer, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			provider := fakeprovider.New(func(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
				if p.Messages[0].Text == c.row {
					return c.reply
				}
				return fakeprovider.Reply{Text: "Hi"}
			})
			end, err := planAndExecute(t, testExecutor(t, provider), "a", "b", "largest")
			if end != c.end || err == nil || provider.Requests() != c.requests {
				t.Errorf("ended as %d after %d requests, want %d after %d and an error: %v", end, provider.Requests(), c.end, c.requests, err)
			}
		})
	}
}
