package runner

import (
	"context"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/modelcall"
)

const (
	// maxAttempts is how often a request is tried if its failure may be temporary.
	maxAttempts = 4
	// maxAttemptsWhenRateLimited is higher, because rate limits often last a minute.
	maxAttemptsWhenRateLimited = 9
	// firstBackoff is the wait before the second attempt. Each later wait is twice as long.
	firstBackoff = 500 * time.Millisecond
	// If the provider asks for a wait longer than maxWait, the run stops.
	maxWait = 5 * time.Minute
	// A row with more tools than toolsPerTimeout gets more time than --timeout,
	// in proportion: 64 tools get twice as long.
	toolsPerTimeout = 32
)

// askerFor returns the asker for a task in a live run. It replays the turns that
// are recorded and sends the others, trying again after a temporary failure.
//
// The timeout covers the time that the whole row spends at the provider. Waits
// between attempts do not count.
func (b *batch) askerFor(t task) asker {
	scale := max(1, float64(len(t.opening().Tools))/toolsPerTimeout)
	timeout := time.Duration(float64(b.options.Timeout) * scale)
	timeLeft := timeout
	return func(turn int, body []byte) (reply, error) {
		if turn <= t.answeredTurns {
			return b.roundTrip(b.requests, t.row, body)
		}
		answersSeen := b.rateLimit.answers.Load()
		for attempt := 1; ; attempt++ {
			if err := b.waitForRateLimit(); err != nil {
				return reply{}, err
			}
			began := time.Now()
			got, err := b.send(t.row, body, timeLeft)
			timeLeft -= time.Since(began)
			if err != nil || got.Answered() {
				return got, err
			}
			f := &failure{reply: got, task: t, turn: turn}
			if timeLeft <= 0 {
				f.timedOutAfter = timeout
			}
			// While other rows get answers the limit is not a lasting one, so the count starts again.
			if f.Kind == modelcall.RateLimit && b.rateLimit.answers.Load() > answersSeen {
				attempt, answersSeen = 1, b.rateLimit.answers.Load()
			}
			if !b.shouldRetry(f, attempt) {
				return got, f
			}
			if err := b.backOff(f, attempt); err != nil {
				return got, err
			}
		}
	}
}

// send makes one attempt at a request, if the budget has room for it.
func (b *batch) send(r *row, body []byte, timeout time.Duration) (reply, error) {
	reserved, err := b.spending.Reserve(r.settings.Model, len(body))
	if err != nil {
		return reply{}, err
	}
	ctx, cancel := context.WithTimeout(b.requests, timeout)
	defer cancel()
	got, err := b.roundTrip(ctx, r, body)
	if err != nil || got.Header.Get("X-Tooltape") == "replayed" {
		b.spending.Settle(reserved, nil)
		return got, err
	}
	b.spending.Settle(reserved, &got.Outcome)
	if got.Answered() {
		b.answered.Store(true)
		b.rateLimit.answers.Add(1)
	} else if b.requests.Err() != nil {
		return got, errInterrupted
	}
	return got, nil
}

// shouldRetry reports whether to try again after the given attempt has failed.
func (b *batch) shouldRetry(f *failure, attempt int) bool {
	limit := maxAttempts
	if f.Kind == modelcall.RateLimit {
		limit = maxAttemptsWhenRateLimited
	}
	// A server that has never answered is probably not running.
	neverReached := f.Kind == modelcall.Unreachable && !b.answered.Load()
	return f.temporary() && !neverReached && attempt < limit
}

// backOff waits before the next attempt: as long as the provider asks, or else
// twice as long as after the previous attempt.
func (b *batch) backOff(f *failure, attempt int) error {
	wait, asked := retryAfter(f.Header, time.Now())
	if !asked {
		wait, asked = f.WaitInMessage()
	}
	if !asked {
		wait = firstBackoff << (attempt - 1)
		wait -= rand.N(wait / 4) // so that workers do not all retry at once
	}
	if wait > maxWait {
		return exitcode.Unfinished("%s asks for a wait of %s: %s", address(b.base), wait.Round(time.Second), b.describe(f))
	}
	if wait >= 10*time.Second {
		b.progress.note("Waiting %s after %s", wait.Round(time.Second), b.describe(f))
	}
	// A rate limit applies to the whole account, so every row has to wait.
	if f.Kind == modelcall.RateLimit {
		b.rateLimit.extend(wait)
	}
	return b.sleep(wait)
}

// waitForRateLimit waits until requests may start. Another row may make the
// pause longer in the meantime.
func (b *batch) waitForRateLimit() error {
	for {
		err := b.sleep(b.rateLimit.remaining())
		if err != nil || b.rateLimit.remaining() <= 0 {
			return err
		}
	}
}

// sleep waits for d. If the batch stops first, it returns the reason at once.
func (b *batch) sleep(d time.Duration) error {
	select {
	case <-time.After(d):
	case <-b.running.Done():
	}
	return context.Cause(b.running)
}

// A pause is a period in which no request may start. The zero value is over.
type pause struct {
	mu  sync.Mutex
	end time.Time
	// answers counts the requests that got through, between pauses.
	answers atomic.Int64
}

// extend makes the pause last for at least d from now.
func (p *pause) extend(d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Until(p.end) < d {
		p.end = time.Now().Add(d)
	}
}

func (p *pause) remaining() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Until(p.end)
}

// retryAfter returns the wait that a response's headers ask for. A number is
// capped at one day, so that a huge one cannot overflow.
func retryAfter(h http.Header, now time.Time) (wait time.Duration, asked bool) {
	const secondsPerDay = 24 * 60 * 60
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return time.Duration(min(ms/1000, secondsPerDay) * float64(time.Second)), true
	}
	if seconds, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, secondsPerDay) * float64(time.Second)), true
	}
	if date, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(0, date.Sub(now)), true
	}
	return 0, false
}
