package cassettes

import (
	"bytes"
	"io"
	"net/http"
	"net/url"

	"gopkg.in/dnaeon/go-vcr.v4/pkg/cassette"

	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/exchange/rpc"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
)

// Matcher returns a matcher that lets go-vcr itself replay a cassette that has the
// manifest m. Like the proxy, it compares method, path, query and body.
//
// go-vcr cannot see tooltape's tags. It therefore replays identical requests in the
// order of the file, whichever test case they belong to, and it also replays the
// failures that were later retried.
func Matcher(m Manifest) (cassette.MatcherFunc, error) {
	rules, err := match.NewRules(m.Ignore, m.Mask)
	if err != nil {
		return nil, err
	}
	return func(r *http.Request, recorded cassette.Request) bool {
		u, err := url.Parse(recorded.URL)
		if err != nil {
			return false
		}
		var body []byte
		if r.Body != nil {
			if body, err = io.ReadAll(r.Body); err != nil {
				return false
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
		}
		s := scrub.New(r.URL, r.Header, nil)
		if !scrub.MayLackKey(recorded.Headers) {
			s.KeepShortKey()
		}
		got, _ := rules.Key(match.Request{Method: r.Method, Body: s.RequestBody(body), URL: s.URL(r.URL), ContentType: r.Header.Get("Content-Type")})
		want, _ := rules.Key(match.Recorded(match.Request{Method: recorded.Method, URL: u, ContentType: recorded.Headers.Get("Content-Type"), Body: []byte(recorded.Body)}))
		// go-vcr cannot give a recorded MCP answer the caller's id, so the ids must match too.
		asked, _ := rpc.ParseMCP(body)
		answered, _ := rpc.ParseMCP([]byte(recorded.Body))
		return got == want && asked.ID == answered.ID
	}, nil
}
