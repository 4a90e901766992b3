package session

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/parallel"
	"github.com/tooltape/tooltape/internal/plan"
)

// merge joins recordings and applies the redact patterns. It leaves out an exchange
// that an earlier part already has, as two git branches of one cassette often do.
// Where parts conflict over a row, it keeps one's, and returns lines that say whose.
func merge(parts []*cassettes.Recording, redact []*regexp.Regexp) (_ *cassettes.Recording, notes []string, err error) {
	alignUpstreams(parts)
	merged := cassettes.Join(parts...)
	for _, part := range parts[1:] {
		if merged.Manifest.Plan, err = plan.Merge(merged.Manifest, part.Manifest); err != nil {
			return nil, nil, fmt.Errorf("%s cannot be merged with %s: %w", part.Name, parts[0].Name, err)
		}
	}
	conflicts, err := findConflicts(parts, merged.Manifest)
	if err != nil {
		return nil, nil, err
	}
	merged.Exchanges = mergeExchanges(parts, conflicts, redact)
	return merged, describeConflicts(conflicts, parts, merged.Manifest.Sealed), cleanManifest(&merged.Manifest, redact)
}

func mergeExchanges(parts []*cassettes.Recording, conflicts []conflict, redact []*regexp.Regexp) iter.Seq2[*cassettes.Exchange, error] {
	losers := map[row][]int{}
	for _, c := range conflicts {
		losers[c.loser.row] = append(losers[c.loser.row], c.loser.source)
	}
	return func(yield func(*cassettes.Exchange, error) bool) {
		// A part may rightly hold the same exchange twice, so copies are counted.
		inMerged := map[xxh3.Uint128]int{}
		for source, part := range parts {
			inPart := map[xxh3.Uint128]int{}
			for e, err := range part.Exchanges {
				if err != nil {
					yield(nil, err)
					return
				}
				if slices.Contains(losers[row{e.Case, e.Rep}], source) {
					continue
				}
				cleanExchange(e, redact)
				id := fingerprint(e)
				inPart[id]++
				if inPart[id] <= inMerged[id] {
					continue
				}
				inMerged[id]++
				if !yield(e, nil) {
					return
				}
			}
		}
	}
}

// fingerprint is the same for two copies of an exchange. It ignores headers and timings.
func fingerprint(e *cassettes.Exchange) xxh3.Uint128 {
	return xxh3.HashString128(fmt.Sprintf("%q %q %q %q %q %d %v %v", e.Upstream, e.Case, e.Rep, e.Request.Method, e.Request.URL,
		e.Response.Status, xxh3.Hash128(e.Request.Body), xxh3.Hash128(e.Response.Body)))
}

// alignUpstreams renames upstreams so that a URL has the same name in every part.
// Otherwise its answers would be split between two names, and replay would find
// only half of them.
func alignUpstreams(parts []*cassettes.Recording) {
	names := map[string]string{} // by URL
	for _, part := range parts {
		renamed := map[string]string{}
		own := part.Manifest.Upstreams
		part.Manifest.Upstreams = nil
		for _, u := range own {
			first := names[u.URL]
			taken := slices.ContainsFunc(own, func(other cassettes.Upstream) bool { return other.Name == first })
			if first != "" && !taken {
				renamed[u.Name], u.Name = first, first
			}
			names[u.URL] = cmp.Or(first, u.Name)
			part.Manifest.Upstreams = append(part.Manifest.Upstreams, u)
		}
		part.Exchanges = parallel.Map(part.Exchanges, func(e *cassettes.Exchange) (*cassettes.Exchange, error) {
			e.Upstream = cmp.Or(renamed[e.Upstream], e.Upstream)
			return e, nil
		})
	}
}
