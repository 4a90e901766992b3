package runner

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A failure is a reply that is not an answer. As an error, it ends one row.
type failure struct {
	reply
	row     *row
	first   bool          // it answers the row's first request
	timeout time.Duration // the limit, if the row ran out of time
}

func (f *failure) Error() string { return f.row.label + " failed" }

// mayPass tells whether the same request could do better in a moment.
func (f *failure) mayPass() bool {
	if f.timeout > 0 || f.outOfCredit() {
		return false
	}
	if verdict := f.Header.Get("X-Should-Retry"); verdict != "" && f.Cut == "" {
		return verdict == "true"
	}
	switch f.Status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return f.Status < 300 || f.Status >= 500
}

// refusal tells whether the provider will always reject the request.
func (f *failure) refusal() bool { return f.Status/100 == 4 && f.timeout == 0 && !f.mayPass() }

func (f *failure) outOfCredit() bool {
	return f.Status == http.StatusPaymentRequired || f.Status >= 400 && bytes.Contains(f.Body, []byte("insufficient_quota"))
}

// kind describes a failure without any text of the provider's.
func (f *failure) kind() string {
	switch {
	case f.Cut == cassettes.CutUnreached:
		return "no HTTP response"
	case f.Status >= 300:
		return fmt.Sprintf("status %d", f.Status)
	case f.turn.Unfinished:
		return "an answer that was cut short"
	}
	return fmt.Sprintf("an error inside a %d", f.Status)
}

// reason describes a failure in one line.
func (l *liveRun) reason(f *failure) string {
	text := f.turn.Failure()
	if len(l.key) >= 8 {
		text = strings.ReplaceAll(text, l.key, "[key]")
	}
	text = plain.Excerpt(text, 400)
	switch {
	case f.timeout > 0:
		return fmt.Sprintf("no answer within %s", f.timeout)
	case f.Cut == cassettes.CutUnreached && (!l.private || strings.Contains(text, ": dial tcp")):
		return strings.TrimPrefix(text, "no answer from "+l.base.Scheme+"://"+l.base.Host+": ")
	case l.private:
		return f.kind() + " (the provider's words are withheld, since they may quote the private catalog; `tooltape show --reveal` has them)"
	case f.Status < 300 || strings.Contains(text, fmt.Sprint(f.Status)):
		return text
	}
	return fmt.Sprintf("status %d: %s", f.Status, text)
}

// The numbers of failures with no answer between them that stop a run: rows
// before the first answer, and after it different targets or cases, since a
// provider may balk at all the rows of one.
const (
	coldStreak = 3
	warmStreak = 5
)

// judge returns the error that stops the run, if f shows that the other rows
// would fail too.
func (l *liveRun) judge(f *failure) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.failures = append(l.failures, f)
	cold := !l.answered.Load()
	if f.row.state != failed { // a row that failed before says little about the provider today
		l.streak[f.row.subject]++
	}
	where := address(l.base)
	stop := func(what, advice string) error {
		return exitcode.Unfinished("%s\n%s", plain.Wrap(what+": "+l.reason(f), plain.Width-len("tooltape: ")), plain.Wrap(advice, plain.Width))
	}
	switch {
	case f.Cut == cassettes.CutUnreached:
		return stop("cannot reach "+where, "Start the server, or give its address with --upstream.")
	case f.Status == http.StatusUnauthorized || cold && f.Status == http.StatusForbidden:
		if l.key == "" {
			return stop(where+" wants a key", "None was sent, because "+l.keyVar+" is not set. Set it, or name another with --key-env.")
		}
		return stop(where+" refused the key", "It came from "+l.keyVar+". Mend that, or name another variable with --key-env.")
	case f.outOfCredit():
		return stop(where+" wants payment", "Add credit to the account.")
	case cold && (f.Status == http.StatusNotFound || f.Status == http.StatusMethodNotAllowed || f.Status/100 == 3):
		return stop(fmt.Sprintf("%s does not know the model %s or the %s API", where, l.plan.Settings.Model, l.plan.Settings.API),
			"Check --model and --api, and that --upstream is a base URL like "+l.api.Home+".")
	case f.row == l.largest && f.first && f.Status >= 400 && f.timeout == 0 && !f.mayPass():
		return stop(fmt.Sprintf("%s refused the largest request, with %s, for %s", where, plain.Count(len(f.row.open().Tools), "tool"), f.row.label),
			"Check --model, its context window, and that tool calling is on. "+f.row.advice)
	case cold && l.streakRows() >= coldStreak || len(l.streak) >= warmStreak:
		advice := "See whether the provider is well."
		if f.timeout > 0 {
			advice = "Raise --timeout or lower --parallel."
		}
		return stop(fmt.Sprintf("%s failed %s running, the last with", where, plain.Count(l.streakRows(), l.unit)), advice)
	}
	return nil
}

func (l *liveRun) streakRows() (n int) {
	for _, rows := range l.streak {
		n += rows
	}
	return n
}
