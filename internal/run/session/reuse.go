package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/proxy"
	"github.com/tooltape/tooltape/store"
)

// loadReused loads the recordings that --reuse names.
func (s *Session) loadReused() (reused []proxy.Source, err error) {
	for _, name := range s.options.Reuse {
		other, err := s.store().Load(name)
		if err != nil {
			return nil, fmt.Errorf("--reuse: %w", err)
		}
		reused = append(reused, other)
	}
	return reused, nil
}

// ReusedManifests returns the manifests of the recordings that --reuse names.
func (s *Session) ReusedManifests() ([]cassettes.Manifest, error) {
	reused, err := s.loadReused()
	return lists.Map(reused, func(other proxy.Source) cassettes.Manifest { return other.Tape().Manifest }), err
}

// maxEarlierTakes limits how many earlier takes a run loads.
const maxEarlierTakes = 10

// earlierTakes returns the earlier takes from which the run can copy answers. A take
// must have the run's upstream. A sealed run uses only sealed takes, and an unsealed
// run only unsealed ones. The newest comes first, so an answer from --fresh wins over
// the one it replaced.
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
	for _, l := range slices.Backward(listed[max(0, len(listed)-maxEarlierTakes):]) {
		take, err := s.store().Load(fmt.Sprintf("%s@%d", own.Name, l.Take))
		if err != nil {
			s.Warn(fmt.Sprintf("skipping an earlier take: %v", err))
		} else if from := take.Tape().Manifest.Upstreams; len(from) == 1 && sameAddress(from[0], served[0]) {
			takes = append(takes, take)
		}
	}
	return takes, nil
}

// Revisited returns how many earlier takes the run can copy answers from. Call it after Start.
func (s *Session) Revisited() int { return s.revisited }

// warnIfFromElsewhere warns if a reused recording came from another server. The
// host does not count in matching, so its answers are copied like any others.
func (s *Session) warnIfFromElsewhere(other *tape.Tape) {
	served, from := s.proxy.Upstreams(), other.Manifest.Upstreams
	for _, was := range from {
		reused := len(from) == 1 || slices.ContainsFunc(served, func(u cassettes.Upstream) bool { return u.Name == was.Name })
		if reused && !slices.ContainsFunc(served, func(u cassettes.Upstream) bool { return sameAddress(u, was) }) {
			s.Warn(fmt.Sprintf("--reuse: %s was recorded from %s, which is not this run's upstream; its answers are copied anyway", other.Name, was.URL))
		}
	}
}

func sameAddress(a, b cassettes.Upstream) bool {
	return strings.EqualFold(strings.TrimRight(a.URL, "/"), strings.TrimRight(b.URL, "/"))
}
