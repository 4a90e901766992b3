package modelcall

import (
	"net/http"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/wire"
)

// A Kind says how an exchange ended.
type Kind string

// The kinds. Answer and BadCall are graded. All the others are failures.
const (
	Answer         Kind = "answer"          // the model answered; for other traffic, the request succeeded
	BadCall        Kind = "bad call"        // the provider rejected the model's own tool call
	Redirect       Kind = "redirect"        // the server pointed to another address
	Unreachable    Kind = "unreachable"     // no HTTP response arrived
	Transient      Kind = "transient"       // a server error, an unknown error inside a 200, or a response that was cut off
	RateLimit      Kind = "rate limit"      // the account is sending too much at once
	TooLong        Kind = "too long"        // the request is larger than the server accepts
	NoCredit       Kind = "no credit"       // the account cannot pay for the request
	BadKey         Kind = "bad key"         // the API key is missing or wrong
	Forbidden      Kind = "forbidden"       // the key may not make this request, or a filter blocked it
	WrongAPI       Kind = "wrong API"       // the server has no such path or model
	NeedsResponses Kind = "needs Responses" // Chat does not serve this model or its tools, and names the Responses API
	MissingHeader  Kind = "missing header"  // the server requires a header that was not sent
	Refused        Kind = "refused"         // the server turned the request down for another reason
)

// An Outcome says what an exchange was, and whether to send it again.
type Outcome struct {
	Kind    Kind
	Dialect wire.Dialect // empty if the exchange is not a model call
	Turn    wire.Turn
	// Retryable reports whether the exchange is a failure that the providers'
	// SDKs send again. They go by the status and the X-Should-Retry header.
	Retryable bool

	worthRetrying bool
}

// Classify returns the outcome of e. The proxy, the runner and the analyzer
// all call it, so that they agree about every exchange.
func Classify(e *cassettes.Exchange) Outcome {
	dialect, turn := Of(e)
	o := Outcome{Kind: kindOf(e.Response, dialect, turn), Dialect: dialect, Turn: turn}
	if o.Answered() || o.Kind == Redirect {
		return o
	}
	o.Retryable = sdksRetry(e.Response)
	o.worthRetrying = o.Retryable
	if e.Response.Cut != "" { // the server sent its advice before the response broke off
		o.worthRetrying = isRetryableStatus(e.Response.Status)
	}
	return o
}

// Answered reports whether there is an answer to grade. A bad call counts as
// one: retrying it would give this model a second try that others do not get.
func (o Outcome) Answered() bool { return o.Kind == Answer || o.Kind == BadCall }

// WorthRetrying reports whether the same request could succeed after a short
// wait. It is false for an error that only the user can fix, even if its status
// makes SDKs retry it, as with the 429 for an empty account at OpenAI.
func (o Outcome) WorthRetrying() bool {
	switch o.Kind {
	case NoCredit, BadKey, MissingHeader, TooLong, NeedsResponses:
		return false
	default:
		return o.worthRetrying
	}
}

// MayBeRetried reports whether a later copy of the request should be read as
// a second try. This is wider than Retryable, because clients also follow
// redirects, and a program's own retry loop ignores X-Should-Retry.
func (o Outcome) MayBeRetried() bool {
	switch o.Kind {
	case Redirect, Unreachable, Transient, RateLimit:
		return true
	default:
		return o.Retryable
	}
}

func kindOf(response cassettes.Response, dialect wire.Dialect, turn wire.Turn) Kind {
	switch {
	case dialect != "" && turn.Rejected:
		return BadCall
	case response.Status/100 == 3:
		return Redirect
	case response.Cut == cassettes.CutUnreached:
		return Unreachable
	case response.Status >= 400, turn.Failure() != "":
		return kindOfError(response, dialect, turn)
	}
	return Answer
}

// sdksRetry applies the rule that OpenAI's and Anthropic's SDKs use for a
// failure: the server's advice if it gives any, and otherwise the status.
func sdksRetry(response cassettes.Response) bool {
	if advice := response.Header.Get("X-Should-Retry"); advice != "" {
		return advice == "true"
	}
	return isRetryableStatus(response.Status)
}

// isRetryableStatus reports whether a failure with this status may be
// temporary. Below 400, the failure is a cut stream or an error inside a 200.
func isRetryableStatus(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return status < 400 || status >= 500
}
