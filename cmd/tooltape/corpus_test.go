package main

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/testenv"
)

func TestCorpusReplays(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob(filepath.Join(testenv.Corpus(t), "*", "*"))
	if err != nil || len(files) == 0 {
		t.Fatalf("the corpus has no files: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			s := newSandbox(t)
			r, err := cassettes.Open(file)
			s.must(err)
			p := s.start("tooltape", "replay", file)
			for e, err := range r.Exchanges {
				s.must(err)
				origin := p.url
				if e.Upstream != r.Manifest.Upstreams[0].Name {
					origin = p.env["TOOLTAPE_URL_"+strings.ToUpper(e.Upstream)]
				}
				u, err := url.Parse(e.Request.URL)
				s.must(err)
				status, body, err := p.send(e.Request.Method, origin+u.RequestURI(), e.Request.Header, string(e.Request.Body))
				if err != nil || status != e.Response.Status || body != string(e.Response.Body) {
					t.Errorf("%s: got %d %.300q, %v; want %d %.300q", u, status, body, err, e.Response.Status, e.Response.Body)
				}
			}
			s.mentions(p.exits(0), " replayed")
		})
	}
}
