package request

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/tooltape/tooltape/internal/plan/history"
	"github.com/tooltape/tooltape/internal/wire"
)

// A textMessage has the same form in all three APIs.
type textMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// insertEarlier puts messages into the body of a first request, just before the prompt.
func (a API) insertEarlier(body []byte, messages []history.Message) ([]byte, error) {
	if len(messages) == 0 {
		return body, nil
	}
	var entries []any
	for _, entry := range gjson.GetBytes(body, a.historyField).Array() {
		entries = append(entries, json.RawMessage(entry.Raw))
	}
	promptIndex := len(entries) - 1
	return sjson.SetBytes(body, a.historyField, slices.Insert(entries, promptIndex, a.earlierEntries(messages)...))
}

func (a API) earlierEntries(messages []history.Message) (entries []any) {
	callCount := 0
	for _, m := range messages {
		switch {
		case m.User != "":
			entries = append(entries, textMessage{"user", m.User})
		case len(m.Calls) == 0:
			entries = append(entries, textMessage{"assistant", m.Assistant})
		default:
			var calls []wire.Call
			var results []Result
			for _, call := range m.Calls {
				callCount++
				id := fmt.Sprintf("past%05d", callCount) // Mistral takes only nine letters and digits
				calls = append(calls, wire.Call{ID: id, Name: call.Tool, Arguments: call.ArgumentsText()})
				results = append(results, Result{CallID: id, Text: call.Result})
			}
			entries = append(entries, a.callEntries(m.Assistant, calls)...)
			entries = append(entries, a.resultEntries(results)...)
		}
	}
	return entries
}
