// Package modelcall says what a recorded exchange was. [Classify] gives its kind
// and whether to send it again. [Of] and [PromptOf] decode its two halves.
package modelcall

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/wire"
)

// cutReasons explain the ways in which a connection can fail.
var cutReasons = map[cassettes.Cut]string{
	cassettes.CutByProvider: "the connection to the provider broke in mid-answer",
	cassettes.CutByClient:   "the client hung up or timed out in mid-answer",
	cassettes.CutUnreached:  "the provider could not be reached",
}

// Of returns the dialect of e and the model's turn. If the response was cut off
// or has an error status, the turn's Failure says so, even if e is not a model call.
func Of(e *cassettes.Exchange) (wire.Dialect, wire.Turn) {
	dialect := dialectOf(e)
	turn := wire.DecodeTurn(dialect, e.Response.Status, e.Response.Body)
	if len(turn.LaterCalls) > 0 && gjson.GetBytes(e.Request.Body, "n").Int() <= 1 { // one answer was asked for
		turn = turn.WithLaterChoices()
	}
	cut := e.Response.Cut
	if cut == "" || turn.Rejected {
		return dialect, turn
	}
	turn.Unfinished = cut != cassettes.CutUnreached
	// The proxy puts its name on its own errors, for those who see them through an SDK.
	turn.Error = strings.TrimPrefix(turn.Error, "tooltape: ")
	// With an error status, the body explains the failure. Without one, the cut is
	// the real cause, and any complaint about the broken body would mislead.
	if reason, known := cutReasons[cut]; known && e.Response.Status < 400 {
		turn.Error = reason
	}
	return dialect, turn
}

// PromptOf returns what e asked of the model. It is empty if e is not a model call.
func PromptOf(e *cassettes.Exchange) wire.Prompt { return ReadPrompt(new(wire.PromptReader), e) }

// ReadPrompt is [PromptOf] for the exchanges of a recording, which share a reader.
func ReadPrompt(reader *wire.PromptReader, e *cassettes.Exchange) wire.Prompt {
	dialect := dialectOf(e)
	prompt := reader.Read(dialect, e.Request.URL, e.Request.Body)
	// If the request's body was not recorded, only the response shows whether it streamed.
	if prompt.Messages == nil {
		prompt.Stream = prompt.Stream || wire.IsStream(dialect, e.Response.Body)
	}
	return prompt
}

func dialectOf(e *cassettes.Exchange) wire.Dialect {
	return wire.Detect(e.Request.Method, e.Request.URL, e.Request.Body)
}
