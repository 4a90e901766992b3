package session

import (
	"encoding/json"
	"errors"
	"net/url"
	"regexp"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// cleanExchange removes the text that the patterns match, and any credentials that
// an earlier release left in.
func cleanExchange(e *cassettes.Exchange, redact []*regexp.Regexp) {
	u, err := url.Parse(e.Request.URL)
	if err != nil {
		u = new(url.URL)
	}
	s := scrub.ForRecorded(u, redact)
	e.Request.Body, e.Response.Body = s.RequestBody(e.Request.Body), s.Answer(e.Response.Body)
	if clean := s.URL(u); clean.RawQuery != u.RawQuery {
		e.Request.URL = clean.String()
	}
	e.Request.URL, e.Case, e.Rep = s.Address(e.Request.URL), s.Text(e.Case), s.Text(e.Rep)
	e.Request.Header, e.Response.Header = s.RequestHeader(e.Request.Header), s.ResponseHeader(e.Response.Header)
}

var errPlanBroken = errors.New("--redact matches a part of the plan that cannot be replaced, such as a number or a field's name; narrow the pattern")

// cleanManifest does for a manifest what cleanExchange does for an exchange. The plan
// holds every prompt and stub, and an upstream's path may hold a token.
func cleanManifest(m *cassettes.Manifest, redact []*regexp.Regexp) (err error) {
	const extraBodyPath = "settings.extra_body"
	if extraBody := gjson.GetBytes(m.Plan, extraBodyPath); extraBody.Exists() {
		if m.Plan, err = sjson.SetRawBytes(m.Plan, extraBodyPath, scrub.WithoutFields([]byte(extraBody.Raw))); err != nil {
			return err
		}
	}
	if len(redact) == 0 {
		return nil
	}
	s := scrub.New(new(url.URL), nil, redact)
	m.Redacted = true
	m.Upstreams = lists.Map(m.Upstreams, func(u cassettes.Upstream) cassettes.Upstream {
		return cassettes.Upstream{Name: u.Name, URL: s.Address(u.URL)}
	})
	if len(m.Plan) == 0 {
		return nil
	}
	// The patterns apply to the raw text, as in a body, and then to what JSON's escapes hid.
	m.Plan = jsonString.ReplaceAllFunc(s.Body(m.Plan), func(literal []byte) []byte {
		text := gjson.ParseBytes(literal).Str
		hasEscapes := len(text) != len(literal)-len(`""`)
		if clean := s.Text(text); hasEscapes && clean != text {
			literal, _ = json.Marshal(clean) // A string always encodes.
		}
		return literal
	})
	if p, err := plan.Of(*m); err != nil || p.Sweep == nil && p.Suite == nil {
		return errPlanBroken
	}
	return nil
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
