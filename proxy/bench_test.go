package proxy_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/bench/workload"
	"github.com/tooltape/tooltape/proxy"
	"github.com/tooltape/tooltape/store"
)

// These are for profiling: the client and the provider share the process.
// An operation is one exchange. internal/dev/bench takes the published figures.

func BenchmarkRecord(b *testing.B) {
	exchanges := workload.New(b.N)
	provider := httptest.NewServer(workload.NewProvider(exchanges))
	defer provider.Close()
	take, err := store.Store{}.Begin(filepath.Join(b.TempDir(), "run.yaml"), store.Extend)
	if err != nil {
		b.Fatal(err)
	}
	defer take.Close()
	p, err := proxy.New(take, proxy.Options{Record: true, Upstreams: []string{provider.URL + "/v1"}})
	if err != nil {
		b.Fatal(err)
	}
	driveWorkload(b, p, exchanges)
	if summary, err := p.Close(proxy.Done); err != nil || summary.Recorded != b.N {
		b.Fatalf("recorded %d of %d: %v", summary.Recorded, b.N, err)
	}
}

func BenchmarkReplay(b *testing.B) {
	exchanges := workload.New(min(b.N, 10_000))
	p := replayWorkload(b, exchanges)
	driveWorkload(b, p, slices.Repeat(workload.Shuffled(exchanges), b.N/len(exchanges)+1)[:b.N])
}

func BenchmarkMiss(b *testing.B) {
	exchanges := workload.New(2_000)
	server := httptest.NewServer(replayWorkload(b, exchanges))
	defer server.Close()
	client, err := workload.Dial(server.Listener.Addr().String())
	if err != nil {
		b.Fatal(err)
	}
	defer client.Close()
	ask := func(request []byte) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				if status, _, err := client.Post(request); status != http.StatusUnprocessableEntity {
					b.Fatalf("status %d: %v", status, err)
				}
			}
		}
	}
	b.Run("one word", ask(exchanges[1_000].Reworded()))
	b.Run("unlike any", ask(workload.Stranger()))
}

func replayWorkload(b *testing.B, exchanges []workload.Exchange) *proxy.Proxy {
	path := filepath.Join(b.TempDir(), "run.yaml")
	if err := cassettes.Write(path, workload.Recording(exchanges)); err != nil {
		b.Fatal(err)
	}
	p, err := proxy.Open(path, proxy.Options{Repeat: true})
	if err != nil {
		b.Fatal(err)
	}
	return p
}

func driveWorkload(b *testing.B, p *proxy.Proxy, exchanges []workload.Exchange) {
	server := httptest.NewServer(p)
	defer server.Close()
	b.ReportAllocs()
	b.ResetTimer()
	defer b.StopTimer()
	if _, err := workload.Drive(b.Context(), server.Listener.Addr().String(), exchanges); err != nil {
		b.Fatal(err)
	}
}
