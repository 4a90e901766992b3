package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
)

const (
	weatherAnswer    = "It is 18 C in Oslo."
	weatherArguments = `{"city":"Oslo"}`
)

// A weatherProvider stands for every provider of the real clients. It calls the
// forecast tool, and answers in words once it has the result.
type weatherProvider struct{}

func (weatherProvider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	hasResult := bytes.Contains(body, []byte("18 C in Oslo"))
	path := r.URL.Path
	switch {
	case strings.HasPrefix(path, "/api/") && !strings.HasPrefix(path, "/api/v1/"):
		answerAsOllama(w, path, hasResult)
	case !strings.Contains(fmt.Sprint(r.Header, r.URL, string(body)), canary):
		http.Error(w, "the key did not arrive", http.StatusUnauthorized)
	case r.Host == "oauth2.googleapis.com":
		fmt.Fprintf(w, `{"access_token":%q,"expires_in":3600}`, "ya29."+canaryKey)
	case strings.HasSuffix(path, "/converse-stream") && !signedWith(canaryKey, r, body):
		http.Error(w, `{"message":"the signature does not match"}`, http.StatusForbidden)
	case strings.HasSuffix(path, "/converse-stream"):
		answerAsBedrock(w, hasResult)
	case path == "/v2/chat":
		answerAsCohere(w, hasResult)
	case hasResult:
		fakeprovider.New(fakeprovider.InTurn(fakeprovider.Reply{Text: weatherAnswer})).ServeHTTP(w, r)
	case r.Host == "api.mistral.ai": // Mistral sends a call in one piece
		sendEvent(w, `{"id":"1","model":"scripted","choices":[{"index":0,"finish_reason":"tool_calls","delta":{"tool_calls":[`+
			`{"id":"1","index":0,"function":{"name":"forecast","arguments":%q}}]}}]}`+"\n\ndata: [DONE]", weatherArguments)
	case strings.Contains(path, "/models/with-ids:"):
		sendEvent(w, `{"modelVersion":"with-ids","candidates":[{"finishReason":"STOP","content":{"role":"model","parts":[`+
			`{"functionCall":{"id":"1","name":"forecast","args":%s}}]}}]}`, weatherArguments)
	default:
		fakeprovider.New(fakeprovider.InTurn(fakeprovider.Call("forecast", weatherArguments))).ServeHTTP(w, r)
	}
}

func sendEvent(w http.ResponseWriter, format string, args ...any) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: "+format+"\n\n", args...)
}

func answerAsOllama(w http.ResponseWriter, path string, hasResult bool) {
	const end = `"done":true,"done_reason":"stop","prompt_eval_count":9,"eval_count":9`
	call := `{"name":"forecast","arguments":` + weatherArguments + `}`
	w.Header().Set("Content-Type", "application/x-ndjson")
	line := func(format string, args ...any) {
		fmt.Fprintf(w, `{"model":"scripted","created_at":"2026-01-01T00:00:00Z",`+format+"}\n", args...)
	}
	switch {
	case path == "/api/show":
		line(`"template":"{{ .Tools }}","capabilities":["completion","tools"],"model_info":{}`)
		return
	case path == "/api/generate" && hasResult:
		line(`"response":%q,"done":false`, weatherAnswer)
	case path == "/api/generate":
		line(`"response":%q,"done":false`, call)
	case hasResult:
		line(`"message":{"role":"assistant","content":%q},"done":false`, weatherAnswer)
	default:
		line(`"message":{"role":"assistant","content":"","tool_calls":[{"id":"call_1","function":%s}]},"done":false`, call)
	}
	if path == "/api/generate" {
		line(`"response":"",%s`, end)
	} else {
		line(`"message":{"role":"assistant","content":""},%s`, end)
	}
}

func answerAsCohere(w http.ResponseWriter, hasResult bool) {
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(kind, delta string) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q,\"index\":0,\"delta\":%s}\n\n", kind, delta)
	}
	if hasResult {
		event("content-delta", fmt.Sprintf(`{"message":{"content":{"text":%q}}}`, weatherAnswer))
	} else {
		event("tool-call-start", fmt.Sprintf(`{"message":{"tool_calls":{"id":"1","type":"function","function":{"name":"forecast","arguments":%q}}}}`, weatherArguments))
	}
	event("message-end", `{"finish_reason":"COMPLETE"}`)
}

func answerAsBedrock(w http.ResponseWriter, hasResult bool) {
	w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
	event := func(kind, format string, args ...any) { _, _ = w.Write(eventFrame(kind, fmt.Sprintf(format, args...))) }
	event("messageStart", `{"role":"assistant"}`)
	stop := "end_turn"
	if hasResult {
		event("contentBlockDelta", `{"contentBlockIndex":0,"delta":{"text":%q}}`, weatherAnswer)
	} else {
		stop = "tool_use"
		event("contentBlockStart", `{"contentBlockIndex":0,"start":{"toolUse":{"toolUseId":"1","name":"forecast"}}}`)
		event("contentBlockDelta", `{"contentBlockIndex":0,"delta":{"toolUse":{"input":%q}}}`, weatherArguments)
	}
	event("contentBlockStop", `{"contentBlockIndex":0}`)
	event("messageStop", `{"stopReason":%q}`, stop)
	event("metadata", `{"usage":{"inputTokens":9,"outputTokens":9,"totalTokens":18},"metrics":{"latencyMs":1}}`)
}

// eventFrame returns one frame of an AWS event stream.
func eventFrame(kind, payload string) []byte {
	const stringType = 7
	var headers []byte
	for _, h := range [][2]string{{":message-type", "event"}, {":event-type", kind}} {
		headers = append(append(headers, byte(len(h[0]))), h[0]...)
		headers = append(append(headers, stringType, 0, byte(len(h[1]))), h[1]...)
	}
	frame := binary.BigEndian.AppendUint32(nil, uint32(16+len(headers)+len(payload)))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(headers)))
	frame = binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame))
	frame = append(append(frame, headers...), payload...)
	return binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame))
}

var sigV4 = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=\w+/(\S+), SignedHeaders=(\S*host\S*), Signature=(\w+)$`)

// signedWith checks a request's AWS signature, which covers its host, path and body.
func signedWith(secret string, r *http.Request, body []byte) bool {
	parts := sigV4.FindStringSubmatch(r.Header.Get("Authorization"))
	if parts == nil {
		return false
	}
	scope, names, signature := parts[1], parts[2], parts[3]
	header := r.Header.Clone()
	header.Set("Host", r.Host)
	canonical := fmt.Sprintf("%s\n%s\n%s\n", r.Method, strings.ReplaceAll(r.URL.EscapedPath(), "%", "%25"), r.URL.RawQuery)
	for name := range strings.SplitSeq(names, ";") {
		canonical += name + ":" + header.Get(name) + "\n"
	}
	canonical += fmt.Sprintf("\n%s\n%x", names, sha256.Sum256(body))
	toSign := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", header.Get("X-Amz-Date"), scope, sha256.Sum256([]byte(canonical)))

	sum := []byte("AWS4" + secret)
	for _, text := range append(strings.Split(scope, "/"), toSign) {
		mac := hmac.New(sha256.New, sum)
		mac.Write([]byte(text))
		sum = mac.Sum(nil)
	}
	return fmt.Sprintf("%x", sum) == signature
}
