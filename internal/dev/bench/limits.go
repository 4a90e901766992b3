//go:build unix

package main

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"

	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/internal/dev/bench/workload"
)

// An answerMap maps the hash of a request to its answer.
type answerMap map[uint64][]byte

func writeAnswers(path string, exchanges []workload.Exchange) error {
	answers := answerMap{}
	for _, e := range exchanges {
		answers[xxh3.Hash(e.Request)] = e.Answer
	}
	var file bytes.Buffer
	if err := gob.NewEncoder(&file).Encode(answers); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

// bareServer only looks up each answer and sends it. It shows how fast replay could be
// at best.
func bareServer(path string) error {
	handler, err := bareHandler(path)
	if err != nil {
		return err
	}
	return serve(handler)
}

func bareHandler(path string) (http.HandlerFunc, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var answers answerMap
	if err := gob.NewDecoder(file).Decode(&answers); err != nil {
		return nil, err
	}
	return func(w http.ResponseWriter, r *http.Request) {
		workload.WithBody(r, func(body []byte) {
			answer := answers[xxh3.Hash(body)]
			w.Header().Set("Content-Type", workload.EventStream)
			w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
			_, _ = w.Write(answer) // the client checks it
		})
	}, nil
}

// bareProxy only forwards requests and streams the answers back. It shows how fast
// recording could be at best.
func bareProxy(upstream string) error {
	transport := &http.Transport{MaxIdleConnsPerHost: 4 * workload.Connections}
	buffers := sync.Pool{New: func() any { return new([32 << 10]byte) }}
	forward := func(w http.ResponseWriter, r *http.Request, body []byte) error {
		out, err := http.NewRequest(r.Method, upstream+r.RequestURI, bytes.NewReader(body))
		if err != nil {
			return err
		}
		out.Header = r.Header
		response, err := transport.RoundTrip(out)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		maps.Copy(w.Header(), response.Header)
		w.WriteHeader(response.StatusCode)
		buffer := buffers.Get().(*[32 << 10]byte)
		defer buffers.Put(buffer)
		_, err = io.CopyBuffer(flushing{w}, response.Body, buffer[:])
		return err
	}
	return serve(func(w http.ResponseWriter, r *http.Request) {
		workload.WithBody(r, func(body []byte) {
			if err := forward(w, r, body); err != nil {
				http.Error(w, err.Error(), http.StatusBadGateway)
			}
		})
	})
}

type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(p []byte) (int, error) {
	defer f.w.(http.Flusher).Flush()
	return f.w.Write(p)
}

// serve listens on loopback until SIGTERM.
func serve(handler http.HandlerFunc) error {
	stopped := make(chan os.Signal, 1)
	signal.Notify(stopped, syscall.SIGTERM)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go func() { _ = http.Serve(listener, handler) }() // it ends with the process
	fmt.Println("listening on", listener.Addr())
	<-stopped
	return nil
}
