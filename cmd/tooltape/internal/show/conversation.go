package show

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/wire"
)

// maxBodyShown is the most bytes printed of a body, for exchanges that are not model calls.
const maxBodyShown = 4000

// addConversation adds one exchange in full: its facts, the prompt and the answer.
func addConversation(d *render.Document, views iter.Seq2[*view, error]) error {
	for v, err := range views {
		if err != nil {
			return err
		}
		d.Title += fmt.Sprintf(", exchange %d", v.index)
		d.Add(facts(v))
		if v.dialect == "" {
			addBody(d, "Request body", v.Request.Header, v.Request.Body, v.requestBytes)
			addBody(d, "Response body", v.Response.Header, v.Response.Body, v.responseBytes)
			continue
		}
		addPrompt(d, v.prompt)
		addTurn(d, v)
	}
	return nil
}

var cutReasons = map[cassettes.Cut]string{
	cassettes.CutByProvider: "cut short by the provider",
	cassettes.CutByClient:   "cut short by the client",
	cassettes.CutUnfinished: "cut short before the last event",
	cassettes.CutUnreached:  "the provider was not reached",
}

// facts returns the details shown above a conversation, omitting the empty ones.
func facts(v *view) (facts render.Facts) {
	add := func(name string, parts ...string) {
		if value := joinNonEmpty(", ", parts...); value != "" {
			facts = append(facts, render.Fact{Name: name, Value: value})
		}
	}
	response, t, u := v.Response, v.turn, v.turn.Usage
	add("Request", v.Request.Method+" "+v.Request.URL)
	add("Case", v.Case, when(v.Rep != "", "rep "+v.Rep))
	add("Status", strings.TrimSpace(fmt.Sprint(response.Status, " ", http.StatusText(response.Status))),
		cutReasons[v.cut()], when(v.Superseded, "superseded by a later try"))
	add("API", string(v.dialect), when(v.prompt.Stream, "streamed"))
	add("Model", t.Model, when(v.prompt.Model != "" && v.prompt.Model != t.Model, "asked for "+v.prompt.Model))
	add("Follows", v.prompt.PreviousID)
	add("Stop", string(t.Stop))
	add("Tokens",
		when(u.Input != nil, plain.Number(u.Prompt)+" in"+when(u.Cached > 0, " ("+plain.Number(u.Cached)+" cached)")),
		when(u.Output != nil || u.Completion > 0, plain.Number(u.Completion)+" out"))
	add("Time", when(response.FirstByte > 0, durationText(response.FirstByte)+" to the first byte"),
		when(response.Duration > 0, durationText(response.Duration)+" in all"))
	return facts
}

func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(lists.NonEmpty(parts...), separator)
}

// when returns text if condition is true, and "" otherwise.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// durationText rounds d to milliseconds, but never down to zero.
func durationText(d time.Duration) string {
	return max(d.Round(time.Millisecond), time.Millisecond).String()
}

// addSection adds texts under a heading, unless they are all blank.
func addSection(d *render.Document, heading string, texts ...string) {
	text := strings.Trim(strings.Join(texts, "\n"), "\r\n")
	if strings.TrimSpace(text) != "" {
		d.Add(render.Heading(heading), render.Wrapped(text))
	}
}

func addPrompt(d *render.Document, p wire.Prompt) {
	addSection(d, "System", p.System)
	if len(p.Tools) > 0 {
		heading := plain.Count(len(p.Tools), "tool") + " offered" + when(p.ToolChoice != "", " (choice: "+p.ToolChoice+")")
		addSection(d, heading, toolNames(p.Tools))
	}
	toolOfCall := map[string]string{}
	for _, m := range p.Messages {
		for _, c := range m.Calls {
			toolOfCall[c.ID] = c.Name
		}
		switch m.Role {
		case wire.User:
			addSection(d, "User", cmp.Or(m.Text, "(no text)"))
		case wire.Assistant:
			addSection(d, "Assistant", m.Text, callLines(m.Calls))
		case wire.ToolResult:
			name := cmp.Or(m.Name, when(m.CallID != "", toolOfCall[m.CallID]))
			addSection(d, "Result"+when(name != "", " of "+name), cmp.Or(indentIfLong(m.Text), "(no text)"))
		}
	}
}

func toolNames(tools []wire.Tool) string {
	if tools[0].Name == withhold.Mark {
		return withhold.Mark
	}
	names := lists.Map(tools, func(t wire.Tool) string {
		return t.Name + when(t.Deferred, " (deferred)") + when(t.Server, " (provider's)")
	})
	return strings.Join(names, ", ")
}

func addTurn(d *render.Document, v *view) {
	t := v.turn
	addSection(d, "Reasoning", t.Reasoning)
	addSection(d, "Run by the provider", callLines(t.ServerCalls))
	if found := wire.FoundTools(t.Parts); found != nil {
		addSection(d, "Found by the search", cmp.Or(strings.Join(found, ", "), "(no tools)"))
	}
	addSection(d, "Refusal", t.Refusal)
	if strings.TrimSpace(t.Text+t.Refusal+v.problem()) == "" && len(t.Calls) == 0 {
		t.Text = "(no text)"
	}
	addSection(d, "Answer", t.Text, callLines(t.Calls))
	addSection(d, "Rejected by the provider", when(t.Rejected, t.Error))
	addSection(d, "Error", t.Failure())
}

// callLines writes each tool call on its own line, indenting long arguments.
func callLines(calls []wire.Call) string {
	var lines []string
	for _, c := range calls {
		line := "→ " + c.Name + " " + c.Arguments
		if len(line) > plain.Width-4 {
			line = "→ " + c.Name + " " + indentJSON(c.Arguments)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// indentIfLong indents text if it is JSON that is too long for one line.
func indentIfLong(text string) string {
	if len(text) <= plain.Width-4 && !strings.Contains(text, "\n") {
		return text
	}
	return indentJSON(text)
}

// indentJSON indents text if it is valid JSON. It returns very large or deeply
// nested JSON unchanged, because indenting multiplies the size by the depth.
func indentJSON(text string) string {
	const maxBytes, maxDepth = 1 << 20, 16
	if len(text) > maxBytes {
		return text
	}
	tokens := jsontext.NewDecoder(strings.NewReader(text))
	for {
		_, err := tokens.ReadToken()
		if err == io.EOF {
			break
		}
		if err != nil || tokens.StackDepth() >= maxDepth {
			return text
		}
	}
	var b bytes.Buffer
	if json.Indent(&b, []byte(text), "", "  ") != nil {
		return text
	}
	return b.String()
}

// addBody adds the body of an exchange that is not a model call.
func addBody(d *render.Document, heading string, h http.Header, body []byte, size int) {
	if size == 0 {
		return
	}
	kind, _, _ := strings.Cut(h.Get("Content-Type"), ";")
	heading += " (" + when(kind != "", kind+", ") + plain.Count(size, "byte") + ")"
	switch {
	case body == nil: // The recording is sealed.
		addSection(d, heading, withhold.Mark)
	case !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0:
		addSection(d, heading, "(binary)")
	case size > maxBodyShown:
		addSection(d, heading, strings.ToValidUTF8(string(body[:maxBodyShown]), ""), "(and "+plain.Count(size-maxBodyShown, "more byte")+")")
	default:
		addSection(d, heading, indentIfLong(string(body)))
	}
}
