package session

import "net/url"

// Name returns the cassette's name, for messages.
func (s *Session) Name() string { return s.source.Tape().Name }

// IsEmpty reports whether the cassette holds no exchange yet.
func (s *Session) IsEmpty() bool { return len(s.source.Tape().Entries) == 0 }

// URLsByHost returns the URL of the first recorded request to each host.
func (s *Session) URLsByHost() (urls []*url.URL) {
	seen := map[string]bool{}
	for _, e := range s.source.Tape().Entries {
		if seen[e.Summary.Upstream] {
			continue
		}
		seen[e.Summary.Upstream] = true
		if u, err := url.Parse(e.Summary.Request.URL); err == nil {
			urls = append(urls, u)
		}
	}
	return urls
}
