package runner

import (
	"context"
	"net/http"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/wire"
)

// A row is one conversation: an item of a sweep, or a case of a suite in one
// mode and rep.
type row struct {
	tags
	label   string // for messages, so free of a private catalog's text
	subject string // the target or the case
	// batch is equal for neighbours that are best sent one after another,
	// because the provider's cache holds the tool list that they share.
	batch any
	// chosen is false for a row that only an earlier run asked for.
	chosen bool
	// advice is what to try if the provider refuses the row.
	advice string

	open func() *request.Conversation
	// result answers a call that follows n others. A sweep has none.
	result func(tool string, n int) string

	// What a survey of the recording found.
	state state
	turns int // that have an answer
	size  int // of the last request looked up
}

// tags mark a row's exchanges in a recording.
type tags struct{ caseTag, rep string }

// A state is how far a recording has got with a row.
type state int

const (
	unrecorded state = iota
	failed           // its last request has an error for an answer
	complete
)

// A reply is what came back for a request, live or from the recording.
type reply struct {
	cassettes.Response
	turn wire.Turn
}

func replyOf(e *cassettes.Exchange) reply {
	_, turn := modelcall.Of(e)
	return reply{e.Response, turn}
}

// An asker gets the answer to one of a row's requests. A reply that is no
// answer is an error.
type asker func(body []byte) (reply, error)

// converse plays a row to its end. The survey, the replay and the live run
// differ only in how they ask.
func (r *run) converse(row *row, ask asker) error {
	conversation := row.open()
	calls := 0
	for turn := 1; ; turn++ {
		body, err := r.api.Body(r.plan.Settings, conversation)
		if err != nil {
			return err
		}
		got, err := ask(body)
		if err != nil {
			return err
		}
		if turn >= r.maxTurns || !got.turn.GoesOn() {
			return nil
		}
		var results []request.Result
		for _, call := range got.turn.Calls {
			results = append(results, request.Result{CallID: call.ID, Text: row.result(call.Name, calls)})
			calls++
		}
		r.api.Extend(conversation, got.Body, results)
	}
}

func (r *run) post(ctx context.Context, row *row, body []byte) (*http.Request, error) {
	req, err := r.api.Post(ctx, r.base, r.key, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set(cassettes.CaseHeader, row.caseTag)
	req.Header.Set(cassettes.RepHeader, row.rep)
	return req, nil
}

// pending returns the chosen rows that are not complete.
func (r *run) pending() (rows []*row) {
	for _, row := range r.rows {
		if row.chosen && row.state != complete {
			rows = append(rows, row)
		}
	}
	return rows
}
