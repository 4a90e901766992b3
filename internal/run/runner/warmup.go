package runner

import (
	"sync"

	"github.com/tooltape/tooltape/internal/run/runner/request"
)

// afterWarmUp returns an asker that lets the first request with each tool list
// and system prompt go alone. A provider's cache entry can be read only once the
// answer that writes it has begun, so requests that start together would all
// pay for writing it.
func (b *batch) afterWarmUp(t task, ask asker) asker {
	return func(turn int, body []byte) (got reply, err error) {
		if turn != t.answeredTurns+1 { // recorded, or the row has sent a request already
			return ask(turn, body)
		}
		warmUp, _ := b.warmUps.LoadOrStore(request.CacheKey(t.opening()), new(sync.Once))
		wentFirst := false
		warmUp.(*sync.Once).Do(func() {
			wentFirst = true
			got, err = ask(turn, body)
		})
		if wentFirst {
			return got, err
		}
		return ask(turn, body)
	}
}
