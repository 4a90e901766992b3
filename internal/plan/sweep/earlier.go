package sweep

import (
	"encoding/json"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/plan/history"
)

// This file builds the messages that come before the query of an item at a
// depth. If they change by one byte, existing recordings stop replaying.

// Every earlier request has the same result and the same closing words. Some
// providers refuse a user's message that directly follows a result.
const (
	earlierResult = `{"status":"ok"}`
	earlierReply  = "Done."
)

// History returns the messages that come before an item's query. Each step of
// depth adds the literal query of another tool in the list, the call to that
// tool, its result and a reply. A deeper history begins with the shallower one.
// If the list has too few other tools, they are asked for again in the same order.
func (g *Grid) History(it Item) (messages []history.Message) {
	if it.Depth == 0 {
		return nil
	}
	others := g.draw(it).others(it.Cell)
	for i := range it.Depth {
		t := others[i%len(others)]
		call := history.Call{Tool: t.Name, Arguments: t.arguments(), Result: earlierResult}
		messages = append(messages,
			history.Message{User: t.Query},
			history.Message{Calls: []history.Call{call}},
			history.Message{Assistant: earlierReply})
	}
	return messages
}

// GuessesArguments reports whether an item's earlier calls include one whose
// arguments are placeholders.
func (g *Grid) GuessesArguments(it Item) bool {
	if it.Depth == 0 {
		return false
	}
	others := g.draw(it).others(it.Cell)
	return slices.ContainsFunc(others[:min(it.Depth, len(others))], func(t *tool) bool {
		return t.QueryArguments == nil && len(t.Required) > 0
	})
}

// arguments returns the arguments of the call that answers the tool's literal
// query. If the catalog has none, each required parameter gets a placeholder.
func (t *tool) arguments() json.RawMessage {
	if t.QueryArguments != nil {
		return compact(gjson.ParseBytes(t.QueryArguments))
	}
	arguments, _ := json.Marshal(placeholder(gjson.ParseBytes(t.schema()))) // cannot fail, since its parts are valid JSON
	return arguments
}

// placeholder returns a value that a schema suggests, or else one of its type.
func placeholder(schema gjson.Result) any {
	for _, path := range []string{"const", "examples.0", "default", "enum.0"} {
		if value := schema.Get(path); value.Exists() {
			return compact(value)
		}
	}
	switch firstOf(schema.Get("type")) {
	case "integer", "number":
		return 1
	case "boolean":
		return true
	case "array":
		return []any{placeholder(schema.Get("items"))}
	case "object":
		members := map[string]any{}
		properties := schema.Get("properties").Map()
		for _, name := range schema.Get("required").Array() {
			members[name.Str] = placeholder(properties[name.Str])
		}
		return members
	}
	return "example"
}

// firstOf returns a keyword's text, or that of its first entry if it is a list.
func firstOf(keyword gjson.Result) string {
	if keyword.IsArray() {
		return keyword.Get("0").Str
	}
	return keyword.Str
}

// compact returns the same bytes for a value whether it was read from a catalog
// file or from a manifest, which indents it and escapes characters such as "&".
func compact(value gjson.Result) json.RawMessage {
	text := jsontext.Value(value.Raw)
	_ = text.Format() // cannot fail, since the value is valid JSON
	return json.RawMessage(text)
}
