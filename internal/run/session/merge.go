package session

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/plan"
)

// merge joins recordings and applies the redact patterns. It leaves out an exchange
// that an earlier part already has, as two git branches of one cassette often do.
func merge(parts []*cassettes.Recording, redact []*regexp.Regexp) (*cassettes.Recording, error) {
	renamed := alignUpstreams(parts)
	merged := cassettes.Join(parts...)
	var err error
	for _, part := range parts[1:] {
		if merged.Manifest.Plan, err = plan.Merge(merged.Manifest, part.Manifest); err != nil {
			return nil, fmt.Errorf("%s cannot be merged with %s: %w", part.Name, parts[0].Name, err)
		}
	}
	merged.Manifest.Redacted = merged.Manifest.Redacted || len(redact) > 0
	s := scrub.New(&url.URL{}, nil, redact)
	merged.Exchanges = func(yield func(*cassettes.Exchange, error) bool) {
		// A part may rightly hold the same exchange twice, so copies are counted.
		inMerged := map[xxh3.Uint128]int{}
		for i, part := range parts {
			inPart := map[xxh3.Uint128]int{}
			for e, err := range part.Exchanges {
				if err != nil {
					yield(nil, err)
					return
				}
				e.Upstream = cmp.Or(renamed[i][e.Upstream], e.Upstream)
				id := fingerprint(e)
				inPart[id]++
				if inPart[id] <= inMerged[id] {
					continue
				}
				inMerged[id]++
				e.Request.URL, e.Case = s.Text(e.Request.URL), s.Text(e.Case)
				e.Request.Header, e.Request.Body = s.RequestHeader(e.Request.Header), s.Body(e.Request.Body)
				e.Response.Header, e.Response.Body = s.ResponseHeader(e.Response.Header), s.Body(e.Response.Body)
				if !yield(e, nil) {
					return
				}
			}
		}
	}
	return merged, nil
}

// fingerprint is the same for two copies of an exchange. It ignores headers and timings.
func fingerprint(e *cassettes.Exchange) xxh3.Uint128 {
	return xxh3.HashString128(fmt.Sprintf("%q %q %q %q %q %d %v %v", e.Upstream, e.Case, e.Rep, e.Request.Method, e.Request.URL,
		e.Response.Status, xxh3.Hash128(e.Request.Body), xxh3.Hash128(e.Response.Body)))
}

// alignUpstreams renames upstreams so that a URL has the same name in every part.
// Otherwise its answers would be split between two names, and replay would find
// only half of them. For each part, it returns a map from old name to new.
func alignUpstreams(parts []*cassettes.Recording) []map[string]string {
	names := map[string]string{} // by URL
	renamed := make([]map[string]string, len(parts))
	for i, part := range parts {
		renamed[i] = map[string]string{}
		own := part.Manifest.Upstreams
		part.Manifest.Upstreams = nil
		for _, u := range own {
			first := names[u.URL]
			taken := slices.ContainsFunc(own, func(other cassettes.Upstream) bool { return other.Name == first })
			if first != "" && !taken {
				renamed[i][u.Name], u.Name = first, first
			}
			names[u.URL] = cmp.Or(first, u.Name)
			part.Manifest.Upstreams = append(part.Manifest.Upstreams, u)
		}
	}
	return renamed
}
