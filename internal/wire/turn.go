// Package wire translates the providers' dialects into one neutral turn.
//
// It works on recorded bytes alone, so a live run and an offline report read
// an answer in the same way. Decoding never fails: what cannot be understood
// is reported in the result, beside whatever had arrived.
package wire

// A Dialect is one provider's request and response format.
type Dialect string

// The dialects. Traffic that is not a model call has the empty dialect.
const (
	Chat      Dialect = "openai-chat"
	Responses Dialect = "openai-responses"
	Anthropic Dialect = "anthropic"
	Gemini    Dialect = "gemini"
)

// A Turn is a model's answer to one request: the first choice, if there are several.
type Turn struct {
	ID    string // the response's own, which previous_response_id refers to
	Model string // the model that answered

	Text        string
	Reasoning   string
	Refusal     string
	Calls       []Call // for the client to run
	ServerCalls []Call // run by the provider, such as tool search
	Stop        Stop
	Usage       Usage

	// Error is the reason for a status of 400 or above, an error inside a 200,
	// or a body that is no answer at all.
	Error string
	// Rejected means that Error is the provider's rejection of the model's own
	// tool call. That is an answer, and a wrong one, rather than a failure.
	Rejected bool
	// Unfinished means that a stream ended before its last event.
	Unfinished bool
}

// Failure says why the turn is not an answer, or is empty if it is one.
func (t Turn) Failure() string {
	switch {
	case t.Rejected:
		return ""
	case t.Error != "":
		return t.Error
	case t.Unfinished:
		return "the stream ended before its last event"
	}
	return ""
}

// GoesOn reports whether the model awaits another turn. A call that was cut
// short or rejected cannot be sent back.
func (t Turn) GoesOn() bool {
	if t.Failure() != "" || t.Rejected || t.Stop == StopLength || t.Stop == StopRefusal {
		return false
	}
	return len(t.Calls) > 0 || t.Stop == StopPause
}

// A Call is a model's request to run a tool.
type Call struct {
	ID   string
	Name string
	// Arguments is the text as the model wrote it, which need not be valid
	// JSON. No arguments at all are "{}".
	Arguments string
}

// Stop is why a model stopped writing.
type Stop string

// The reasons for stopping. A turn that gives none has the empty Stop.
const (
	StopEnd     Stop = "end"
	StopCalls   Stop = "tool_calls"
	StopLength  Stop = "length"
	StopRefusal Stop = "refusal" // also a safety filter
	StopPause   Stop = "pause"   // the provider wants the turn sent back to go on
)

// Usage counts a turn's tokens.
type Usage struct {
	// Input and Output are as the provider last reported them; nil if it did not.
	Input, Output *int
	// Prompt is all input, cached or not, and Cached the part read from the
	// cache. Completion is all output, reasoning included. These three mean the
	// same in every dialect, so costs are worked out from them.
	Prompt, Cached, Completion int
}

// Add adds the counts that mean the same in every dialect.
func (u *Usage) Add(other Usage) {
	u.Prompt += other.Prompt
	u.Cached += other.Cached
	u.Completion += other.Completion
}

// A Prompt is what a request asks of a model.
type Prompt struct {
	Model      string
	Stream     bool
	System     string
	Messages   []Message
	Tools      []Tool
	ToolChoice string // "auto", "none", "required" or a tool's name; empty if not sent
	PreviousID string // previous_response_id
}

// A Message is one step of the history in a [Prompt].
type Message struct {
	Role   Role
	Text   string
	Calls  []Call // of an assistant
	CallID string // of the call that a tool result answers
	Name   string // of the tool that gave a result, where the dialect says
}

// A Role is who wrote a [Message].
type Role string

// The roles. Each tool result is a message of its own in every dialect.
const (
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)
