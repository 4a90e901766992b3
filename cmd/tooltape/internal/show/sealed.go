package show

import (
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/wire"
)

// sealed returns a copy of v that keeps its numbers and structure but none of its
// text. It copies the safe fields instead of erasing the unsafe ones, so that a
// field added later is hidden by default.
func (v *view) sealed() *view {
	request, response, t := v.Request, v.Response, v.turn
	s := &view{index: v.index, dialect: v.dialect, requestBytes: v.requestBytes, responseBytes: v.responseBytes}
	s.Exchange = cassettes.Exchange{
		Case: withhold.Hide(v.Case), Rep: v.Rep, Run: v.Run, Superseded: v.Superseded,
		Request:  cassettes.Request{Method: request.Method, URL: withhold.Mark},
		Response: cassettes.Response{Status: response.Status, FirstByte: response.FirstByte, Duration: response.Duration, Cut: response.Cut},
	}
	s.turn = wire.Turn{
		Model: t.Model, Stop: t.Stop, Usage: t.Usage, Rejected: t.Rejected, Unfinished: t.Unfinished,
		Text: withhold.Hide(t.Text), Reasoning: withhold.Hide(t.Reasoning), Refusal: withhold.Hide(t.Refusal), Error: withhold.Hide(t.Error),
		Calls: hideCalls(t.Calls), ServerCalls: hideCalls(t.ServerCalls),
	}
	s.prompt = wire.Prompt{Model: v.prompt.Model, Stream: v.prompt.Stream, System: withhold.Hide(v.prompt.System)}
	for _, m := range v.prompt.Messages {
		s.prompt.Messages = append(s.prompt.Messages, wire.Message{Role: m.Role, Text: withhold.Hide(m.Text), Calls: hideCalls(m.Calls)})
	}
	for _, tool := range v.prompt.Tools {
		s.prompt.Tools = append(s.prompt.Tools, wire.Tool{Definition: wire.Definition{Name: withhold.Mark}, Deferred: tool.Deferred, Server: tool.Server})
	}
	return s
}

func hideCalls(calls []wire.Call) (hidden []wire.Call) {
	for range calls {
		hidden = append(hidden, wire.Call{Name: withhold.Mark, Arguments: withhold.Mark})
	}
	return hidden
}
