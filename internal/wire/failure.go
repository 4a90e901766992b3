package wire

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// A failure is an error that a provider reported. The zero value is none.
type failure struct {
	reason   string
	rejected bool
}

// statusFailure explains a response whose status is not a success.
func statusFailure(status int, body string) failure {
	doc := gjson.Parse(body)
	if isEventStream(body) {
		for e := range serverSentEvents(body) {
			doc = gjson.Parse(e.data)
			break
		}
	} else if doc.IsArray() {
		doc = doc.Get("0")
	}
	f := failureIn(doc)
	if f.reason == "" {
		f.reason = cmp.Or(doc.Get("message").Str, doc.Get("detail").Str)
	}
	if f.reason == "" && body != "" {
		f.reason = excerpt(body)
	}
	if f.reason == "" {
		f.reason = strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status)))
	}
	return f
}

func (e event) failure() failure {
	switch {
	case e.name == "error" && !e.valid:
		return failure{reason: excerpt(e.data)}
	case !e.valid && strings.HasPrefix(e.data, "{"):
		return failure{reason: "an event is not valid JSON: " + excerpt(e.data)}
	case !e.valid, e.name != "error" && !strings.Contains(e.data, `"error"`):
		return failure{}
	}
	doc := gjson.Parse(e.data)
	f := failureIn(doc)
	if f.reason == "" && e.name == "error" {
		return describe(doc)
	}
	return f
}

// failureIn finds the error in a body or an event, wherever providers put it.
func failureIn(doc gjson.Result) failure {
	for _, path := range []string{"error", "response.error", "choices.0.error", "x_groq.error"} {
		if e := doc.Get(path); isSet(e) {
			return describe(e)
		}
	}
	if doc.Get("type").Str == "error" || doc.Get("object").Str == "error" {
		return describe(doc)
	}
	return failure{}
}

// isSet reports whether an error member says anything. Some servers write zero
// values where they mean null.
func isSet(e gjson.Result) bool {
	for _, v := range members(e) {
		if v.Str != "" || v.Num != 0 || v.Type == gjson.JSON {
			return true
		}
	}
	return e.Str != "" || e.Type == gjson.True
}

func describe(e gjson.Result) failure {
	reason := cmp.Or(e.Str, e.Get("message").Str, excerpt(e.Raw))
	// OpenRouter keeps the provider's own words apart from its "Provider returned error".
	if raw := e.Get("metadata.raw").Str; raw != "" {
		reason += ": " + raw
	}
	return failure{reason: reason, rejected: isRejection(e, reason)}
}

// isRejection reports whether an error blames the model's own output.
func isRejection(e gjson.Result, reason string) bool {
	// Groq gives the output that it could not accept.
	if e.Get("code").Str == "tool_use_failed" || e.Get("failed_generation").Exists() {
		return true
	}
	// llama.cpp has only these messages to tell it from other server errors.
	// Its "Failed to parse tool call arguments" is about the request's history.
	return strings.HasPrefix(reason, "Failed to parse input at pos ") ||
		strings.HasPrefix(reason, "The model produced output that does not match the expected ")
}

// excerpt returns the start of a body on one line, or an HTML page's title.
func excerpt(body string) string {
	const limit = 200
	if _, rest, ok := strings.Cut(body, "<title>"); ok && strings.HasPrefix(body, "<") {
		title, _, _ := strings.Cut(rest, "</title>")
		body = "an HTML page, " + title
	}
	if len(body) > limit {
		body = body[:limit] + "…"
	}
	return cmp.Or(strings.Join(strings.Fields(strings.ToValidUTF8(body, "")), " "), "it is empty")
}
