package proxytest_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/tooltape/tooltape/proxy"
	"github.com/tooltape/tooltape/proxy/proxytest"
)

// The cassette was recorded from a scripted provider, not from a model.
func ExampleNew() {
	t := new(stubT) // in a test, its *testing.T
	defer t.end()

	config := openai.DefaultConfig("no key is needed")
	config.HTTPClient, config.BaseURL = proxytest.New(t, "testdata/capital.yaml")
	answer, err := openai.NewClientWithConfig(config).CreateChatCompletion(context.Background(), openai.ChatCompletionRequest{
		Model:    "my-model",
		Messages: []openai.ChatCompletionMessage{{Role: "user", Content: "What is the capital of Norway?"}},
	})
	if err != nil {
		t.Fatalf("%v", err)
	}
	fmt.Println(answer.Choices[0].Message.Content)
	// Output: Oslo, says the script.
}

func TestCapital(t *testing.T) {
	config := openai.DefaultConfig(os.Getenv("OPENAI_API_KEY"))
	config.HTTPClient, config.BaseURL = proxytest.New(t, "testdata/capital.yaml")

	answer, err := openai.NewClientWithConfig(config).CreateChatCompletion(t.Context(), openai.ChatCompletionRequest{
		Model:    "my-model",
		Messages: []openai.ChatCompletionMessage{{Role: "user", Content: "What is the capital of Norway?"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if text := answer.Choices[0].Message.Content; !strings.Contains(text, "Oslo") {
		t.Errorf("the answer is %q", text)
	}
}

// A TLS test server has a certificate that only its own client trusts. Give the
// proxy that client's transport to record from it.
func ExampleTransport() {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "hello over TLS")
	}))
	defer server.Close()
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	t := new(stubT) // in a test, its *testing.T
	defer t.end()

	record := func(o *proxy.Options) { o.Record = true } // the same as TOOLTAPE_RECORD=1
	client, baseURL := proxytest.New(t, filepath.Join(dir, "hello.yaml"), record,
		proxytest.Upstream(server.URL), proxytest.Transport(server.Client().Transport))
	client.Timeout = time.Minute
	response, err := client.Get(baseURL + "/greeting")
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s\n", response.Header.Get("X-Tooltape"), body)
	// Output: recorded: hello over TLS
}
