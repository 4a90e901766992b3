package proxytest_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sashabaranov/go-openai"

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
