package fakeprovider

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/wire"
)

// These rules are written apart from the code that builds requests, on purpose:
// a mistake in one then shows against the other.

// checkBody refuses a request for its tools, its tool_choice or its history.
func checkBody(r strictRequest) *Reply {
	if r.dialect == wire.Gemini {
		return nil
	}
	return cmp.Or(checkTools(r), checkToolChoice(r), checkHistory(r))
}

var toolName = regexp.MustCompile(`^[\w-]{1,64}$`)

func checkTools(r strictRequest) *Reply {
	if r.dialect == wire.Chat && len(r.prompt.Tools) > 128 {
		return badRequest("Invalid 'tools': array too long.")
	}
	for _, tool := range r.prompt.Tools {
		if tool.Server {
			continue
		}
		schema := gjson.ParseBytes(tool.Parameters)
		hasUnion := slices.ContainsFunc(gjson.GetMany(schema.Raw, "oneOf", "anyOf", "allOf"), gjson.Result.Exists)
		switch {
		case !toolName.MatchString(tool.Name):
			return badRequest("Invalid tool name %q.", tool.Name)
		case schema.Get("type").Str != "object" || hasUnion:
			return badRequest("Invalid schema for function '%s': the top level must be a plain object.", tool.Name)
		case r.dialect != wire.Anthropic && missingKeyword(schema) != "":
			return badRequest("Invalid schema for function '%s': schema missing %s.", tool.Name, missingKeyword(schema))
		}
	}
	return nil
}

// missingKeyword returns a keyword that OpenAI requires and a schema lacks, or "".
func missingKeyword(schema gjson.Result) string {
	required := map[string]string{"object": "properties", "array": "items"}[schema.Get("type").Str]
	if required != "" && !schema.Get(required).Exists() {
		return required
	}
	for _, path := range []string{"properties.@values", "$defs.@values", "items", "anyOf", "oneOf", "allOf"} {
		for _, child := range schema.Get(path).Array() {
			if keyword := missingKeyword(child); keyword != "" {
				return keyword
			}
		}
	}
	return ""
}

func checkToolChoice(r strictRequest) *Reply {
	choice := r.body.Get("tool_choice")
	valid := slices.Contains([]string{"auto", "none", "required"}, choice.Str) || choice.Get("type").Str == "function"
	if r.dialect == wire.Anthropic {
		valid = slices.Contains([]string{"auto", "none", "any", "tool"}, choice.Get("type").Str)
	}
	if choice.Exists() && !valid {
		return badRequest("Invalid tool_choice: %s", choice.Raw)
	}
	return nil
}

// checkHistory requires each call to have a name, an object for its arguments, and a result.
func checkHistory(r strictRequest) *Reply {
	unanswered := map[string]bool{}
	for _, message := range r.prompt.Messages {
		for _, call := range message.Calls {
			isObject := gjson.Valid(call.Arguments) && gjson.Parse(call.Arguments).IsObject()
			if call.Name == "" || !isObject {
				return badRequest("The call %s needs a name, and a JSON object for its arguments.", call.ID)
			}
			unanswered[call.ID] = true
		}
		if message.Role == wire.ToolResult && !unanswered[message.CallID] {
			return badRequest("The result for %s follows no such call.", message.CallID)
		}
		delete(unanswered, message.CallID)
	}
	// A Prompt leaves out an entry that has neither a name nor an ID.
	for _, call := range r.body.Get("messages.#.tool_calls|@flatten").Array() {
		if call.Get("function.name").Str == "" {
			return badRequest("A call has no name.")
		}
	}
	if len(unanswered) > 0 {
		return badRequest("A call has no result.")
	}
	return nil
}
