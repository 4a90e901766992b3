package wire

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// A responseError is an error found in a response. The zero value means none.
type responseError struct {
	message  string
	codes    []string
	rejected bool // the provider rejected the model's own tool call
}

// errorForStatus explains a response whose status is 300 or above. The error
// may come from a gateway, so its form does not depend on the dialect.
func errorForStatus(status int, body string) responseError {
	doc := gjson.Parse(body)
	if isSSE(body) {
		for first := range sseEvents(body) {
			doc = gjson.Parse(first.data)
			break
		}
	} else if doc.IsArray() {
		doc = doc.Get("0")
	}
	fallback := strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status)))
	if body != "" {
		fallback = excerpt(body)
	}
	err := findError(doc)
	err.message = cmp.Or(err.message, doc.Get("message").Str, doc.Get("detail").Str, fallback)
	return err
}

// errorInEvent returns the error that an event reports, if any.
func errorInEvent(e event) responseError {
	namedError := e.name == "error"
	switch {
	case !e.isJSON && namedError:
		return responseError{message: excerpt(e.data)}
	case !e.isJSON && strings.HasPrefix(e.data, "{"):
		return responseError{message: "an event is not valid JSON: " + excerpt(e.data)}
	case !e.isJSON, !namedError && !strings.Contains(e.data, `"error"`): // most events need no parsing
		return responseError{}
	}
	doc := gjson.Parse(e.data)
	err := findError(doc)
	if err.message == "" && namedError {
		return readError(doc)
	}
	return err
}

// errorPaths are the places in a body or an event where providers put an error.
var errorPaths = []string{"error", "response.error", "choices.0.error", "x_groq.error"}

// findError returns the error in a body or in an event's data, if any.
func findError(doc gjson.Result) responseError {
	for _, path := range errorPaths {
		if value := doc.Get(path); hasContent(value) {
			return readError(value)
		}
	}
	if doc.Get("type").Str == "error" || doc.Get("object").Str == "error" {
		return readError(doc)
	}
	return responseError{}
}

// hasContent reports whether an "error" member holds a real error. Some servers
// send {"code": 0, "message": ""} with a good answer, where others send null.
func hasContent(value gjson.Result) bool {
	for _, member := range members(value) {
		if member.Str != "" || member.Num != 0 || member.Type == gjson.JSON {
			return true
		}
	}
	return value.Str != "" || value.Type == gjson.True
}

// readError reads an error that is either a string or an object with a message.
func readError(value gjson.Result) responseError {
	message := cmp.Or(value.Str, value.Get("message").Str, excerpt(value.Raw))
	// OpenRouter's message is just "Provider returned error". The cause is here.
	if cause := value.Get("metadata.raw").Str; cause != "" {
		message += ": " + cause
	}
	codes := lists.NonEmpty(value.Get("code").String(), value.Get("type").Str, value.Get("status").String())
	return responseError{message: message, codes: codes, rejected: rejectsModelOutput(value, message)}
}

// ErrorCodes returns the code, the type and the status that the error in a
// response gives for itself, leaving out those that it lacks.
func ErrorCodes(d Dialect, status int, body []byte) []string {
	dialect := d.descriptor()
	if dialect == nil || status >= http.StatusMultipleChoices {
		return errorForStatus(status, trimStart(body)).codes
	}
	err, _ := dialect.read(dialect.newDecoder(), trimStart(body))
	return err.codes
}

// maxExcerpt is the most bytes of a body that an error message quotes.
const maxExcerpt = 200

// excerpt returns the start of a body on one line. For an HTML page it returns the title.
func excerpt(body string) string {
	_, afterTag, hasTitle := strings.Cut(body, "<title>")
	if hasTitle && strings.HasPrefix(body, "<") {
		title, _, _ := strings.Cut(afterTag, "</title>")
		body = "an HTML page, " + title
	}
	if len(body) > maxExcerpt {
		body = body[:maxExcerpt] + "…"
	}
	words := strings.Fields(strings.ToValidUTF8(body, ""))
	return cmp.Or(strings.Join(words, " "), "it is empty")
}
