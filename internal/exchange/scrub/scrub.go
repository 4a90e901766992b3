// Package scrub keeps credentials out of recordings.
//
// It never guesses from a string's shape, which would corrupt signatures and
// stubbed tokens. It removes what a request itself used as a credential, and
// what the user's own patterns match.
package scrub

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Placeholder replaces each secret. It also serves as the API key in replay, so
// it is long enough to count as a credential itself.
const Placeholder = "TOOLTAPE-REDACTED"

// Shorter credentials, such as "test", would match ordinary text.
const shortestSecret = 16

// Only these headers are recorded.
var (
	requestHeaders  = []string{"Accept", "Anthropic-Beta", "Anthropic-Version", "Content-Type", "Openai-Beta"}
	responseHeaders = []string{
		"Content-Disposition", "Content-Range", "Content-Type", "Etag", "Link", "Location", "Request-Id",
		"Retry-After", "Retry-After-Ms", "X-Goog-Upload-Status", "X-Goog-Upload-Url", "X-Request-Id", "X-Should-Retry",
	}
)

// URLHeaders are the response headers that send a client somewhere.
var URLHeaders = []string{"Location", "X-Goog-Upload-Url"}

var credentialParameter = regexp.MustCompile(`(?i)^(x-(amz|goog)-)?((api|access|auth|id|security|subscription|client)[-_]?)?` +
	`(key|token|secret|password|auth|authorization|credential|sig|signature)$`)

func isCredentialHeader(name string) bool {
	name = strings.ToLower(name)
	holds := func(word string) bool { return strings.Contains(name, word) }
	return slices.ContainsFunc([]string{"auth", "key", "token", "secret", "password", "credential", "cookie"}, holds) &&
		!holds("idempotency") && !holds("cache")
}

// Patterns compiles the user's --redact expressions. Its errors leave the
// pattern out, since that may be the secret itself.
func Patterns(expressions []string) ([]*regexp.Regexp, error) {
	var patterns []*regexp.Regexp
	for i, expression := range expressions {
		re, err := regexp.Compile(expression)
		if err != nil {
			return nil, fmt.Errorf("--redact: pattern %d is not a valid Go regular expression", i+1)
		}
		if re.MatchString("") {
			return nil, fmt.Errorf("--redact: pattern %d matches empty text, so it would match everywhere; use + in place of *", i+1)
		}
		patterns = append(patterns, re)
	}
	return patterns, nil
}

// A Scrubber cleans the parts of one exchange.
type Scrubber struct {
	secrets  [][]byte
	patterns []*regexp.Regexp
}

// New returns the scrubber for the exchange that begins with this request.
func New(u *url.URL, header http.Header, patterns []*regexp.Regexp) *Scrubber {
	s := &Scrubber{patterns: patterns}
	for name, values := range header {
		if isCredentialHeader(name) {
			for _, value := range values {
				s.learnHeader(value)
			}
		}
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if value, ok := credentialIn(pair); ok {
			decoded, _ := url.QueryUnescape(value)
			s.learn(value)
			s.learn(decoded)
		}
	}
	password, _ := u.User.Password()
	s.learn(password)
	s.learn(u.User.Username())
	// The longest go first, so that one inside another leaves no remainder.
	slices.SortFunc(s.secrets, func(a, b []byte) int {
		if len(a) != len(b) {
			return len(b) - len(a)
		}
		return bytes.Compare(a, b)
	})
	s.secrets = slices.CompactFunc(s.secrets, bytes.Equal)
	return s
}

func (s *Scrubber) learnHeader(value string) {
	scheme, token, _ := strings.Cut(value, " ")
	if token = strings.TrimSpace(token); token != "" && !strings.ContainsAny(scheme, "=;") {
		value = token // "Bearer" and its like are no secret
	}
	s.learn(value)
	if strings.EqualFold(scheme, "Basic") {
		pair, _ := base64.StdEncoding.DecodeString(token)
		user, password, _ := strings.Cut(string(pair), ":")
		s.learn(user)
		s.learn(password)
	}
	cookies, _ := http.ParseCookie(value)
	for _, cookie := range cookies {
		s.learn(cookie.Value)
	}
}

var jsonEscapes = []*strings.Replacer{
	strings.NewReplacer("/", `\/`),
	strings.NewReplacer("+", `\u002B`),
	strings.NewReplacer("=", `\u003d`),
	strings.NewReplacer("&", `\u0026`, "<", `\u003c`, ">", `\u003e`, `"`, `\"`, `\`, `\\`),
}

// learn adds a secret, also as servers' URL and JSON encoders would echo it.
func (s *Scrubber) learn(secret string) {
	if len(secret) < shortestSecret || secret == Placeholder {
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

func credentialIn(pair string) (value string, ok bool) {
	name, value, _ := strings.Cut(pair, "=")
	name, _ = url.QueryUnescape(name)
	return value, name != "" && credentialParameter.MatchString(name)
}

// Body returns b without secrets. It does not change b, and may return it.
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

// URL returns a copy of u without its user, credential parameters and secrets.
func (s *Scrubber) URL(u *url.URL) *url.URL {
	clean := *u
	clean.User, clean.ForceQuery = nil, false
	if path := s.Text(u.Path); path != u.Path {
		clean.Path, clean.RawPath = path, ""
	}
	var pairs []string
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if _, secret := credentialIn(pair); secret {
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
func (s *Scrubber) RequestHeader(h http.Header) http.Header { return s.keep(h, requestHeaders) }

// ResponseHeader returns the response headers that may be recorded.
func (s *Scrubber) ResponseHeader(h http.Header) http.Header { return s.keep(h, responseHeaders) }

func (s *Scrubber) keep(h http.Header, names []string) http.Header {
	kept := http.Header{}
	for _, name := range names {
		for _, value := range h[name] {
			if slices.Contains(URLHeaders, name) {
				if u, err := url.Parse(value); err == nil {
					value = s.URL(u).String()
				}
			}
			kept[name] = append(kept[name], s.Text(value))
		}
	}
	return kept
}
