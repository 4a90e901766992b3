// Package conversation joins recorded exchanges into the conversations that they
// were part of.
//
// A request continues the exchange that its previous_response_id names, or the
// one whose history and answer it repeats. Each is found by a hash, so joining
// takes linear time however the conversations were interleaved.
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
}

// A Conversation is a chain of requests, each building on the last one's answer.
// Where two requests build on one answer there are two conversations, which
// share their earlier steps. Only the last step can be a failure.
type Conversation []*Step

// A Step is one request and its answer.
type Step struct {
	// Index is the exchange's place in the recording, from 0.
	Index     int
	Case, Rep string // the request's tags
	Host      string // of the provider, without a port
	Dialect   wire.Dialect
	// Model is the model that was asked for; Turn has the one that answered.
	Model  string
	System string
	// Tools is shared by the steps that offer the same list.
	Tools *Toolset
	// Input is what the request added to the history: all of it, if it opened
	// the conversation.
	Input []wire.Message
	Turn  wire.Turn

	// Response has no header or body.
	Response cassettes.Response
	// Retried marks a failure that was tried again. It is in no conversation.
	Retried bool
	// Orphan means that the request names a previous response that the
	// recording does not hold.
	Orphan bool

	parent    *Step
	branch    int  // the place of the step's conversation in the log
	continued bool // a later request has built on this step, or retried it
}

// Failure says in a line why the step has no answer, or returns "" if it has one.
func (s *Step) Failure() string {
	reason, status := plain.Excerpt(s.Turn.Failure(), 300), strconv.Itoa(s.Response.Status)
	if reason != "" && s.Response.Status >= 400 && !strings.Contains(reason, status) {
		return "HTTP " + status + ": " + reason
	}
	return reason
}

// A Toolset is the list of tools that a request offers.
type Toolset struct {
	List   []wire.Tool
	byName map[string]int
	hash   uint64
}

// Find returns the tool of that name, if it was offered.
func (t *Toolset) Find(name string) (wire.Tool, bool) {
	if i, ok := t.byName[name]; ok {
		return t.List[i], true
	}
	return wire.Tool{}, false
}

// Has reports whether a tool of that name was offered.
func (t *Toolset) Has(name string) bool {
	_, ok := t.byName[name]
	return ok
}

// Last returns the step with which the conversation ends.
func (c Conversation) Last() *Step { return c[len(c)-1] }

// Openings returns the user messages of the opening request. There are several
// when a harness puts examples or context before its question.
func (c Conversation) Openings() []string {
	var texts []string
	for _, m := range c[0].Input {
		if m.Role == wire.User {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// Usage adds up what steps used. Price may be nil.
func Usage(steps []*Step, price *plan.Price) usage.Totals {
	var m usage.Counter
	for _, s := range steps {
		m.Add(&cassettes.Exchange{Response: s.Response, Superseded: s.Retried}, s.Turn)
	}
	return m.Totals(price)
}
