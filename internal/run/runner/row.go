package runner

import (
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/run/runner/request"
)

// A row is one conversation with the model: an item of a sweep, or one rep of a
// suite's case in one mode. A row holds all that its requests are built from,
// so rows from different suites can be run together. It is never modified.
type row struct {
	tags
	// label names the row in messages. It holds no text from a private catalog.
	label string
	// subject is the sweep's target tool or the suite's case.
	subject string
	// advice tells the user what to try if the provider refuses the row.
	advice string
	// selected is false for a row that is in the plan only because an earlier
	// run asked for it.
	selected bool
	// Adjacent rows with an equal cacheGroup share a tool list. They are sent
	// one after another, so that the later ones hit the provider's prompt cache.
	cacheGroup any

	settings *plan.Settings
	maxTurns int
	// opening returns the conversation as it is before the model's first turn.
	opening func() *request.Conversation
	// toolResult returns the text that answers one of the model's tool calls.
	// It is nil in a sweep, where a row has only one turn.
	toolResult func(tool string, earlierCalls int) string
	// ended, if set, is given the exchanges of a conversation that was answered to its end.
	ended func([]*cassettes.Exchange)
}

// tags identify a row's exchanges in a recording.
type tags struct{ caseTag, rep string }

// A reply is what came back for a request, from the provider or the recording.
// It may be an answer or a failure.
type reply struct {
	cassettes.Response
	modelcall.Outcome
	exchange *cassettes.Exchange
}

func replyOf(e *cassettes.Exchange) reply {
	return reply{Response: e.Response, Outcome: modelcall.Classify(e), exchange: e}
}

// An asker returns the model's answer to a row's request, or an error if there
// is no answer. Turns are numbered from 1.
type asker func(turn int, body []byte) (reply, error)

// converse runs the row's conversation to its end. Planning and sending both use
// it, so they build exactly the same requests.
func (r *row) converse(api request.API, ask asker) error {
	conversation := r.opening()
	var exchanges []*cassettes.Exchange
	calls := 0
	for turn := 1; ; turn++ {
		body, err := api.Body(*r.settings, conversation)
		if err != nil {
			return err
		}
		got, err := ask(turn, body)
		if err != nil {
			return err
		}
		exchanges = append(exchanges, got.exchange)
		if turn >= r.maxTurns || !r.settings.Answerable(got.Turn).GoesOn() {
			break
		}
		var results []request.Result
		for _, call := range r.settings.Answerable(got.Turn).Calls {
			results = append(results, request.Result{CallID: call.ID, Text: r.toolResult(call.Name, calls)})
			calls++
		}
		if r.settings.Revision >= plan.Revision2 {
			api.ExtendMended(conversation, got.Body, got.Turn.Calls, results)
		} else {
			api.Extend(conversation, got.Body, results)
		}
	}
	if r.ended != nil {
		r.ended(exchanges)
	}
	return nil
}
