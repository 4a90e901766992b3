// Package conversation joins recorded exchanges into the conversations that they
// were part of.
//
// A request continues an earlier exchange if its previous_response_id names that
// exchange's answer, or if it repeats that exchange's messages and answer. The
// earlier exchange is found by a hash, so joining takes linear time however the
// conversations were interleaved.
package conversation

import (
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// A Log is the model traffic of a recording.
type Log struct {
	// Conversations are in the order in which they began.
	Conversations []Conversation
	// Steps holds every model call once, retried ones included.
	Steps []*Step
	// Other counts the exchanges that were not model calls.
	Other int
	// MCP counts those of them that went to MCP servers, by server, method and tool.
	MCP map[string]int
	// Unread counts, by URL, those of them that look like model calls in a dialect
	// that tooltape cannot read.
	Unread map[string]int
}

// A Conversation is a chain of requests, each of which continues from the answer
// to the one before. If two requests continue from the same answer, there are two
// conversations that share their earlier steps. Only the last step can be a failure.
type Conversation []*Step

// A Step is one request and its answer.
type Step struct {
	// Index is the exchange's position in the recording, counted from 0.
	Index     int
	Case, Rep string // the request's tags
	Host      string // the provider's host name, without a port
	Dialect   wire.Dialect
	// Model is the model that was asked for. Turn.Model is the one that answered.
	Model  string
	System string
	// Tools is shared by the steps that offer the same list.
	Tools *Toolset
	// Input holds the messages that this request added to the conversation. For
	// the first step, that is all of its messages.
	Input []wire.Message
	Turn  wire.Turn

	// RequestSize is the length of the request's body in bytes.
	RequestSize int
	// Response keeps the status and times. Its header and body are dropped to save memory.
	Response cassettes.Response
	// Retried means that the request was sent again later. Such a step is in no conversation.
	Retried bool
	// Orphan means that the request names a previous response that the
	// recording does not hold.
	Orphan bool

	parent       *Step // the step that this one continues, if any
	conversation int   // the index of the step's conversation in the log
	continued    bool  // whether a later request has continued or retried this step
}

// Failure says in one line why the step has no answer. It returns "" if it has one.
func (s *Step) Failure() string {
	reason := plain.Excerpt(s.Turn.Failure(), 300)
	status := strconv.Itoa(s.Response.Status)
	if reason != "" && s.Response.Status >= 400 && !strings.Contains(reason, status) {
		return "HTTP " + status + ": " + reason
	}
	return reason
}

// Truncated reports whether the model ran out of tokens before it finished its answer.
func (s *Step) Truncated() bool { return s.Turn.Stop == wire.StopLength }

// Refused reports whether the model or a safety filter refused to answer.
func (s *Step) Refused() bool { return s.Turn.Stop == wire.StopRefusal || s.Turn.Refusal != "" }

// A Toolset is the list of tools that a request offers.
type Toolset struct {
	List   []wire.Tool
	byName map[string]*wire.Tool
	hash   uint64
}

// Find returns the tool of that name, or nil if it was not offered.
func (t *Toolset) Find(name string) *wire.Tool { return t.byName[name] }

// Has reports whether a tool of that name was offered.
func (t *Toolset) Has(name string) bool { return t.Find(name) != nil }

// Last returns the step with which the conversation ends.
func (c Conversation) Last() *Step { return c[len(c)-1] }

// OpeningMessages returns the user messages of the first request. There are several
// when a harness puts examples or context before its question.
func (c Conversation) OpeningMessages() []string {
	var texts []string
	for _, m := range c[0].Input {
		if m.Role == wire.User {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// Usage adds up the tokens, cost and time of the steps.
func Usage(steps []*Step, prices plan.Prices) usage.Totals {
	var counter usage.Counter
	for _, s := range steps {
		counter.Add(&cassettes.Exchange{Response: s.Response, Superseded: s.Retried}, s.Model, s.Turn)
	}
	return counter.Totals(prices)
}
