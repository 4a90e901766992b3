package proxy_test

import (
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/tooltape/tooltape/proxy"
)

func TestASlowAnswerKeepsItsRequestsPlace(t *testing.T) {
	var arrivals atomic.Int64
	release := make(chan struct{})
	b := newBench(t, func(w http.ResponseWriter, r *http.Request) {
		n := arrivals.Add(1)
		w.(http.Flusher).Flush()
		if n == 1 {
			select {
			case <-release:
			case <-r.Context().Done():
			}
		}
		fmt.Fprint(w, "answer ", n)
	})
	r := b.record(proxy.Options{})
	slow := r.open("/v1/lookup", "same")
	defer slow.Body.Close()
	r.post("/v1/lookup", "same")
	r.post("/v1/lookup", "other")
	close(release)
	if _, err := io.ReadAll(slow.Body); err != nil {
		t.Fatal(err)
	}
	r.finish()

	var bodies []string
	for _, e := range b.exchanges() {
		bodies = append(bodies, string(e.Response.Body))
	}
	if got, want := fmt.Sprint(bodies), "[answer 1 answer 2 answer 3]"; got != want {
		t.Errorf("the cassette has %s, want %s", got, want)
	}
}
