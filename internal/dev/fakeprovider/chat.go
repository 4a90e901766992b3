package fakeprovider

import (
	"cmp"

	"github.com/tooltape/tooltape/internal/wire"
)

// created is the time on every answer.
const created = 1700000000

var chatStops = map[wire.Stop]string{
	wire.StopCalls: "tool_calls", wire.StopLength: "length", wire.StopRefusal: "content_filter",
}

func chatUsage(r Reply) object {
	details := object{"cached_tokens": r.Cached}
	if r.Written > 0 {
		details["cache_write_tokens"] = r.Written
	}
	usage := object{"prompt_tokens": r.Input, "completion_tokens": r.Output, "total_tokens": r.Input + r.Output, "prompt_tokens_details": details}
	if r.Cost > 0 {
		usage["cost"] = r.Cost
	}
	return usage
}

func chatEnvelope(r Reply, kind string, choices ...object) object {
	return object{"id": "chatcmpl-" + r.id, "object": kind, "created": created, "model": r.Model, "choices": append([]object{}, choices...)}
}

func chatWhole(r Reply) object {
	message := object{"role": "assistant", "content": nil}
	if r.Text != "" {
		message["content"] = r.Text
	}
	if r.Reasoning != "" {
		message["reasoning_content"] = r.Reasoning
	}
	var calls []object
	for _, c := range r.Calls {
		calls = append(calls, object{"id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": c.Arguments}})
		message["tool_calls"] = calls
	}
	whole := chatEnvelope(r, "chat.completion", object{"index": 0, "message": message, "finish_reason": cmp.Or(chatStops[r.Stop], "stop")})
	whole["usage"] = chatUsage(r)
	return whole
}

func chatEvents(r Reply) []string {
	const kind = "chat.completion.chunk"
	var events []string
	add := func(delta object, finish any) {
		events = append(events, data(chatEnvelope(r, kind, object{"index": 0, "delta": delta, "finish_reason": finish})))
	}
	add(object{"role": "assistant"}, nil)
	for _, half := range halves(r.Reasoning) {
		add(object{"reasoning_content": half}, nil)
	}
	for _, half := range halves(r.Text) {
		add(object{"content": half}, nil)
	}
	for i, c := range r.Calls {
		add(object{"tool_calls": []object{{"index": i, "id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": ""}}}}, nil)
		for _, half := range halves(c.Arguments) {
			add(object{"tool_calls": []object{{"index": i, "function": object{"arguments": half}}}}, nil)
		}
	}
	add(object{}, cmp.Or(chatStops[r.Stop], "stop"))
	last := chatEnvelope(r, kind)
	last["usage"] = chatUsage(r)
	return append(events, data(last), "data: [DONE]\n\n")
}

func openAIFailure(r Reply) object {
	kind := "server_error"
	if r.Status/100 == 4 {
		kind = "invalid_request_error"
	}
	return object{"error": object{"message": r.Error, "type": kind, "param": nil, "code": cmp.Or(r.Code, kind)}}
}
