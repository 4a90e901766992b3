// Package wire reads each provider's requests and responses into the same types:
// a [Prompt] for a request and a [Turn] for a response.
//
// It works only on recorded bytes, so a live run and an offline report read an
// answer in the same way. Decoding never returns an error. If a response cannot
// be understood, the Turn says so and holds whatever could be read.
//
// To add a dialect, write a file like gemini.go, with a descriptor and the
// functions that it names, and list the descriptor in dialects.
package wire

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// A Dialect names one API's request and response format. Traffic that is not a
// model call has the empty Dialect.
type Dialect string

// dialects lists every dialect that tooltape can read.
var dialects = []*descriptor{&chat, &responses, &anthropic, &gemini, &interactions, &converse, &ollama}

// A descriptor holds everything that is particular to one dialect.
type descriptor struct {
	name Dialect
	// provider is the name, in package providers, of the company that defines the API.
	provider string

	// matches reports whether a POST request is in this dialect.
	matches func(post) bool
	// sdkPath is a regular expression for the path that an SDK adds to its base URL.
	sdkPath string
	// streamPaths are the endings of the paths that ask for a streamed answer.
	streamPaths []string
	// streamsByDefault means that the answer is streamed unless the request says "stream": false.
	streamsByDefault bool
	// readPrompt reads one top-level member of a request's body.
	readPrompt func(b *promptBuilder, key string, value gjson.Result)
	// promptKeys name the top-level members that hold the system prompt, the history
	// and the tools. The other members, apart from "model", are settings.
	promptKeys []string

	// framings are the ways in which a stream may be split into events. The
	// usual one comes first, and the proxy uses it to watch a live stream.
	framings []*framing
	// isLastEvent reports whether an SDK may stop reading after the event with
	// this data. It is nil if only [DONE] or the end of the body stops one.
	isLastEvent func(data []byte) bool
	newDecoder  func() decoder
}

// A decoder reads one response. It is given either the whole body or each of
// the stream's events, and is then asked for the result.
type decoder interface {
	// readWhole reads a body that was not streamed, and reports whether it is an answer.
	readWhole(body gjson.Result) bool
	// readEvent reads the data of one event.
	readEvent(event gjson.Result)
	// finished reports whether the events read so far make a complete answer.
	// sawDone says whether [DONE] followed them.
	finished(sawDone bool) bool
	turn() Turn
}

// An echoer is a decoder that can also give the result of [Echo]. Only a dialect
// that the runner speaks needs one.
type echoer interface {
	echo() []json.RawMessage
}

// descriptor returns the descriptor of d, or nil for the empty Dialect.
func (d Dialect) descriptor() *descriptor {
	for _, candidate := range dialects {
		if candidate.name == d {
			return candidate
		}
	}
	return nil
}

// Provider returns the name of the provider that defines d, such as "openai".
// It returns "" for the empty Dialect.
func (d Dialect) Provider() string {
	if d == "" {
		return ""
	}
	return d.descriptor().provider
}

// IsSetting reports whether a top-level member of a request in d is a setting, such
// as "temperature". The model, the system prompt, the history and the tools are not.
func (d Dialect) IsSetting(key string) bool {
	return d != "" && key != "model" && !slices.Contains(d.descriptor().promptKeys, key)
}

// Detect returns the dialect of a request, or "" if it is not a model call.
// The path decides. The body is read only if other APIs use the same path.
func Detect(method, url string, requestBody []byte) Dialect {
	if !strings.EqualFold(method, http.MethodPost) {
		return ""
	}
	request := newPost(url, requestBody)
	for _, d := range dialects {
		if d.matches(request) {
			return d.name
		}
	}
	return ""
}

// BasePath returns the part of a model call's path that comes from the SDK's
// base URL. For "/openai/v1/chat/completions" it returns "/openai/v1".
func BasePath(path string) string { return anySDKPath().ReplaceAllString(path, "") }

// anySDKPath covers all the dialects at once, because Vertex AI serves other
// providers' dialects under Gemini's paths.
var anySDKPath = sync.OnceValue(func() *regexp.Regexp {
	var paths []string
	for _, d := range dialects {
		paths = append(paths, d.sdkPath)
	}
	return regexp.MustCompile("(" + strings.Join(paths, "|") + ")$")
})

// A post is a POST request whose dialect is being detected.
type post struct {
	path string
	verb string // the path's last word, such as "messages" or "generateContent"
	body []byte
}

func newPost(url string, body []byte) post {
	path := pathOf(url)
	return post{path: path, verb: path[strings.LastIndexAny(path, "/:")+1:], body: body}
}

func (p post) has(key string) bool { return gjson.GetBytes(p.body, key).Exists() }

// bodyWasDropped reports whether the tool that recorded the request left out
// its body, or put a note such as "<removed>" in its place.
func (p post) bodyWasDropped() bool {
	if len(p.body) == 0 {
		return true
	}
	if p.body[0] == '{' {
		return false
	}
	// Away from /v1 the path may be any service's, so the body must read like a note.
	return strings.HasSuffix(p.path, "/v1/"+p.verb) || removalNote.Match(p.body)
}

// removalNote matches a short text in brackets, or one that speaks of removal.
var removalNote = regexp.MustCompile(`(?i)^\s*(<[^<>]{1,200}>|\[[^\[\]{"]{1,200}\]|[^={]{0,100}(redact|remov|omit|filter|truncat)[^=]{0,100})\s*$`)

// isRawPredict reports whether the request goes to Vertex AI's endpoint for
// other companies' models, which takes each model's own request format.
func (p post) isRawPredict() bool { return p.verb == "rawPredict" || p.verb == "streamRawPredict" }

// pathOf removes the query and any trailing slash from url.
func pathOf(url string) string {
	path, _, _ := strings.Cut(url, "?")
	return strings.TrimSuffix(strings.ReplaceAll(path, "%3A", ":"), "/")
}
