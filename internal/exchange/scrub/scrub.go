// Package scrub keeps credentials out of recordings.
//
// It removes the values that an exchange carries as credentials, in its headers, URLs
// and the fields that APIs define, and the text that the user's patterns match.
// It does not remove text just because it looks like
// a key, since that would corrupt model signatures and the fake tokens in stubs.
package scrub

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/exchange/contentenc"
)

// Placeholder replaces each secret. It is also the API key that a program gets
// during replay, so it is as long as a real credential must be.
const Placeholder = "TOOLTAPE-REDACTED"

// minSecretLength is the length below which a credential is not searched for. A
// short one, such as "test", would also match ordinary text.
const minSecretLength = 16

// Only these headers are recorded.
var (
	requestHeaders  = []string{"Accept", "Anthropic-Beta", "Anthropic-Version", "Content-Type", "Openai-Beta", completeQueryHeader}
	responseHeaders = []string{
		"Content-Disposition", "Content-Range", "Content-Type", "Etag", "Link", "Location", "Request-Id",
		"Retry-After", "Retry-After-Ms", "X-Amzn-Errortype", "X-Goog-Upload-Status", "X-Goog-Upload-Url", "X-Request-Id", "X-Should-Retry",
	}
)

// URLHeaders are the response headers whose value is a URL for the client to follow.
var URLHeaders = []string{"Location", "X-Goog-Upload-Url"}

// Patterns compiles the user's regular expressions for text to redact. An error gives
// a pattern's number and not its text, because the text may be the secret itself.
func Patterns(expressions []string) ([]*regexp.Regexp, error) {
	var patterns []*regexp.Regexp
	for i, expression := range expressions {
		re, err := regexp.Compile(expression)
		if err != nil {
			return nil, fmt.Errorf("redact pattern %d is not a valid Go regular expression", i+1)
		}
		if re.MatchString("") {
			return nil, fmt.Errorf("redact pattern %d matches empty text, so it would match everywhere; use + in place of *", i+1)
		}
		patterns = append(patterns, re)
	}
	return patterns, nil
}

// A Scrubber removes secrets from the URL, headers and bodies of one exchange.
type Scrubber struct {
	secrets  [][]byte
	patterns []*regexp.Regexp

	toGoogle      bool
	keepsShortKey bool
	isRecorded    bool // the exchange was scrubbed before
	sentFields    bool // the request's body had credential fields, which a stream may repeat
}

// New returns the scrubber for the exchange that begins with this request. Give it
// the request's body before the answer.
func New(u *url.URL, header http.Header, patterns []*regexp.Regexp) *Scrubber {
	s := &Scrubber{patterns: patterns, toGoogle: isGoogle(u)}
	for name, values := range header {
		if isCredentialHeader(name) {
			for _, value := range values {
				s.addHeaderSecrets(value)
			}
		}
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if value, ok := s.credentialIn(pair); ok {
			decoded, _ := url.QueryUnescape(value)
			s.addSecret(value)
			s.addSecret(decoded)
		}
	}
	password, _ := u.User.Password()
	s.addSecret(password)
	s.addSecret(u.User.Username())
	s.sortSecrets()
	return s
}

// ForRecorded returns the scrubber for an exchange from a cassette. An earlier
// release may have left credentials in it.
func ForRecorded(u *url.URL, patterns []*regexp.Regexp) *Scrubber {
	s := New(u, nil, patterns)
	s.keepsShortKey, s.isRecorded = true, true
	return s
}

// sortSecrets puts the longest secrets first. If a shorter one inside it were replaced
// first, the rest of the longer one would stay in the recording.
func (s *Scrubber) sortSecrets() {
	slices.SortFunc(s.secrets, func(a, b []byte) int { return cmp.Or(len(b)-len(a), bytes.Compare(a, b)) })
	s.secrets = slices.CompactFunc(s.secrets, bytes.Equal)
}

// addHeaderSecrets adds the secrets in a header's value: the token, the user and
// password of Basic authentication, and the value of each cookie.
func (s *Scrubber) addHeaderSecrets(value string) {
	scheme, token, _ := strings.Cut(value, " ")
	token = strings.TrimSpace(token)
	if token != "" && !strings.ContainsAny(scheme, "=;") {
		value = token // A scheme such as "Bearer" is not part of the secret.
	}
	s.addSecret(value)
	if strings.EqualFold(scheme, "Basic") {
		pair, _ := base64.StdEncoding.DecodeString(token)
		user, password, _ := strings.Cut(string(pair), ":")
		s.addSecret(user)
		s.addSecret(password)
	}
	cookies, _ := http.ParseCookie(value)
	for _, cookie := range cookies {
		s.addSecret(cookie.Value)
	}
}

// jsonEscapes are the ways in which different JSON encoders escape a secret.
var jsonEscapes = []*strings.Replacer{
	strings.NewReplacer("/", `\/`),
	strings.NewReplacer("+", `\u002B`),
	strings.NewReplacer("=", `\u003d`),
	strings.NewReplacer("&", `\u0026`, "<", `\u003c`, ">", `\u003e`, `"`, `\"`, `\`, `\\`),
}

// addSecret adds a secret to search for. It also adds the URL-escaped and
// JSON-escaped forms, in which a server may echo the secret.
func (s *Scrubber) addSecret(secret string) {
	if len(secret) < minSecretLength || secret == Placeholder {
		return
	}
	s.secrets = append(s.secrets, []byte(secret))
	if escaped := url.QueryEscape(secret); escaped != secret {
		s.secrets = append(s.secrets, []byte(escaped))
		for _, escape := range jsonEscapes {
			s.secrets = append(s.secrets, []byte(escape.Replace(secret)))
		}
	}
}

// credentialIn returns the value of a query's name=value pair, and whether the name
// is that of a credential.
func (s *Scrubber) credentialIn(pair string) (value string, ok bool) {
	name, value, _ := strings.Cut(pair, "=")
	if name == "" {
		return "", false
	}
	name, _ = url.QueryUnescape(name)
	decoded, _ := url.QueryUnescape(value)
	return value, isKey(name) && !s.keepsShortKey || isCredentialParameter(name, cmp.Or(decoded, value))
}

// RequestBody is [Scrubber.Body] for the request. It also removes the credential fields,
// and from then on s removes their values wherever they occur.
func (s *Scrubber) RequestBody(b []byte) []byte {
	found := searchRequest(b)
	for _, field := range found.fields(b) {
		fromForm, _ := url.QueryUnescape(field.Value)
		s.addHeaderSecrets(field.Value)
		s.addHeaderSecrets(gjson.Parse(`"` + field.Value + `"`).Str)
		s.addSecret(fromForm)
	}
	s.sortSecrets()
	s.sentFields = len(found.found)+len(found.headers) > 0
	return s.Body(found.remove(b))
}

// withoutAnswerFields removes the credential fields from a response, or from each of its events.
func (s *Scrubber) withoutAnswerFields(b []byte) []byte {
	b = searchAnswer(b).remove(b)
	if !s.sentFields {
		return b
	}
	var clean []byte
	for line := range bytes.Lines(b) {
		if data, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			line = append([]byte("data:"), searchAnswer(data).remove(data)...)
		}
		clean = append(clean, line...)
	}
	return clean
}

// Body returns b without secrets. It never changes b, and may return b itself.
func (s *Scrubber) Body(b []byte) []byte {
	for _, secret := range s.secrets {
		if bytes.Contains(b, secret) {
			b = bytes.ReplaceAll(b, secret, []byte(Placeholder))
		}
	}
	for _, pattern := range s.patterns {
		b = pattern.ReplaceAllLiteral(b, []byte(Placeholder))
	}
	return b
}

// Text is [Scrubber.Body] for a string.
func (s *Scrubber) Text(text string) string { return string(s.Body([]byte(text))) }

// Address is [Scrubber.Text] for a whole URL, its host included. The result can still
// be parsed: a port is kept even if a pattern such as \d{5} matches it.
func (s *Scrubber) Address(address string) string {
	clean := s.Text(address)
	_, cleanErr := url.Parse(clean)
	u, err := url.Parse(address)
	if cleanErr == nil || err != nil {
		return clean
	}
	u.Host = strings.Replace(u.Host, u.Hostname(), s.Text(u.Hostname()), 1)
	return s.URL(u).String()
}

// URL returns a copy of u without its user, credential parameters and secrets.
func (s *Scrubber) URL(u *url.URL) *url.URL {
	clean := *u
	clean.User, clean.ForceQuery = nil, false
	if path := s.Text(u.Path); path != u.Path {
		clean.Path, clean.RawPath = path, ""
	}
	var pairs []string
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if _, secret := s.credentialIn(pair); secret {
			continue
		}
		name, value, _ := strings.Cut(pair, "=")
		if text, err := url.QueryUnescape(value); err == nil && s.Text(text) != text {
			pair = name + "=" + url.QueryEscape(s.Text(text))
		}
		pairs = append(pairs, s.Text(pair))
	}
	clean.RawQuery = strings.Join(pairs, "&")
	return &clean
}

// RequestHeader returns the request headers that may be recorded.
func (s *Scrubber) RequestHeader(h http.Header) http.Header {
	kept := s.keep(h, requestHeaders)
	if s.keepsShortKey && !s.isRecorded {
		kept.Set(completeQueryHeader, "complete")
	}
	return kept
}

// ResponseHeader returns the response headers that may be recorded.
func (s *Scrubber) ResponseHeader(h http.Header) http.Header { return s.keep(h, responseHeaders) }

// keep returns the named headers, with secrets removed from their values.
func (s *Scrubber) keep(h http.Header, names []string) http.Header {
	kept := http.Header{}
	for _, name := range names {
		for _, value := range h[name] {
			if slices.Contains(URLHeaders, name) {
				if u, err := url.Parse(value); err == nil {
					value = s.URL(u).String()
				}
			}
			// This covers a fragment, such as #access_token=, and the URLs of a Link.
			text := []byte(value)
			text = replaceSpans(text, parameters(text, isCredentialParameter))
			kept[name] = append(kept[name], string(s.Body(text)))
		}
	}
	// A body that could not be decoded is recorded as it came, and needs its header.
	if encoding := h.Get("Content-Encoding"); !contentenc.Knows(encoding) {
		kept.Set("Content-Encoding", s.Text(encoding))
	}
	return kept
}
