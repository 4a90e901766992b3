package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
)

// answer returns a Chat Completions stream that says a few words and calls v. The ids,
// words, arguments, token counts and padding differ in each answer.
func (m *material) answer(r *rand.Rand, v catalog.Variant) []byte {
	const fragments = 6 // of the arguments
	head := fmt.Sprintf(`data: {"id":"chatcmpl-%s","object":"chat.completion.chunk","created":%d,"model":"%s","system_fingerprint":"fp_4c0e8a71d%d",`,
		token(r, 29), 1_770_000_000+r.IntN(86_400), Model, r.IntN(4))
	stream := make([]byte, 0, 9<<10)
	event := func(format string, args ...any) {
		stream = fmt.Appendf(append(stream, head...), format, args...)
		stream = fmt.Appendf(stream, `,"obfuscation":"%s"}`+"\n\n", token(r, r.IntN(16)))
	}
	delta := func(format string, args ...any) {
		event(`"choices":[{"index":0,"delta":`+format+`,"finish_reason":null}]`, args...)
	}

	delta(`{"role":"assistant","content":""}`)
	for range Events - fragments - 5 {
		delta(`{"content":"%s"}`, pick(r, m.words))
	}
	delta(`{"tool_calls":[{"index":0,"id":"call_%s","type":"function","function":{"name":"%s","arguments":""}}]}`, token(r, 24), v.Name)
	arguments := []rune(m.arguments(r, v))
	for i := range fragments {
		fragment := arguments[i*len(arguments)/fragments : (i+1)*len(arguments)/fragments]
		delta(`{"tool_calls":[{"index":0,"function":{"arguments":%s}}]}`, marshal(string(fragment)))
	}
	event(`"choices":[{"index":0,"delta":{},"finish_reason":"tool_calls"}]`)
	in, out := 5000+r.IntN(1000), 30+r.IntN(20)
	event(`"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}`, in, out, in+out)
	return append(stream, "data: [DONE]\n\n"...)
}

func (m *material) arguments(r *rand.Rand, v catalog.Variant) string {
	values := map[string]any{}
	for _, name := range v.Required {
		if gjson.GetBytes(v.Parameters, name+".type").Str == "string" {
			values[name] = strings.TrimSpace(pick(r, m.words) + pick(r, m.words))
		} else {
			values[name] = r.IntN(1000)
		}
	}
	return marshal(values)
}
