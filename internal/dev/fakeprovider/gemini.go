package fakeprovider

import (
	"cmp"

	"github.com/tooltape/tooltape/internal/wire"
)

var geminiStops = map[wire.Stop]string{wire.StopLength: "MAX_TOKENS", wire.StopRefusal: "SAFETY"}

func geminiParts(r Reply, texts ...string) []object {
	parts := []object{}
	if r.Reasoning != "" {
		parts = append(parts, object{"text": r.Reasoning, "thought": true})
	}
	for _, text := range texts {
		if text != "" {
			parts = append(parts, object{"text": text})
		}
	}
	for _, c := range r.Calls {
		parts = append(parts, object{"functionCall": object{"name": c.Name, "args": input(c)}})
	}
	return parts
}

func geminiChunk(r Reply, last bool, parts ...object) object {
	candidate := object{"index": 0, "content": object{"role": "model", "parts": parts}}
	chunk := object{"responseId": r.id, "modelVersion": r.Model, "candidates": []object{candidate}}
	if last {
		candidate["finishReason"] = cmp.Or(geminiStops[r.Stop], "STOP")
		chunk["usageMetadata"] = object{
			"promptTokenCount": r.Input, "cachedContentTokenCount": r.Cached,
			"candidatesTokenCount": r.Output, "totalTokenCount": r.Input + r.Output,
		}
	}
	return chunk
}

func geminiWhole(r Reply) object { return geminiChunk(r, true, geminiParts(r, r.Text)...) }

func geminiEvents(r Reply) []string {
	var events []string
	for _, part := range geminiParts(r, halves(r.Text)...) {
		events = append(events, data(geminiChunk(r, false, part)))
	}
	if len(events) == 0 {
		events = append(events, data(geminiChunk(r, false, object{"text": ""})))
	}
	return append(events, data(geminiChunk(r, true, object{"text": ""})))
}

func geminiFailure(r Reply) object {
	code := r.Status
	if code < 400 {
		code = 500
	}
	return object{"error": object{"code": code, "message": r.Error, "status": cmp.Or(r.Code, "UNKNOWN")}}
}
