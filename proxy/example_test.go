package proxy_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/tooltape/tooltape/proxy"
)

// A TLS test server has a certificate that only its own client trusts. Give the
// proxy that client's transport to record from it.
func ExampleOptions_transport() {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "hello over TLS")
	}))
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	get := func(options proxy.Options) {
		p, err := proxy.Open(filepath.Join(dir, "hello.yaml"), options)
		if err != nil {
			log.Fatal(err)
		}
		client := &http.Client{Transport: p, Timeout: time.Minute}
		response, err := client.Get(server.URL + "/greeting")
		if err != nil {
			log.Fatal(err)
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %s\n", response.Header.Get("X-Tooltape"), body)
		if _, err := p.Close(proxy.Done); err != nil {
			log.Fatal(err)
		}
	}

	get(proxy.Options{Record: true, Upstreams: []string{server.URL}, Transport: server.Client().Transport})
	server.Close()
	get(proxy.Options{})
	// Output:
	// recorded: hello over TLS
	// replayed: hello over TLS
}
