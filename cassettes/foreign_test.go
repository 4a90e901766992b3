package cassettes

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/google/go-cmp/cmp"
)

func gzipText(text string) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.Bytes()
}

func brotliText(text string) []byte {
	var b bytes.Buffer
	w := brotli.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.Bytes()
}

// foreignFiles are one exchange as each recorder might store it.
func foreignFiles() map[string]string {
	const answer = `{"b":1,"a":"é"}`
	b64, zipped := base64.StdEncoding.EncodeToString, gzipText(answer)
	fill := strings.NewReplacer("URL", "https://llm.example/v1/chat/completions", "ASK", `{"n":1}`, "ANSWER", answer,
		"GZIP", b64(zipped), "BROTLI", b64(brotliText(answer)), "QUESTION64", b64([]byte(`{"n":1}`)), "PACKED", b64(gzipText(`{"n":1}`)),
		"CHUNKS", fmt.Sprintf(`[\"%s\",\"%s\"]`, b64(zipped[:7]), b64(zipped[7:])),
		"HEX", fmt.Sprintf(`[\"%s\",\"%s\"]`, hex.EncodeToString(zipped[:7]), hex.EncodeToString(zipped[7:])))
	vcr := func(list, request, response string) string {
		return list + ":\n- request:\n    " + strings.ReplaceAll(request, "\n", "\n    ") + "\n  response:\n    " + strings.ReplaceAll(response, "\n", "\n    ") + "\n"
	}
	const tags = "headers: {x-tooltape-case: [tides], X-Tooltape-Rep: 2}\n"
	const pythonRequest = tags + "method: POST\nuri: URL\nbody: 'ASK'"
	har := func(creator, content string) string {
		return `{"log":{"creator":{"name":"` + creator + `"},"entries":[{"request":{"method":"GET","url":"data:,a"}},{"time":-1,
			"request":{"method":"POST","url":"URL","postData":{"text":"{\"n\":1}"},"headers":[{"name":":path","value":"/"},
			{"name":"x-tooltape-case","value":"tides"},{"name":"x-tooltape-rep","value":"2"}]},
			"response":{"status":200,"headers":[{"name":"content-encoding","value":"gzip"},{"name":"content-length","value":"1"}],"content":` + content + `}}]}}`
	}
	files := map[string]string{
		"go-vcr":                    "version: 1\n" + vcr("interactions", tags+"method: POST\nurl: URL\nform: {}\nbody: 'ASK'", "body: 'ANSWER'\nstatus: 200 OK\nduration: ''"),
		"vcrpy, gzip":               vcr("interactions", pythonRequest, "status: {code: 200}\nheaders: {content-encoding: [gzip]}\nbody: {string: !!binary GZIP}"),
		"vcrpy, gzip and no header": vcr("interactions", pythonRequest, "status: {code: 200}\nbody: {string: !!binary GZIP}"),
		"vcrpy, brotli":             vcr("interactions", pythonRequest, "status: {code: 200}\nheaders: {Content-Encoding: br}\nbody: {string: !!binary BROTLI}"),
		"vcrpy, stale header":       vcr("interactions", pythonRequest, "status: {code: 200}\nheaders: {content-encoding: [br], transfer-encoding: [chunked]}\nbody: {string: 'ANSWER'}"),
		"vcrpy, old httpx":          vcr("interactions", pythonRequest, "status_code: 200\ncontent: 'ANSWER'"),
		"vcrpy, parsed":             vcr("interactions", tags+"method: POST\nuri: URL\nparsed_body: {n: &one 1}", "status: {code: 200}\nparsed_body: {b: *one, a: é}"),
		"vcrpy, Python objects": vcr("interactions", "headers:\n  ? !!python/object/new:multidict.istr [X-Tooltape-Case]\n  : [!!python/unicode tides]\n"+
			"  ? !!python/object/new:multidict.istr {args: [X-Tooltape-Rep]}\n  : ['2']\nmethod: POST\nuri: URL\n"+
			"body: !!python/object/new:_io.BytesIO\n  state: !!python/tuple [!!binary QUESTION64, 0, null]", "status: {code: 200}\nbody: {string: 'ANSWER'}"),
		"vcrpy, compressed request": vcr("interactions", "headers: {x-tooltape-case: tides, x-tooltape-rep: 2, content-encoding: gzip}\nmethod: POST\nuri: URL\nbody: !!binary PACKED",
			"status: {code: 200}\nbody: {string: 'ANSWER'}"),
		"vcrpy, JSON": `{"interactions":[{"request":{"method":"POST","uri":"URL","body":"{\"n\":1}","headers":{"x-tooltape-case":["tides"],"x-tooltape-rep":["2"]}},
			"response":{"status":{"code":200},"body":{"string":"{\"b\":1,\"a\":\"\u00e9\"}"}}}]}`,
		"Ruby VCR": vcr("http_interactions", tags+"method: post\nuri: URL\nbody: {encoding: UTF-8, base64_string: QUESTION64}",
			"status: {code: 200}\nheaders: {Content-Encoding: [!binary Z3ppcA==]}\nbody:\n  encoding: ASCII-8BIT\n  string: !binary |-\n    GZIP"),
		"browser HAR":         har("WebInspector", `{"text":"{\"b\":1,\"a\":\"é\"}"}`),
		"browser HAR, base64": har("Firefox", `{"encoding":"base64","text":"GZIP"}`),
		"Polly.js":            har("Polly.JS", `{"encoding":"base64","text":"CHUNKS"}`),
		"older Polly.js":      har("Polly.JS", `{"text":"HEX"}`),
	}
	for name, text := range files {
		files[name] = fill.Replace(text)
	}
	return files
}

func TestEveryRecorderGivesTheSameExchange(t *testing.T) {
	want := []*Exchange{{
		Case: "tides", Rep: "2",
		Request:  Request{Method: "POST", URL: "https://llm.example/v1/chat/completions", Header: http.Header{}, Body: []byte(`{"n":1}`)},
		Response: Response{Status: 200, Header: http.Header{}, Body: []byte(`{"b":1,"a":"é"}`)},
	}}
	for name, text := range foreignFiles() {
		for _, text := range []string{text, "\n" + strings.ReplaceAll(text, "\n", "\r\n")} {
			got, err := readForeign([]byte(text))
			if diff := cmp.Diff(want, got); diff != "" || err != nil {
				t.Errorf("%s: %v\n%s", name, err, diff)
			}
		}
	}
}

func TestForeignResponses(t *testing.T) {
	const goVCR = "interactions: [{request: {method: GET, url: 'http://a'}, response: {code: 200, %s}}]"
	const har = `{"log":{"entries":[{"request":{"method":"GET","url":"http://a"},%s}]}}`
	for text, want := range map[string]Response{
		fmt.Sprintf(goVCR, "duration: 1.5s"): {Status: 200, Header: http.Header{}, Duration: 1500 * time.Millisecond},
		fmt.Sprintf(goVCR, "duration: 1500"): {Status: 200, Header: http.Header{}, Duration: 1500},
		// An image that was stored decoded, under the header that it came with.
		fmt.Sprintf(goVCR, "body: !!binary iVBORw==, headers: {content-encoding: gzip, vary: [a, b]}"): {
			Status: 200, Header: http.Header{"Vary": {"a", "b"}}, Body: []byte("\x89PNG")},
		fmt.Sprintf(har, `"time":30.5,"timings":{"wait":5,"receive":20},"response":{"status":204,"content":{"mimeType":"a/b"}}`): {
			Status: 204, Header: http.Header{"Content-Type": {"a/b"}}, Body: []byte{}, FirstByte: 10500 * time.Microsecond, Duration: 30500 * time.Microsecond},
		fmt.Sprintf(har, `"response":{"status":0}`): {Status: 502, Header: http.Header{}, Body: []byte{}, Cut: CutUnreached},
	} {
		got, err := readForeign([]byte(text))
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if diff := cmp.Diff(want, got[0].Response); diff != "" {
			t.Errorf("%s: -want +got:\n%s", text, diff)
		}
	}
}

func TestPlaceholdersInURLs(t *testing.T) {
	for address, want := range map[string]string{
		"<API_BASE>/chat/completions?a=http://b": "http://api-base.invalid/chat/completions?a=http://b",
		"{{Host}}":                               "http://host.invalid",
		"https://%3CHOST%3E/v1":                  "https://host.invalid/v1",
		"https://llm.<REGION>.example/v1":        "https://llm.region.example/v1",
		"http://localhost:<PORT>/v1":             "http://localhost/v1",
		"https://<USER>:<KEY>@llm.example/v1":    "https://llm.example/v1",
		"/v1/messages":                           "http://unknown.invalid/v1/messages",
		"http://[::1]:80/<ID>?key=<KEY>":         "http://[::1]:80/<ID>?key=<KEY>",
		"http://My_Host:80/":                     "http://My_Host:80/",
	} {
		if got := withoutPlaceholders(address); got != want {
			t.Errorf("%s became %s, want %s", address, got, want)
		}
	}
}

func TestARepeatedRequestKeepsEachResponse(t *testing.T) {
	const interaction = "- {request: {method: GET, url: 'http://a'}, response: {code: 429}}\n"
	got, err := readForeign([]byte("interactions:\n" + strings.Repeat(interaction, 3)))
	if len(got) != 3 || err != nil {
		t.Errorf("got %d exchanges, %v", len(got), err)
	}
}

func TestUpstreamsThatServedAModelComeFirst(t *testing.T) {
	requests := []struct{ url, upstream string }{
		{"https://telemetry.test/events", "5"},
		{"https://one.test/v1/files", "openai"}, // a later request shows that this origin serves a model
		{"https://two.test/gateway/v1/messages?beta=true", "anthropic"},
		{"https://one.test/v1/chat/completions", "openai"},
		{"https://one.test:8443/api/responses", "3"},
		{"https://three.test/openai/deployments/m/chat/completions", "azure"},
		{"http://one.test/events", "6"},
	}
	var exchanges []*Exchange
	for _, r := range requests {
		exchanges = append(exchanges, &Exchange{Request: Request{Method: "POST", URL: r.url, Body: []byte(`{"model":"m"}`)}})
	}
	want := []Upstream{
		{"openai", "https://one.test/v1"},
		{"anthropic", "https://two.test/gateway"},
		{"3", "https://one.test:8443/api"},
		{"azure", "https://three.test"},
		{"5", "https://telemetry.test"},
		{"6", "http://one.test"},
	}
	if diff := cmp.Diff(want, scrubAndAssignUpstreams(exchanges)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	for i, r := range requests {
		if got := exchanges[i].Upstream; got != r.upstream {
			t.Errorf("%s has the upstream %q, want %q", r.url, got, r.upstream)
		}
	}
}

func TestForeignErrors(t *testing.T) {
	const request = "interactions:\n- request: {method: GET, url: 'http://a'}\n"
	aliases := "a0: &a0 [x, x]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	torn := base64.StdEncoding.EncodeToString(gzipText("high tide")[:15])
	for text, want := range map[string]string{
		"\nname: x":             "line 2: this is not a tooltape, go-vcr, vcrpy, Ruby VCR or HAR file",
		"Just some words":       "line 1: this is not a tooltape",
		"interactions: 3":       "line 1: the interactions must be a list",
		"a: 1\nb: [\n":          "this is not valid YAML",
		"{\"log\":\n{\"entries": "line 2: this is not valid JSON",
		"a\n\xff":               "line 2: this is not UTF-8 text",
		aliases:                 "counting what aliases repeat",
		request:                 "line 2: this interaction has no status code",
		"interactions: [{}]":    "line 1: this interaction has no method",
		request + "  response: {code: 200, body: !binary '*'}":                                             "line 2: a body is damaged",
		request + "  response: {code: 200, headers: {content-encoding: gzip}, body: !binary " + torn + "}": "line 2: the response's body is damaged",
	} {
		if _, err := readForeign([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestDecompressionIsBounded(t *testing.T) {
	const limit = 1 << 20
	for size, fits := range map[int]bool{limit: true, limit + 1: false} {
		_, err := decompress(http.Header{"Content-Encoding": {"gzip"}}, gzipText(strings.Repeat("a", size)), limit)
		if fits != (err == nil) {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

func FuzzReadForeign(f *testing.F) {
	for _, text := range foreignFiles() {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		exchanges, _ := readForeign(data)
		for _, e := range exchanges {
			if _, err := http.NewRequest(http.MethodGet, e.Request.URL, nil); err != nil {
				t.Errorf("the exchange cannot be replayed: %v", err)
			}
			if e.Response.Header.Get("Content-Encoding") != "" {
				t.Error("a Content-Encoding is left")
			}
		}
	})
}
