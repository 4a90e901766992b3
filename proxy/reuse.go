package proxy

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/proxy/internal/keep"
)

// An otherRecording is one of [Options.Reuse], indexed by request.
type otherRecording struct {
	recorded map[tape.RequestID]keep.Group
	// onlyUpstream is the name of the recording's upstream, if it has just one.
	// Its answers can then be copied whatever this run calls its upstream.
	onlyUpstream string
}

func (p *Proxy) addReusable(t *tape.Tape) (err error) {
	if t.Manifest.Sealed && !p.manifest.Sealed {
		return fmt.Errorf("%s is sealed, so its answers cannot be reused in a recording that is not", t.Name)
	}
	var other otherRecording
	other.recorded, err = p.index(t, keep.Policy{Faults: p.options.Faults})
	if len(t.Manifest.Upstreams) == 1 {
		other.onlyUpstream = t.Manifest.Upstreams[0].Name
	}
	p.reuse = append(p.reuse, other)
	return err
}

// reusableAnswer returns another recording's answer to the nth identical request,
// or nil. It never returns a failure.
func (p *Proxy) reusableAnswer(r *request, nth int) (*cassettes.Exchange, error) {
	for _, other := range p.reuse {
		id := r.id
		// An intercepted host gets only the answers that came from that host.
		if slices.ContainsFunc(p.routes, func(served route) bool { return served.name == id.Upstream }) {
			id.Upstream = cmp.Or(other.onlyUpstream, id.Upstream)
		}
		if answers := other.recorded[id].Answers; nth < len(answers) {
			e, err := answers[nth].Exchange()
			if err != nil || p.failureOf(e) == "" {
				return e, err
			}
		}
	}
	return nil, nil
}

// copyAnswer records another recording's answer as the answer to r, and replays it.
func (p *Proxy) copyAnswer(r *request, from *cassettes.Exchange, earlier attempt) (*http.Response, error) {
	defer p.inFlight.Done()
	copied := from.Response
	copied.Header = r.scrubber.ResponseHeader(copied.Header)
	copied.Body = r.scrubber.Answer(copied.Body)
	if err := p.commit(r, r.exchange(copied), earlier, p.tick(), &p.summary.Reused); err != nil {
		return nil, err
	}
	return p.play(r, from.Request.URL, from.Response), nil
}
