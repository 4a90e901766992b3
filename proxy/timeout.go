package proxy

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/tooltape/tooltape/cassettes"
)

const (
	// longestUnaskedStall is the longest timeout that a replay sits through without [Options.Speed].
	longestUnaskedStall = 30 * time.Second
	// stallMargin lets a client on a slower machine reach its timeout.
	stallMargin = 2 * time.Second
)

// breakOff returns the error that ends a body which was cut short while it was recorded.
func (p *Proxy) breakOff(r *request, recorded cassettes.Response) error {
	if r.mcp == nil { // an [mcpPlayback] does its own waiting
		p.stallIfTimedOut(r, recorded)
	}
	cut := fmt.Errorf("tooltape: the recorded answer was cut short by the %s: %w", recorded.Cut, io.ErrUnexpectedEOF)
	return cmp.Or(r.Context().Err(), cut)
}

// stallIfTimedOut says nothing for as long as the provider did, if the client gave up
// on a recorded response. The client then times out again, and raises what it raised then.
func (p *Proxy) stallIfTimedOut(r *request, recorded cassettes.Response) {
	// A sweep or an eval reads the cut from the response, and need not wait.
	if recorded.Cut != cassettes.CutByClient || p.options.planned() {
		return
	}
	if recorded.Duration > longestUnaskedStall && p.options.Speed <= 0 {
		p.options.Warn(fmt.Sprintf("the client gave up on this request after %v while recording, and gets an error at once; "+
			"to let it time out again, replay with --speed 1 (Options.Speed in Go)", recorded.Duration.Round(time.Second)))
		return
	}
	select {
	case <-time.After(recorded.Duration + stallMargin):
	case <-r.Context().Done():
	case <-p.closing.Done():
	}
}
