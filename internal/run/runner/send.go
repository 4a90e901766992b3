package runner

import (
	"context"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
)

const (
	attempts            = 4 // at a request that fails in a way that may pass
	attemptsWhenLimited = 9 // at one that meets a rate limit
	firstBackoff        = 500 * time.Millisecond
	// longestWait is the most that a provider can ask for; beyond it the run stops.
	longestWait = 5 * time.Minute
)

// roundTrip passes one of a row's requests through the proxy. It reports
// whether the provider was asked. An error stops the run.
func (r *run) roundTrip(ctx context.Context, row *row, body []byte) (got reply, sent bool, err error) {
	req, err := r.post(ctx, row, body)
	if err != nil {
		return got, false, err
	}
	e := &cassettes.Exchange{Request: cassettes.Request{Method: req.Method, URL: req.URL.String(), Body: body}}
	resp, err := r.proxy.RoundTrip(req)
	if err == nil {
		e.Response = cassettes.Response{Status: resp.StatusCode, Header: resp.Header, Cut: cassettes.Cut(resp.Header.Get("X-Tooltape-Cut"))}
		e.Response.Body, err = io.ReadAll(resp.Body)
		resp.Body.Close()
	}
	if broken := r.proxy.Err(); broken != nil {
		return got, false, exitcode.WithCode(exitcode.CodeUnfinished, broken)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		e.Response.Cut = cassettes.CutByClient
	case err != nil && resp == nil:
		return got, false, err
	case err != nil:
		e.Response.Cut = cassettes.CutByProvider
	}
	return replyOf(e), e.Response.Header.Get("X-Tooltape") != "replayed", nil
}

// asker returns how a row asks in a live run: within the budget, and again
// after a failure that may pass. The timeout is for the row's time at the
// provider, without the waits between attempts.
func (l *liveRun) asker(row *row) asker {
	limit := time.Duration(float64(l.Timeout) * max(1, float64(len(row.open().Tools))/toolsPerTimeout))
	left, turn := limit, 0
	return func(body []byte) (reply, error) {
		if turn++; turn <= row.turns {
			got, _, err := l.roundTrip(l.abort, row, body)
			return got, err
		}
		for attempt := 1; ; attempt++ {
			if err := l.sleep(time.Until(*l.notBefore.Load())); err != nil {
				return reply{}, err
			}
			began := time.Now()
			got, err := l.attempt(row, body, left)
			left -= time.Since(began)
			if err != nil || got.turn.Failure() == "" {
				return got, err
			}
			f := &failure{reply: got, row: row, first: turn == 1}
			if left <= 0 {
				f.timeout = limit
			}
			if err := l.backOff(f, attempt); err != nil {
				return got, err
			}
		}
	}
}

// toolsPerTimeout is the longest list that gets just --timeout. Longer ones
// get more in proportion.
const toolsPerTimeout = 32

func (l *liveRun) attempt(row *row, body []byte, timeout time.Duration) (reply, error) {
	settle, err := l.meter.reserve(len(body))
	if err != nil {
		return reply{}, err
	}
	ctx, cancel := context.WithTimeout(l.abort, timeout)
	defer cancel()
	got, sent, err := l.roundTrip(ctx, row, body)
	if !sent {
		settle(nil)
		return got, err
	}
	settle(&got.turn)
	if got.turn.Failure() == "" {
		l.answered.Store(true)
	} else if l.abort.Err() != nil {
		return got, errInterrupted
	}
	return got, nil
}

// backOff waits for the next attempt, or returns f if there is to be none.
func (l *liveRun) backOff(f *failure, attempt int) error {
	limited := f.Status == http.StatusTooManyRequests
	neverUp := f.Cut == cassettes.CutUnreached && !l.answered.Load()
	if !f.mayPass() || neverUp || attempt >= attemptsWhenLimited || !limited && attempt >= attempts {
		return f
	}
	wait, asked := retryAfter(f.Header, time.Now())
	if !asked {
		wait = firstBackoff << (attempt - 1)
		wait -= rand.N(wait / 4)
	}
	if wait > longestWait {
		return exitcode.Unfinished("%s asks for a wait of %s: %s", address(l.base), wait.Round(time.Second), l.reason(f))
	}
	if wait >= 10*time.Second {
		l.progress.note("Waiting %s after %s", wait.Round(time.Second), l.reason(f))
	}
	// A rate limit is the account's, so it holds back every row.
	if until := time.Now().Add(wait); limited && until.After(*l.notBefore.Load()) {
		l.notBefore.Store(&until)
	}
	return l.sleep(wait)
}

// sleep returns early, with the cause, if the run stops.
func (l *liveRun) sleep(d time.Duration) error {
	select {
	case <-time.After(d):
	case <-l.going.Done():
	}
	return context.Cause(l.going)
}

// retryAfter returns the wait that a response asks for.
func retryAfter(h http.Header, now time.Time) (wait time.Duration, asked bool) {
	const day = 24 * 60 * 60
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return time.Duration(min(ms/1000, day) * float64(time.Second)), true
	}
	if seconds, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, day) * float64(time.Second)), true
	}
	if date, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(0, date.Sub(now)), true
	}
	return 0, false
}
