// Govcr puts go-vcr behind a reverse proxy, for the benchmark. It is a module of
// its own so that it can be built with any version of go-vcr.
//
//	govcr record|replay CASSETTE UPSTREAM   serve until SIGTERM
//	govcr load CASSETTE                     print its length and the seconds to load it
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"gopkg.in/dnaeon/go-vcr.v4/pkg/cassette"
	"gopkg.in/dnaeon/go-vcr.v4/pkg/recorder"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "load":
		err = load(args[1])
	case len(args) == 3 && args[0] == "record":
		err = serve(recorder.ModeRecordOnly, args[1], args[2])
	case len(args) == 3 && args[0] == "replay":
		err = serve(recorder.ModeReplayOnly, args[1], args[2])
	default:
		log.Fatal("usage: govcr record|replay CASSETTE UPSTREAM, or govcr load CASSETTE")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func load(path string) error {
	start := time.Now()
	c, err := cassette.Load(strings.TrimSuffix(path, ".yaml"))
	if err == nil {
		fmt.Println(len(c.Interactions), time.Since(start).Seconds())
	}
	return err
}

type bodyKey struct{}

// matches compares the method, path, query and body exactly. It ignores the host,
// because the provider's port differs between runs. go-vcr's default matcher is
// slower: it parses and copies the request again for every recorded one.
func matches(r *http.Request, recorded cassette.Request) bool {
	return r.ContentLength == recorded.ContentLength && r.Context().Value(bodyKey{}).(string) == recorded.Body &&
		r.Method == recorded.Method && strings.HasSuffix(recorded.URL, r.URL.RequestURI())
}

func dropKey(i *cassette.Interaction) error {
	i.Request.Headers.Del("Authorization")
	return nil
}

func serve(mode recorder.Mode, path, upstream string) error {
	stopped, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	target, err := url.Parse(upstream)
	if err != nil {
		return err
	}
	vcr, err := recorder.New(strings.TrimSuffix(path, ".yaml"),
		recorder.WithMode(mode),
		recorder.WithMatcher(matches),
		recorder.WithSkipRequestLatency(true),
		recorder.WithHook(dropKey, recorder.BeforeSaveHook),
		recorder.WithRealTransport(&http.Transport{MaxIdleConnsPerHost: 64}))
	if err != nil {
		return err
	}
	proxy := &httputil.ReverseProxy{Transport: vcr, Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body strings.Builder
		body.Grow(int(max(r.ContentLength, 0)))
		if _, err := io.Copy(&body, r.Body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(strings.NewReader(body.String()))
		// go-vcr returns the whole answer at once, so flushing would only add writes.
		unflushed := struct{ http.ResponseWriter }{w}
		proxy.ServeHTTP(unflushed, r.WithContext(context.WithValue(r.Context(), bodyKey{}, body.String())))
	})}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go func() { _ = server.Serve(listener) }() // it returns when closed
	fmt.Println("listening on", listener.Addr())
	<-stopped.Done()
	server.Close()
	return vcr.Stop()
}
