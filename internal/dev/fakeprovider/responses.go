package fakeprovider

import (
	"cmp"
	"maps"

	"github.com/tooltape/tooltape/internal/wire"
)

func outputText(text string) object {
	return object{"type": "output_text", "text": text, "annotations": []object{}}
}

func responsesOutput(r Reply) []object {
	items := []object{}
	if r.Reasoning != "" {
		items = append(items, object{
			"type": "reasoning", "id": "rs_" + r.id, "encrypted_content": "sealed_" + r.id,
			"summary": []object{{"type": "summary_text", "text": r.Reasoning}},
		})
	}
	if r.Search != "" {
		found := []object{}
		for _, tool := range r.found() {
			found = append(found, object{"type": "function", "name": tool, "parameters": object{"type": "object"}, "strict": false, "defer_loading": true})
		}
		items = append(items,
			object{"type": "tool_search_call", "id": "tsc_" + r.id, "call_id": nil, "execution": "server", "status": "completed", "arguments": object{"query": r.Search}},
			object{"type": "tool_search_output", "id": "tso_" + r.id, "call_id": nil, "execution": "server", "status": "completed", "tools": found})
	}
	if r.Text != "" {
		items = append(items, object{"type": "message", "id": "msg_" + r.id, "role": "assistant", "status": "completed", "content": []object{outputText(r.Text)}})
	}
	for _, c := range r.Calls {
		item := object{"type": "function_call", "id": "fc_" + c.ID, "call_id": c.ID, "name": c.Name, "arguments": c.Arguments, "status": "completed"}
		if r.Search != "" {
			item["namespace"] = c.Name
		}
		items = append(items, item)
	}
	return items
}

// responseBegun is a response that has no output yet.
func responseBegun(r Reply) object {
	return object{
		"id": "resp_" + r.id, "object": "response", "created_at": created, "model": r.Model, "status": "in_progress",
		"output": []object{}, "parallel_tool_calls": true, "tool_choice": "auto", "tools": []object{},
	}
}

func responsesWhole(r Reply) object {
	whole := with(responseBegun(r), object{"status": "completed", "output": responsesOutput(r), "usage": object{
		"input_tokens": r.Input, "output_tokens": r.Output, "total_tokens": r.Input + r.Output,
		"input_tokens_details":  object{"cached_tokens": r.Cached, "cache_write_tokens": r.Written},
		"output_tokens_details": object{"reasoning_tokens": 0},
	}})
	if reason := map[wire.Stop]string{wire.StopLength: "max_output_tokens", wire.StopRefusal: "content_filter"}[r.Stop]; reason != "" {
		whole["status"], whole["incomplete_details"] = "incomplete", object{"reason": reason}
	}
	return whole
}

func responsesEvents(r Reply) []string {
	var events []string
	add := func(kind string, fields object) {
		events = append(events, event(with(fields, object{"type": "response." + kind, "sequence_number": len(events)})))
	}
	add("created", object{"response": responseBegun(r)})
	for i, item := range responsesOutput(r) {
		at := object{"output_index": i, "item_id": item["id"]}
		begin := func(blank object) { add("output_item.added", object{"output_index": i, "item": with(item, blank)}) }
		switch item["type"] {
		case "message":
			begin(object{"status": "in_progress", "content": []object{}})
			at["content_index"] = 0
			add("content_part.added", with(at, object{"part": outputText("")}))
			for _, half := range halves(r.Text) {
				add("output_text.delta", with(at, object{"delta": half, "logprobs": []object{}}))
			}
			add("output_text.done", with(at, object{"text": r.Text, "logprobs": []object{}}))
			add("content_part.done", with(at, object{"part": outputText(r.Text)}))
		case "function_call":
			begin(object{"status": "in_progress", "arguments": ""})
			for _, half := range halves(item["arguments"].(string)) {
				add("function_call_arguments.delta", with(at, object{"delta": half}))
			}
			add("function_call_arguments.done", with(at, object{"name": item["name"], "arguments": item["arguments"]}))
		default:
			begin(nil)
		}
		add("output_item.done", object{"output_index": i, "item": item})
	}
	whole := responsesWhole(r)
	add(whole["status"].(string), object{"response": whole})
	return events
}

func responsesFailureEvent(r Reply) string {
	failed := with(responseBegun(r), object{"status": "failed", "error": object{"code": cmp.Or(r.Code, "server_error"), "message": r.Error}})
	return event(object{"type": "response.failed", "sequence_number": 1, "response": failed})
}

// with returns a copy of o that also has fields.
func with(o, fields object) object {
	o = maps.Clone(o)
	maps.Copy(o, fields)
	return o
}
