package runner

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A failure is a reply that is not an answer. As an error, it ends one row and
// not the whole run.
type failure struct {
	reply
	task task
	turn int
	// timedOutAfter is the row's time limit if it ran out of time, and otherwise 0.
	timedOutAfter time.Duration
}

func (f *failure) Error() string { return f.task.label + " failed" }

// temporary reports whether the same request could succeed after a short wait.
func (f *failure) temporary() bool { return f.timedOutAfter == 0 && f.WorthRetrying() }

// rejected reports whether the server answered with an error that a retry
// would not change.
func (f *failure) rejected() bool {
	isError := f.Status >= 400 || f.Kind == modelcall.TooLong // which may come inside a 200
	return isError && f.timedOutAfter == 0 && !f.WorthRetrying()
}

// permanent reports whether a later run would fail too, because the server
// blames the request and not itself.
func (f *failure) permanent() bool { return f.rejected() && f.Status < 500 }

// These limits stop a run whose rows keep failing.
const (
	// maxFailuresAtStart is how many rows may fail before the first answer.
	maxFailuresAtStart = 3
	// maxFailingSubjects is how many different targets or cases may fail with no
	// success in between. It does not count rows, because a provider may refuse
	// every row of one case and still answer the others.
	maxFailingSubjects = 5
)

// reasonToStop returns an error, with advice, if f shows that the remaining rows
// would fail too. Otherwise it returns nil. The caller holds b.mu.
func (b *batch) reasonToStop(f *failure) error {
	stop := func(problem, advice string) error {
		return exitcode.Unfinished("%s\n%s", wrapError(problem+": "+b.describe(f)), plain.Wrap(advice, plain.Width))
	}
	failedRows := 0
	for _, rows := range b.streak {
		failedRows += rows
	}
	// Once the provider has answered, the key, the model and the URL are known to
	// be right, so a 403, a 404 or a redirect concerns only one row.
	atStart := !b.answered.Load()
	badKey := f.Kind == modelcall.BadKey || atStart && f.Kind == modelcall.Forbidden
	server, row := address(b.base), f.task.row
	isLargest := row == b.largest && f.turn == 1
	// A row that was too long in an earlier run too has been reported, and must
	// not keep the other rows from ever being sent.
	tooLong := f.Kind == modelcall.TooLong && (isLargest || f.task.state != failed)

	switch {
	case f.Kind == modelcall.Unreachable:
		return stop("cannot reach "+server, "Start the server, or give its address with --upstream.")
	case badKey && b.key == "" && len(b.header) > 0:
		return stop(server+" refused the request's credentials", "Check the headers that you gave. No key was sent beside them, because "+b.keySource+" is not set.")
	case badKey && b.key == "":
		return stop(server+" requires an API key", "None was sent, because "+b.keySource+" is not set. Set it, or name another with --key-env.")
	case badKey:
		return stop(server+" refused the key", "It came from "+b.keySource+". Fix it, or name another variable with --key-env.")
	case f.Kind == modelcall.NoCredit:
		return stop(server+" requires payment", "Add credit to the account, or raise its spending limit.")
	case f.Kind == modelcall.MissingHeader:
		return stop(server+" requires a header", "Send it with --header 'Name: ${VARIABLE}'.")
	case f.Kind == modelcall.NeedsResponses:
		return needsResponses{stop(server+" serves this request only on the Responses API", "Use --api responses.")}
	case f.Kind == modelcall.RateLimit && f.timedOutAfter == 0:
		return stop(server+" is still limiting the rate", "Wait, lower --parallel, or raise the account's limits.")
	case tooLong:
		return stop(fmt.Sprintf("%s finds the request for %s too long, with %s", server, row.label, plain.Count(len(row.opening().Tools), "tool")),
			"Use a model with a larger context window, or raise the server's limit. "+b.howToShorten())
	case atStart && f.Kind == modelcall.Redirect:
		return stop(server+" redirected the request", "tooltape does not follow redirects. Give the server's final address with --upstream.")
	case atStart && f.Kind == modelcall.WrongAPI && b.azure:
		return stop(server+" does not know the deployment or the API version",
			"--model is the deployment's name. End --upstream with /openai/v1, or else with ?api-version=VERSION.")
	case atStart && f.Kind == modelcall.WrongAPI:
		return stop(fmt.Sprintf("%s does not know the model %s or the %s API", server, row.settings.Model, row.settings.API),
			"Check --model and --api, and that --upstream is a base URL like "+b.api.Home+".")
	case isLargest && f.rejected():
		return stop(fmt.Sprintf("%s refused the largest request, with %s, for %s", server, plain.Count(len(row.opening().Tools), "tool"), row.label),
			adviceOnRefusal(f))
	case atStart && failedRows >= maxFailuresAtStart, len(b.streak) >= maxFailingSubjects:
		advice := "Check the provider's status page, or your server's log."
		if f.timedOutAfter > 0 {
			advice = "Raise --timeout or lower --parallel."
		}
		return stop(fmt.Sprintf("%s failed %s with no success in between, the last with", server, plain.Count(failedRows, b.rowNoun)), advice)
	}
	return nil
}

// refusalAdvice has the fix for each part of a request that a provider may name
// when it refuses one.
var refusalAdvice = []struct {
	words  *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`(?i)\btemperature\W+(does not support|is (not supported|deprecated))|unsupported parameter\W+temperature\b`),
		"Leave out --temperature."},
	{regexp.MustCompile(`\bstream_options\b`), `Add --extra-body '{"stream_options": null}'.`},
	{regexp.MustCompile(`must be verified to stream`), `Add --extra-body '{"stream": false, "stream_options": null}'.`},
	{regexp.MustCompile(`does not support tools|--enable-auto-tool-choice|requires --jinja`),
		"Turn on tool calling at the server, or choose a model that has it."},
}

// adviceOnRefusal says what to change when the largest request is refused.
func adviceOnRefusal(f *failure) string {
	for _, known := range refusalAdvice {
		if known.words.MatchString(f.Turn.Error) {
			return known.advice
		}
	}
	return "Check --model, its context window, and that tool calling is on. " + f.task.advice
}

// needsResponses is the error of a run that Chat refused and sent to Responses.
type needsResponses struct{ error }

func (e needsResponses) Unwrap() error { return e.error }

func (b *batch) howToShorten() string {
	if b.largest.toolResult == nil { // a sweep
		return "If the list is too long, lower --counts."
	}
	return "Or shorten the case's prompt and stubs, or leave it out with --cases."
}

// minKeyLength is the length of the shortest key that is hidden in messages. A
// shorter one, such as "none" for a local server, could match ordinary words.
const minKeyLength = 8

// describe says in one line why a request failed. It never shows the API key. In
// a private run it does not quote the provider, who may be quoting the catalog.
func (x *executor) describe(f *failure) string {
	text := f.Turn.Failure()
	for _, secret := range append([]string{x.key}, x.secrets...) {
		if len(secret) >= minKeyLength {
			text = strings.ReplaceAll(text, secret, "[key]")
		}
	}
	inExtraBody, _ := scrub.FieldsIn([]byte(x.options.ExtraBody), nil)
	for _, field := range inExtraBody {
		if len(field.Value) >= minKeyLength {
			text = strings.ReplaceAll(text, field.Value, "[key]")
		}
	}
	text = plain.Excerpt(text, 400)
	// If the connection was never made, the text cannot be the provider's.
	mayQuote := !x.private || strings.Contains(text, ": dial tcp")
	switch {
	case f.timedOutAfter > 0:
		return fmt.Sprintf("no answer within %s", f.timedOutAfter)
	case f.Kind == modelcall.Unreachable && mayQuote:
		return strings.TrimPrefix(text, "no answer from "+x.base.Scheme+"://"+x.base.Host+": ")
	case x.private:
		return f.withoutText() + " (the provider's words are withheld, since they may quote the private catalog; `tooltape show --reveal` has them)"
	case f.Status < 300 || strings.Contains(text, fmt.Sprint(f.Status)):
		return text
	}
	return fmt.Sprintf("status %d: %s", f.Status, text)
}

// withoutText describes the failure using none of the provider's words.
func (f *failure) withoutText() string {
	switch {
	case f.Kind == modelcall.Unreachable:
		return "no HTTP response"
	case f.Status >= 300:
		return fmt.Sprintf("status %d", f.Status)
	case f.Turn.Unfinished:
		return "an answer that was cut short"
	}
	return fmt.Sprintf("an error inside a %d", f.Status)
}

// wrapError wraps an error's text, leaving room for the program's name before it.
func wrapError(text string) string { return plain.Wrap(text, plain.Width-len("tooltape: ")) }
