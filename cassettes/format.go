package cassettes

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"gopkg.in/dnaeon/go-vcr.v4/pkg/cassette"

	"github.com/tooltape/tooltape/internal/exitcode"
)

// formatVersion is the version of the data that we add to a go-vcr cassette, under
// its "tooltape" keys.
const formatVersion = 1

// A document is a whole cassette. go-vcr's version is written last, so that a
// file that was cut short does not pass for a shorter recording.
type document struct {
	Tooltape     *header       `yaml:"tooltape,omitempty"`
	Interactions []interaction `yaml:"interactions,omitempty"`
	Version      int           `yaml:"version,omitempty"`
}

// A header is a [Manifest] as the file holds it.
type header struct {
	Format    int        `yaml:"format"`
	Upstreams []Upstream `yaml:"upstreams,omitempty"`
	Via       string     `yaml:"via,omitempty"`
	Hosts     []string   `yaml:"hosts,omitempty"`
	Ignore    []string   `yaml:"ignore,omitempty"`
	Mask      []string   `yaml:"mask,omitempty"`
	Redacted  bool       `yaml:"redacted,omitempty"`
	// Plan is kept as JSON text, because converting it to YAML would change how the
	// numbers in tool schemas are written.
	Plan string `yaml:"plan,omitempty"`
}

// An interaction is an [Exchange] as the file holds it: go-vcr's fields, and our tags.
type interaction struct {
	ID       int               `yaml:"id"`
	Tooltape tags              `yaml:"tooltape"`
	Request  cassette.Request  `yaml:"request"`
	Response cassette.Response `yaml:"response"`
}

// tags holds the fields of an [Exchange] for which go-vcr has no place.
type tags struct {
	Upstream   string        `yaml:"upstream,omitempty"`
	Case       label         `yaml:"case,omitempty"`
	Rep        label         `yaml:"rep,omitempty"`
	Run        int           `yaml:"run,omitempty"`
	FirstByte  time.Duration `yaml:"first_byte,omitempty"`
	Cut        Cut           `yaml:"cut,omitempty"`
	Superseded bool          `yaml:"superseded,omitempty"`
}

// A label is a case or rep that the user named. It is always written on one line,
// so that no text in it can be mistaken for a part of the file's layout.
type label string

func (l label) MarshalYAML() (any, error) {
	if !utf8.ValidString(string(l)) {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!binary", Value: base64.StdEncoding.EncodeToString([]byte(l))}, nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: string(l)}, nil
}

func headerOf(m Manifest) *header {
	return &header{formatVersion, m.Upstreams, m.Via, m.Hosts, m.Ignore, m.Mask, m.Redacted, string(m.Plan)}
}

// manifest checks the document's header and converts it.
func (d *document) manifest(sealed bool) (Manifest, error) {
	h := d.Tooltape
	switch {
	case h == nil:
		return Manifest{}, errors.New("its manifest is empty")
	case h.Format > formatVersion:
		return Manifest{}, fmt.Errorf("it is in format %d, newer than the %d that this tooltape reads; upgrade tooltape", h.Format, formatVersion)
	case h.Format < 1:
		return Manifest{}, errTruncated
	case h.Plan != "" && !json.Valid([]byte(h.Plan)):
		return Manifest{}, errors.New("the plan in its manifest is not valid JSON; restore the file from version control")
	}
	m := Manifest{Upstreams: h.Upstreams, Via: h.Via, Hosts: h.Hosts, Ignore: h.Ignore, Mask: h.Mask, Redacted: h.Redacted, Sealed: sealed}
	if h.Plan != "" {
		m.Plan = json.RawMessage(h.Plan)
	}
	return m, nil
}

var errTruncated = exitcode.WithHint(
	errors.New(`the file is truncated: it ends before its last line, "version: 2"; restore it from version control`),
	"`tooltape ls` lists any saved versions of it")

// checkVersion checks go-vcr's version, which is 0 if the file's last line is missing.
func checkVersion(version int) error {
	switch {
	case version == 0:
		return errTruncated
	case version > cassette.CassetteFormatVersion:
		return fmt.Errorf("it is in go-vcr's format %d, newer than this tooltape reads; upgrade tooltape", version)
	}
	return nil
}

// interactionOf converts an exchange without its bodies, which [encodeInteraction]
// writes itself.
func interactionOf(id int, e *Exchange) interaction {
	var host string
	if u, err := url.Parse(e.Request.URL); err == nil {
		host = u.Host
	}
	return interaction{
		ID:       id,
		Tooltape: tags{e.Upstream, label(e.Case), label(e.Rep), e.Run, e.Response.FirstByte, e.Response.Cut, e.Superseded},
		Request: cassette.Request{
			Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
			Method: e.Request.Method, URL: e.Request.URL, Host: host,
			Headers: e.Request.Header, ContentLength: int64(len(e.Request.Body)),
		},
		Response: cassette.Response{
			Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
			Code: e.Response.Status, Status: fmt.Sprintf("%d %s", e.Response.Status, http.StatusText(e.Response.Status)),
			Headers: e.Response.Header, ContentLength: int64(len(e.Response.Body)), Duration: e.Response.Duration,
		},
	}
}

// exchange checks an interaction and converts it. One that names no upstream gets
// the first in m.
func (i *interaction) exchange(m *Manifest) (*Exchange, error) {
	_, err := url.Parse(i.Request.URL)
	if err != nil || i.Request.Method == "" || !isStatusCode(i.Response.Code) {
		return nil, fmt.Errorf("interaction %d lacks a valid method, url or code; the file is truncated or was edited", i.ID)
	}
	e := &Exchange{
		Request: Request{Method: i.Request.Method, URL: i.Request.URL, Header: i.Request.Headers, Body: []byte(i.Request.Body)},
		Response: Response{
			Status: i.Response.Code, Header: i.Response.Headers, Body: []byte(i.Response.Body),
			FirstByte: i.Tooltape.FirstByte, Duration: i.Response.Duration, Cut: i.Tooltape.Cut,
		},
		Upstream: i.Tooltape.Upstream, Case: string(i.Tooltape.Case), Rep: string(i.Tooltape.Rep),
		Run: i.Tooltape.Run, Superseded: i.Tooltape.Superseded,
	}
	if len(m.Upstreams) > 0 {
		e.Upstream = cmp.Or(e.Upstream, m.Upstreams[0].Name)
	}
	return e, nil
}

func isStatusCode(code int) bool { return 100 <= code && code <= 999 }
