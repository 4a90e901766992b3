package fakeprovider

import (
	"cmp"

	"github.com/tooltape/tooltape/internal/wire"
)

var anthropicStops = map[wire.Stop]string{
	wire.StopEnd: "end_turn", wire.StopCalls: "tool_use", wire.StopLength: "max_tokens",
	wire.StopRefusal: "refusal", wire.StopPause: "pause_turn",
}

func anthropicContent(r Reply) []object {
	blocks := []object{}
	if r.Reasoning != "" {
		blocks = append(blocks, object{"type": "thinking", "thinking": r.Reasoning, "signature": "signed_" + r.id})
	}
	if r.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": r.Text})
	}
	if r.Search != "" {
		found := []object{}
		for _, tool := range r.found() {
			found = append(found, object{"type": "tool_reference", "tool_name": tool})
		}
		id := "srvtoolu_" + r.id
		blocks = append(blocks,
			object{"type": "server_tool_use", "id": id, "name": "tool_search_tool_bm25", "input": object{"query": r.Search}},
			object{"type": "tool_search_tool_result", "tool_use_id": id, "content": object{"type": "tool_search_tool_search_result", "tool_references": found}})
	}
	for _, c := range r.Calls {
		blocks = append(blocks, object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": input(c)})
	}
	return blocks
}

func anthropicUsage(r Reply) object {
	return object{"input_tokens": r.Input - r.Cached - r.Written, "cache_read_input_tokens": r.Cached, "cache_creation_input_tokens": r.Written, "output_tokens": r.Output}
}

func anthropicWhole(r Reply) object {
	return object{
		"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": r.Model, "content": anthropicContent(r),
		"stop_reason": anthropicStops[r.Stop], "stop_sequence": nil, "usage": anthropicUsage(r),
	}
}

func anthropicEvents(r Reply) []string {
	begun := with(anthropicWhole(r), object{"content": []object{}, "stop_reason": nil, "usage": with(anthropicUsage(r), object{"output_tokens": 1})})
	events := []string{event(object{"type": "message_start", "message": begun})}
	for i, block := range anthropicContent(r) {
		begin := func(blank object) {
			events = append(events, event(object{"type": "content_block_start", "index": i, "content_block": with(block, blank)}))
		}
		deltas := func(kind, field string, pieces ...string) {
			for _, piece := range pieces {
				events = append(events, event(object{"type": "content_block_delta", "index": i, "delta": object{"type": kind, field: piece}}))
			}
		}
		switch block["type"] {
		case "thinking":
			begin(object{"thinking": "", "signature": ""})
			deltas("thinking_delta", "thinking", halves(r.Reasoning)...)
			deltas("signature_delta", "signature", block["signature"].(string))
		case "text":
			begin(object{"text": ""})
			deltas("text_delta", "text", halves(r.Text)...)
		case "tool_use", "server_tool_use":
			begin(object{"input": object{}})
			deltas("input_json_delta", "partial_json", halves(encode(block["input"]))...)
		default:
			begin(nil)
		}
		events = append(events, event(object{"type": "content_block_stop", "index": i}))
	}
	return append(events,
		event(object{"type": "message_delta", "delta": object{"stop_reason": anthropicStops[r.Stop], "stop_sequence": nil}, "usage": object{"output_tokens": r.Output}}),
		event(object{"type": "message_stop"}))
}

func anthropicFailure(r Reply) object {
	kind := map[int]string{400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}[r.Status]
	return object{"type": "error", "error": object{"type": cmp.Or(r.Code, kind, "api_error"), "message": r.Error}}
}
