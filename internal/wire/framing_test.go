package wire

import (
	"slices"
	"testing"
)

// endOf gives body to an EndFinder in reads of the given size. It returns how
// many bytes had arrived when the last event was found, or 0.
func endOf(d Dialect, body string, size int) int {
	finder := NewEndFinder(d)
	var arrived []byte
	for read := range slices.Chunk([]byte(body), size) {
		arrived = append(arrived, read...)
		if finder.SawLastEvent(arrived) {
			return len(arrived)
		}
	}
	return 0
}

func TestTheLastEventIsFoundHoweverItArrives(t *testing.T) {
	for _, c := range []struct {
		dialect Dialect
		line    string
		isLast  bool
	}{
		{Chat, "data: [DONE]\r\n", true},
		{Chat, "data:[DONE]\n", true},
		{Chat, "data: [DONE]", false},
		{Chat, "[DONE]\n", false},
		{Gemini, "data: [DONE]\n", true},
		{"", "data: [DONE]\n", false},
		{Anthropic, `data: {"type": "message_stop" }` + "\n", true},
		{Anthropic, `data: {"type":"x","text":"message_stop"}` + "\n", false},
		{Anthropic, "event: message_stop\n", false},
		{Responses, `data: {"response":{"type":"x"},"type":"response.completed"}` + "\n", true},
		{Responses, `data: {"type":"response.incomplete"}` + "\n", true},
		{Responses, `data: {"type":"response.failed"}` + "\n", true},
		{Responses, `data: {"type":"response.created"}` + "\n", false},
	} {
		body, want := ": comment\ndata: {}\n\n"+c.line, 0
		if c.isLast {
			want = len(body)
		}
		for _, size := range []int{1, 7, len(body)} {
			if got := endOf(c.dialect, body, size); got != want {
				t.Errorf("%s, %q in reads of %d: found the end at %d, want %d", c.dialect, c.line, size, got, want)
			}
		}
	}
}

func TestMayBeWhole(t *testing.T) {
	for body, want := range map[string]bool{" {\"a\":{}\n": true, `{"a":`: false, "data: {}\n": false, "": false} {
		call, other := NewEndFinder(Chat), NewEndFinder("")
		if call.MayBeWhole([]byte(body)) != want || other.MayBeWhole([]byte(body)) {
			t.Errorf("%q: want %v for a model call, and false for other traffic", body, want)
		}
	}
}
