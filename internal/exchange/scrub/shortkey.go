package scrub

import (
	"net/http"
	"net/url"
	"strings"
)

// A parameter named "key" is Google's API key, and many other APIs' lookup key, as in
// /kv?key=red. If it is short, it is a credential only in a request to a provider.
//
// Older cassettes have no "key" at all, so there /kv may stand for /kv?key=red. A
// request that would have kept its key is recorded with this header, to tell them apart.
const completeQueryHeader = "X-Tooltape-Query"

// KeepShortKey tells s that its request is neither a model call nor to a provider's host.
func (s *Scrubber) KeepShortKey() { s.keepsShortKey = !s.toGoogle }

func isGoogle(u *url.URL) bool {
	return strings.HasSuffix(strings.ToLower(u.Hostname()), ".googleapis.com")
}

func isKey(name string) bool { return strings.EqualFold(name, "key") }

// MayLackKey reports whether a recorded request with this header may have been
// sent with a short "key" that was removed.
func MayLackKey(recorded http.Header) bool { return recorded.Get(completeQueryHeader) == "" }

// WithoutKey returns a scrubbed URL as an older cassette would hold it, and
// whether that is any different.
func WithoutKey(u *url.URL) (older *url.URL, differs bool) {
	if u.RawQuery == "" {
		return u, false
	}
	older = new(Scrubber).URL(u)
	return older, older.RawQuery != u.RawQuery
}
