package wire

import "github.com/tooltape/tooltape/internal/text/lists"

// A Turn is a model's answer to one request. If the response has several
// choices, it is the first.
type Turn struct {
	ID    string // the response's ID, which a later previous_response_id refers to
	Model string // the model that answered

	Text        string
	Reasoning   string
	Refusal     string
	Calls       []Call // the calls that the client should run
	ServerCalls []Call // the calls that the provider ran itself, such as a tool search
	Stop        Stop
	Usage       Usage

	// Parts holds the text and calls above in the order in which the model wrote
	// them, along with attachments and the results of ServerCalls.
	Parts []Part
	// RefusalReason is the provider's own account of a [StopRefusal], such as the name of a filter.
	RefusalReason string

	// LaterCalls are the calls in the choices after the first. [Turn.WithLaterChoices]
	// moves them to the end of Calls, and counts them in AddedCalls.
	LaterCalls []Call
	AddedCalls int

	// Error explains an error status, a redirect, an error inside a 200, or a
	// body that is not an answer.
	Error string
	// Rejected means that Error is the provider rejecting the model's own tool
	// call. Such a turn is graded as a wrong answer, and is not a failure.
	Rejected bool
	// Unfinished means that a stream ended before its last event.
	Unfinished bool
}

// Failure says why the turn is not an answer. It returns "" for an answer.
func (t Turn) Failure() string {
	switch {
	case t.Rejected:
		return ""
	case t.Error == "" && t.Unfinished:
		return "the stream ended before its last event"
	}
	return t.Error
}

// GoesOn reports whether the model is waiting for another request, usually for
// the results of its calls. A call that was cut off or rejected ends the
// conversation, because it cannot be sent back to the provider.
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
	// Arguments is the text that the model wrote, which may not be valid JSON.
	// It is "{}" if the model wrote none.
	Arguments string
}

// CallNames returns the name of the tool in each call.
func CallNames(calls []Call) []string {
	return lists.Map(calls, func(c Call) string { return c.Name })
}

// Stop is the reason that a model stopped writing.
type Stop string

// The reasons for stopping. Stop is empty if the response gives none.
const (
	StopEnd     Stop = "end"
	StopCalls   Stop = "tool_calls"
	StopLength  Stop = "length"
	StopRefusal Stop = "refusal" // the model refused, or a safety filter stopped it
	StopPause   Stop = "pause"   // the provider will continue if the turn is sent back
)

// Usage counts a turn's tokens.
type Usage struct {
	// Input and Output are the provider's own counts, or nil if it gave none.
	// Providers differ in what they include.
	Input, Output *int
	// These three mean the same in every dialect, so costs are based on them.
	// Prompt is all input tokens, and Cached is the part of them that was read
	// from the cache. Completion is all output tokens, including reasoning.
	Prompt, Cached, Completion int
	// Written is the part of Prompt that was written to the cache, and
	// WrittenForAnHour is the part of Written that is kept for longer, at a higher price.
	Written, WrittenForAnHour int
	// Cost is what the provider says that it charged, in dollars, or nil.
	Cost *float64
}

// Add adds other's counts to u, apart from Input, Output and Cost.
func (u *Usage) Add(other Usage) {
	u.Prompt += other.Prompt
	u.Cached += other.Cached
	u.Written += other.Written
	u.WrittenForAnHour += other.WrittenForAnHour
	u.Completion += other.Completion
}
