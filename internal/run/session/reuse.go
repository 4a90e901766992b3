package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/proxy"
	"github.com/tooltape/tooltape/store"
)

// mostRevisited bounds the earlier takes that a run loads.
const mostRevisited = 10

// earlierTakes returns the cassette's earlier takes that came from the run's
// upstream and are sealed as it is. The newest is first, so that an answer
// which was recorded afresh wins over the one that it replaced.
func (s *Session) earlierTakes(o proxy.Options) (takes []proxy.Source, err error) {
	own := s.source.Tape()
	served, err := providers.Resolve(o.Upstreams, own.Manifest.Upstreams)
	if err != nil {
		return nil, err
	}
	listed, err := s.store().List(own.Name)
	if err != nil {
		return nil, err
	}
	listed = slices.DeleteFunc(listed, func(l store.Listing) bool {
		return l.State != "earlier" || l.Sealed != (o.Sealed || own.Manifest.Sealed)
	})
	for _, l := range slices.Backward(listed[max(0, len(listed)-mostRevisited):]) {
		take, err := s.store().Load(fmt.Sprintf("%s@%d", own.Name, l.Take))
		if err != nil {
			s.Warn(fmt.Sprintf("passing over an earlier take: %v", err))
		} else if from := take.Tape().Manifest.Upstreams; len(from) == 1 && sameAddress(from[0], served[0]) {
			takes = append(takes, take)
		}
	}
	return takes, nil
}

// Revisited returns, after Start, how many earlier takes can lend answers.
func (s *Session) Revisited() int { return s.revisited }

// warnIfFromElsewhere is needed because the host is no part of a request, so
// another server's answers match.
func (s *Session) warnIfFromElsewhere(other *tape.Tape) {
	served, from := s.proxy.Upstreams(), other.Manifest.Upstreams
	for _, was := range from {
		lends := len(from) == 1 || slices.ContainsFunc(served, func(u cassettes.Upstream) bool { return u.Name == was.Name })
		if lends && !slices.ContainsFunc(served, func(u cassettes.Upstream) bool { return sameAddress(u, was) }) {
			s.Warn(fmt.Sprintf("--reuse: %s was recorded from %s, which is not this run's upstream; its answers are copied all the same", other.Name, was.URL))
		}
	}
}

func sameAddress(a, b cassettes.Upstream) bool {
	return strings.EqualFold(strings.TrimRight(a.URL, "/"), strings.TrimRight(b.URL, "/"))
}
