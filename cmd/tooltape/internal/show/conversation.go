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
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/wire"
)

// maxBody is how many bytes are printed of a body that is not a model call's.
const maxBody = 4000

// conversation adds each exchange in full.
func conversation(d *render.Document, views iter.Seq2[*view, error]) error {
	for v, err := range views {
		if err != nil {
			return err
		}
		d.Title += fmt.Sprintf(", exchange %d", v.index)
		d.Add(facts(v))
		if v.dialect == "" {
			addBody(d, "Request body", v.Request.Header, v.Request.Body, v.sent)
			addBody(d, "Response body", v.Response.Header, v.Response.Body, v.received)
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

func facts(v *view) (facts render.Facts) {
	add := func(name string, parts ...string) {
		var said []string
		for _, part := range parts {
			if part != "" {
				said = append(said, part)
			}
		}
		if said != nil {
			facts = append(facts, render.Fact{Name: name, Value: strings.Join(said, ", ")})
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
	add("Time", when(response.FirstByte > 0, rounded(response.FirstByte)+" to the first byte"),
		when(response.Duration > 0, rounded(response.Duration)+" in all"))
	return facts
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func rounded(d time.Duration) string {
	return max(d.Round(time.Millisecond), time.Millisecond).String()
}

func section(d *render.Document, heading string, texts ...string) {
	if text := strings.Trim(strings.Join(texts, "\n"), "\r\n"); strings.TrimSpace(text) != "" {
		d.Add(render.Heading(heading), render.Wrapped(text))
	}
}

func addPrompt(d *render.Document, p wire.Prompt) {
	section(d, "System", p.System)
	if len(p.Tools) > 0 {
		heading := plain.Count(len(p.Tools), "tool") + " offered" + when(p.ToolChoice != "", " (choice: "+p.ToolChoice+")")
		section(d, heading, toolNames(p.Tools))
	}
	called := map[string]string{}
	for _, m := range p.Messages {
		for _, c := range m.Calls {
			called[c.ID] = c.Name
		}
		switch m.Role {
		case wire.User:
			section(d, "User", cmp.Or(m.Text, "(no text)"))
		case wire.Assistant:
			section(d, "Assistant", m.Text, calls(m.Calls))
		case wire.ToolResult:
			name := cmp.Or(m.Name, when(m.CallID != "", called[m.CallID]))
			section(d, "Result"+when(name != "", " of "+name), cmp.Or(readable(m.Text), "(no text)"))
		}
	}
}

func toolNames(tools []wire.Tool) string {
	if tools[0].Name == withhold.Mark {
		return withhold.Mark
	}
	var names []string
	for _, t := range tools {
		names = append(names, t.Name+when(t.Deferred, " (deferred)")+when(t.Server, " (provider's)"))
	}
	return strings.Join(names, ", ")
}

func addTurn(d *render.Document, v *view) {
	t := v.turn
	section(d, "Reasoning", t.Reasoning)
	section(d, "Run by the provider", calls(t.ServerCalls))
	section(d, "Refusal", t.Refusal)
	if strings.TrimSpace(t.Text+t.Refusal+v.problem()) == "" && len(t.Calls) == 0 {
		t.Text = "(no text)"
	}
	section(d, "Answer", t.Text, calls(t.Calls))
	section(d, "Rejected by the provider", when(t.Rejected, t.Error))
	section(d, "Error", t.Failure())
}

func calls(calls []wire.Call) string {
	var lines []string
	for _, c := range calls {
		line := "→ " + c.Name + " " + c.Arguments
		if len(line) > plain.Width-4 {
			line = "→ " + c.Name + " " + indented(c.Arguments)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// readable lays out text that is JSON too long for a line.
func readable(text string) string {
	if len(text) <= plain.Width-4 && !strings.Contains(text, "\n") {
		return text
	}
	return indented(text)
}

// indented leaves alone JSON that indentation would swell: its size is
// multiplied by the depth of the nesting.
func indented(text string) string {
	const longest, deepest = 1 << 20, 16
	if len(text) > longest {
		return text
	}
	for tokens := jsontext.NewDecoder(strings.NewReader(text)); ; {
		_, err := tokens.ReadToken()
		if err == io.EOF {
			break
		}
		if err != nil || tokens.StackDepth() >= deepest {
			return text
		}
	}
	var b bytes.Buffer
	if json.Indent(&b, []byte(text), "", "  ") != nil {
		return text
	}
	return b.String()
}

func addBody(d *render.Document, heading string, h http.Header, body []byte, size int) {
	if size == 0 {
		return
	}
	kind, _, _ := strings.Cut(h.Get("Content-Type"), ";")
	heading += " (" + when(kind != "", kind+", ") + plain.Count(size, "byte") + ")"
	switch {
	case body == nil:
		section(d, heading, withhold.Mark)
	case !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0:
		section(d, heading, "(binary)")
	case size > maxBody:
		section(d, heading, strings.ToValidUTF8(string(body[:maxBody]), ""), "(and "+plain.Count(size-maxBody, "more byte")+")")
	default:
		section(d, heading, readable(string(body)))
	}
}
