package workload

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// ImageBytes is the size of each image, as a request's text holds it.
const ImageBytes = 4_000_000

// Images returns n exchanges whose requests each hold a different image. The images
// are random bytes, which compress no better than a photograph does.
func Images(n int) []Exchange {
	m, exchanges := builtin(), make([]Exchange, n)
	noise, image := rand.NewChaCha8([32]byte{5}), make([]byte, ImageBytes/4*3)
	for i := range exchanges {
		r := rand.New(rand.NewPCG(5, uint64(i)))
		target := pick(r, m.variants)
		_, _ = noise.Read(image) // it never fails
		request := fmt.Appendf(make([]byte, 0, ImageBytes+4096), `{"model":%q,"stream":true,"tools":[%s],"messages":[{"role":"user","content":[`+
			`{"type":"text","text":%s},{"type":"image_url","image_url":{"url":"data:image/png;base64,`, Model, m.toolJSON[target.Name], marshal(target.Query))
		request = append(base64.StdEncoding.AppendEncode(request, image), `"}}]}]}`...)
		exchanges[i] = Exchange{request, m.answer(r, target)}
	}
	return exchanges
}

// Conversation returns the turns of one conversation. Each request repeats the one
// before, and adds the model's call and a result of about 4.6 KB of random words.
func Conversation(turns int) []Exchange {
	m, r := builtin(), rand.New(rand.NewPCG(6, 0))
	var tools []string
	for _, v := range m.variants[:16] {
		tools = append(tools, m.toolJSON[v.Name])
	}
	history := `{"role":"user","content":"Go through the queue."}`
	exchanges := make([]Exchange, turns)
	for i := range exchanges {
		request := fmt.Appendf(nil, `{"model":%q,"messages":[%s],"tools":[%s]}`, Model, history, strings.Join(tools, ","))
		id := "call_" + token(r, 24)
		call := fmt.Sprintf(`{"role":"assistant","content":null,"tool_calls":[{"id":%q,"type":"function","function":{"name":%q,"arguments":%q}}]}`,
			id, pick(r, m.variants[:16]).Name, fmt.Sprintf(`{"id":%q}`, token(r, 12)))
		answer := fmt.Appendf(nil, `{"id":%q,"model":%q,"choices":[{"index":0,"message":%s,"finish_reason":"tool_calls"}]}`, token(r, 29), Model, call)
		exchanges[i] = Exchange{request, answer}

		var result strings.Builder
		for result.Len() < 4600 {
			result.WriteString(pick(r, m.words))
		}
		history += fmt.Sprintf(`,%s,{"role":"tool","tool_call_id":%q,"content":"%s"}`, call, id, &result)
	}
	return exchanges
}

// Oversized returns a small .zst cassette whose one interaction expands past 1 GiB.
func Oversized() []byte {
	encoder, _ := zstd.NewWriter(nil) // it cannot fail without options
	const head = "tooltape:\n  format: 1\ninteractions:\n- id: 0\n  request:\n    body: "
	mebibyte := encoder.EncodeAll(bytes.Repeat([]byte("a"), 1<<20), nil)
	file := append(encoder.EncodeAll([]byte(head), nil), bytes.Repeat(mebibyte, 1100)...)
	return encoder.EncodeAll([]byte("\nversion: 2\n"), file)
}
