package suite

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/plan/history"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// readHistory reads the messages that come before a case's prompt.
func (l *loader) readHistory(v value) (messages []history.Message) {
	for _, item := range v.Items("a message of history") {
		if item.Has("role") {
			item.Fail("role is not used in history; write user: TEXT, assistant: TEXT or calls: [{tool: NAME, arguments: {}, result: TEXT}]")
			return nil
		}
		var m history.Message
		item.ReadFields(fields{
			"user":      yamlfile.Into(&m.User, l.readPrompt),
			"assistant": yamlfile.Into(&m.Assistant, l.readPrompt),
			"calls":     yamlfile.Into(&m.Calls, l.readEarlierCalls),
		}, "user or assistant or calls")
		if item.Has("user") && (item.Has("assistant") || item.Has("calls")) {
			item.Fail("a message of history is the user's or the assistant's; start the assistant's with its own -")
		}
		messages = append(messages, m)
	}
	return messages
}

func (l *loader) readEarlierCalls(v value) (calls []history.Call) {
	if v.IsList() && len(v.Node.Content) == 0 {
		v.Fail("calls is empty")
	}
	for _, item := range v.Items("a call") {
		var call history.Call
		item.ReadFields(fields{
			"tool":      yamlfile.Into(&call.Tool, l.readCalledTool),
			"arguments": yamlfile.Into(&call.Arguments, readCallArguments),
			"result":    func(v value) { call.Result = l.checkNoPlaceholders(v, resultText(v)) },
		}, "tool", "result")
		calls = append(calls, call)
	}
	return calls
}

// readCalledTool reads the name in an earlier call, which is sent as it is written.
func (l *loader) readCalledTool(v value) string {
	name := v.NonBlank()
	if strings.ContainsAny(name, "*?[/ \t\n") {
		v.Fail("a call in history needs the tool's own name, with no glob, server or space; %q is not one", name)
	} else if name != "" {
		l.addMention(v, "history", name)
	}
	return name
}

func readCallArguments(v value) json.RawMessage {
	if !v.Expect(yaml.MappingNode, "a mapping such as {city: Oslo}") {
		return nil
	}
	return v.JSON()
}
