package wire

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Detect returns the dialect of a request, or "" if it is not a model call.
// It reads the body only where other APIs use the same path.
func Detect(method, url string, requestBody []byte) Dialect {
	if !strings.EqualFold(method, http.MethodPost) {
		return ""
	}
	has := func(key string) bool { return gjson.GetBytes(requestBody, key).Exists() }
	path := pathOf(url)
	verb := path[strings.LastIndexAny(path, "/:")+1:]
	// A recorder may have dropped the body, or put a note in its place.
	unknown := len(requestBody) == 0 || requestBody[0] != '{' && strings.HasSuffix(path, "/v1/"+verb)
	switch {
	case strings.HasSuffix(path, "/chat/completions"):
		return Chat
	case verb == "generateContent", verb == "streamGenerateContent":
		return Gemini
	case verb == "responses" && (unknown || has("model") || has("input")):
		return Responses
	case verb == "messages" && (unknown || has("model") || has("max_tokens")):
		return Anthropic
	case verb == "rawPredict", verb == "streamRawPredict", verb == "invoke": // Vertex and Bedrock
		if has("anthropic_version") {
			return Anthropic
		}
		if verb != "invoke" && has("messages") {
			return Chat
		}
	}
	return ""
}

// pathOf returns url up to the end of its path, without a closing slash.
func pathOf(url string) string {
	path, _, _ := strings.Cut(url, "?")
	return strings.TrimSuffix(strings.ReplaceAll(path, "%3A", ":"), "/")
}

// A decoder gathers one answer in one dialect, from either whole or event.
type decoder interface {
	// whole takes a body that was not streamed, and reports whether it is an answer.
	whole(doc gjson.Result) bool
	event(e gjson.Result)
	// finished reports whether the events so far are all that there will be.
	// done is whether [DONE] followed them.
	finished(done bool) bool
	turn() Turn
	echo() []json.RawMessage
}

func newDecoder(d Dialect) decoder {
	switch d {
	case Chat:
		return new(chatDecoder)
	case Responses:
		return new(responsesDecoder)
	case Anthropic:
		return new(anthropicDecoder)
	case Gemini:
		return new(geminiDecoder)
	}
	return nil
}

// DecodeTurn reads a response. It tells a stream from a whole answer by the
// bytes, because headers and the request are often wrong about that. In the
// empty dialect, only a status of 400 or above gives anything: an Error.
func DecodeTurn(d Dialect, status int, body []byte) Turn {
	dec := newDecoder(d)
	if dec == nil && status < http.StatusBadRequest {
		return Turn{}
	}
	text := trim(body)
	if status >= http.StatusMultipleChoices {
		f := statusFailure(status, text)
		return Turn{Error: f.reason, Rejected: f.rejected}
	}
	f, unfinished := feed(dec, text)
	t := dec.turn()
	t.ID, t.Model = strings.Clone(t.ID), strings.Clone(t.Model) // lest they keep the body alive
	if f.reason != "" {
		t.Error, t.Rejected = f.reason, f.rejected
	}
	t.Unfinished = unfinished && t.Error == ""
	switch {
	case t.Stop == StopEnd && len(t.Calls) > 0:
		t.Stop = StopCalls
	case t.Stop == StopEnd && t.Refusal != "":
		t.Stop = StopRefusal
	}
	return t
}

// Echo returns the assistant's turn in a response as the history entries that
// the next request must carry, with signatures, reasoning and fields that this
// package does not know. It returns nothing if the turn is empty.
func Echo(d Dialect, body []byte) []json.RawMessage {
	dec := newDecoder(d)
	if dec == nil {
		return nil
	}
	feed(dec, trim(body))
	return dec.echo()
}

// IsStream reports whether a response's body is server-sent events.
func IsStream(body []byte) bool { return isEventStream(trim(body)) }

func trim(body []byte) string {
	return strings.TrimLeft(string(body), "\ufeff \t\r\n")
}

// feed hands a body to dec, and returns the first error in it.
func feed(dec decoder, body string) (f failure, unfinished bool) {
	events := serverSentEvents
	switch {
	case strings.HasPrefix(body, "["):
		events = arrayEvents
	case !isEventStream(body):
		if doc := gjson.Parse(body); valid(body) {
			if f = failureIn(doc); dec.whole(doc) || f.reason != "" {
				return f, false
			}
		}
		return failure{reason: "the body is not a model's answer: " + excerpt(body)}, false
	}
	for e := range events(body) {
		switch {
		case e.data == doneMark:
			return f, !dec.finished(true)
		case e.torn:
			return f, true
		case f.reason == "":
			f = e.failure()
		}
		if e.valid {
			dec.event(gjson.Parse(e.data))
		}
	}
	return f, !dec.finished(false)
}

// DecodePrompt reads a request. Some dialects name the model, and ask for a
// stream, in the URL.
func DecodePrompt(d Dialect, url string, body []byte) Prompt {
	var b promptBuilder
	// One pass over the members, since tool lists are long.
	for key, value := range members(gjson.Parse(trim(body))) {
		switch {
		case key == "model":
			b.Model = value.Str
		case key == "stream":
			b.Stream = value.Bool()
		case d == Chat:
			b.chatMember(key, value)
		case d == Responses:
			b.responsesMember(key, value)
		case d == Anthropic:
			b.anthropicMember(key, value)
		case d == Gemini:
			b.geminiMember(key, value)
		}
	}
	path := pathOf(url)
	if b.Model == "" {
		b.Model = modelIn(path)
	}
	if strings.HasSuffix(path, ":streamGenerateContent") || strings.HasSuffix(path, ":streamRawPredict") {
		b.Stream = true
	}
	return b.prompt()
}

// modelIn finds the model in a path of Google's, Bedrock's or Azure's.
func modelIn(path string) string {
	for _, marker := range []string{"/models/", "/model/", "/deployments/"} {
		if _, rest, ok := strings.Cut(path, marker); ok {
			name, _, more := strings.Cut(rest, "/")
			if !more {
				name, _, _ = strings.Cut(name, ":")
			}
			return name
		}
	}
	return ""
}
