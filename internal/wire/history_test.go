package wire_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/internal/wire"
)

func TestAPromptReaderAgreesWithDecodePrompt(t *testing.T) {
	entries := []string{
		`{"role":"user","content":"hi \"there\"]"}`,
		`{"role":"system","content":"be brief"}`,
		`{"role":"assistant","content":"ok","tool_calls":[{"id":"1","function":{"name":"f","arguments":"{}"}}]}`,
		`{"role":"assistant","content":[{"type":"text","text":"so"}]}`,
		`{"role":"tool","tool_call_id":"1","content":"done"}`,
		`{"type":"function_call","call_id":"2","name":"g","arguments":"{}"}`,
		`{"type":"function_call_output","call_id":"2","output":"x"}`,
	}
	layouts := []string{
		`{"model":"m","messages":[%s],"tools":[{"name":"f"}],"stream":true}`,
		"\ufeff {\"tools\":[{\"name\":\"f\"}], \"system\":\"s\", \"messages\": [%s ]}\n",
		`{"input":[%s],"instructions":"first"}`,
		`{"messages":[%s`,
	}
	random := rand.New(rand.NewPCG(1, 1))
	var reader wire.PromptReader
	histories := make([][]string, 12)
	for range 600 {
		i := random.IntN(len(histories))
		histories[i] = append(histories[i], entries[random.IntN(len(entries))])
		dialect := []wire.Dialect{wire.Chat, wire.Anthropic, wire.Responses}[i%3]
		body := fmt.Appendf(nil, layouts[i%4], strings.Join(histories[i], ","))
		if diff := cmp.Diff(wire.DecodePrompt(dialect, "", body), reader.Read(dialect, "", body)); diff != "" {
			t.Fatalf("%s as %s:\n%s", body, dialect, diff)
		}
	}
}

// FuzzPromptReader grows a request in the middle, as a conversation does. Whatever
// the reader has seen, each request must read as it does alone, and stay that way.
func FuzzPromptReader(f *testing.F) {
	f.Add(`{"system":"s","messages":[{"role":"user","content":"a"}`, `,{"role":"assistant","content":"b"}`, `,{"role":"tool"}`, `],"tools":[{"name":"f"}]}`)
	f.Add(`{"input":[{"role":"system","content":"s"},"a"`, `,{"type":"function_call","name":"f"}`, `,"b"`, `],"instructions":"first"}`)
	f.Add("\ufeff"+`{"contents":[{"parts":[{"text":"a"}]}`, `,{"role":"model","parts":[{"text":"b"}]}`, `,{}`, " ]}\n")
	f.Add(`{"messages" xxxx["a","b"`, `,"c"`, `,"d"`, `]}`)
	f.Add(`{"input":["a""b"`, `,"c"`, `,"d"`, `]}`)
	dialects := []wire.Dialect{wire.Chat, wire.Responses, wire.Anthropic, wire.Gemini, wire.Interactions, wire.Converse, wire.Ollama}
	f.Fuzz(func(t *testing.T, start, first, second, end string) {
		bodies := []string{start + end, start + first + end, start + first + second + end, start + second + end}
		var reader wire.PromptReader
		for _, dialect := range dialects {
			var prompts []wire.Prompt
			for _, body := range bodies {
				prompts = append(prompts, reader.Read(dialect, "", []byte(body)))
			}
			for i, body := range bodies {
				if want := wire.DecodePrompt(dialect, "", []byte(body)); !reflect.DeepEqual(want, prompts[i]) {
					t.Fatalf("%q as %s: -alone +in turn:\n%s", body, dialect, cmp.Diff(want, prompts[i]))
				}
			}
		}
	})
}
