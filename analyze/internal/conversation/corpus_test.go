package conversation

import (
	"path/filepath"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// Other projects' clients each send a history back in their own way.
func TestRealToolLoopsJoin(t *testing.T) {
	corpus := testenv.Corpus(t)
	for file, steps := range map[string]int{
		"go-vcr/anthropic-stream-thinking-tool.yaml":         2,
		"go-vcr/gemini-stream-parallel-tools.yaml":           2,
		"go-vcr/openai-chat-stream-parallel-tools.yaml":      2,
		"go-vcr/openai-responses-stream-parallel-tools.yaml": 2,
		"ruby-vcr/gemini-stream-empty-arguments.yaml":        4,
		"ruby-vcr/ollama-chat-stream-empty-arguments.yaml":   3,
		"vcrpy/anthropic-stream-tool-search.yaml":            2,
		"vcrpy/gemini-compat-chat-empty-tool-id.yaml":        2,
		"vcrpy/groq-chat-stream-error-event.yaml":            3,
		"vcrpy/openai-responses-stream-tool-search.yaml":     2,
		"vcrpy/openrouter-chat-429-retries.yaml":             1,
	} {
		r, err := cassettes.Open(filepath.Join(corpus, file))
		if err != nil {
			t.Fatal(err)
		}
		log, err := Read(r)
		if err != nil {
			t.Fatal(err)
		}
		if n := len(log.Conversations); n != 1 || len(log.Conversations[0]) != steps {
			t.Errorf("%s has %d conversations, want one of %d steps", file, n, steps)
		}
	}
}
