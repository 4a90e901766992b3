// Package modelcall reads a recorded exchange as a model call.
package modelcall

import (
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/wire"
)

// Of returns the dialect of e and the model's turn. The turn's Failure covers
// a cut response, and is meaningful for traffic that is not a model call too.
func Of(e *cassettes.Exchange) (wire.Dialect, wire.Turn) {
	d := dialectOf(e)
	t := wire.DecodeTurn(d, e.Response.Status, e.Response.Body)
	cut := e.Response.Cut
	if cut == "" || t.Rejected {
		return d, t
	}
	t.Unfinished = cut != cassettes.CutUnreached
	t.Error = strings.TrimPrefix(t.Error, "tooltape: ") // the proxy signs its errors for an SDK's sake
	// Under an error status the body gives the reason. Otherwise the cut does,
	// rather than what it made of the body.
	if e.Response.Status < 400 {
		switch cut {
		case cassettes.CutByProvider:
			t.Error = "the connection to the provider broke in mid-answer"
		case cassettes.CutByClient:
			t.Error = "the client hung up or timed out in mid-answer"
		case cassettes.CutUnreached:
			t.Error = "the provider could not be reached"
		}
	}
	return d, t
}

// PromptOf returns what e asked of the model: nothing, if it is not a model call.
func PromptOf(e *cassettes.Exchange) wire.Prompt {
	d := dialectOf(e)
	if d == "" {
		return wire.Prompt{}
	}
	p := wire.DecodePrompt(d, e.Request.URL, e.Request.Body)
	if p.Messages == nil { // the recorder did not keep the request, so only the answer can tell
		p.Stream = p.Stream || wire.IsStream(e.Response.Body)
	}
	return p
}

func dialectOf(e *cassettes.Exchange) wire.Dialect {
	return wire.Detect(e.Request.Method, e.Request.URL, e.Request.Body)
}
