// Package match decides when two requests are the same one.
//
// Two requests match if their methods, paths, queries and bodies are equal. Only
// three things are ignored: formatting (the order of JSON members and of query
// parameters, white space, multipart boundaries), the signatures of URLs in a body,
// and the values that the user's [Rules] name.
package match

import (
	"encoding/binary"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/internal/exchange/scrub"
)

// A Key is a 128-bit hash of a request.
type Key [16]byte

// A Request holds the parts of an HTTP request that are matched. The caller has
// already removed its credentials.
type Request struct {
	Method      string
	URL         *url.URL // only the path and the query are matched
	ContentType string
	Body        []byte
}

// Recorded returns a request from a cassette as it is matched. It is scrubbed again,
// so that it matches although an earlier release left a credential in it.
func Recorded(r Request) Request {
	s := scrub.ForRecorded(r.URL, nil)
	r.Body = s.RequestBody(r.Body)
	r.URL = s.URL(r.URL)
	return r
}

// RawKey hashes r byte for byte, which is many times faster than [Rules.Key].
// Requests with equal raw keys also have equal keys, so callers try it first.
func RawKey(r Request) Key {
	return hash(r.Body, r.Method, r.URL.EscapedPath(), r.URL.RawQuery, r.ContentType)
}

func hash(body []byte, fields ...string) Key {
	sum := xxh3.Hash128(body).Bytes()
	text := append(make([]byte, 0, 256), sum[:]...)
	for _, field := range fields {
		text = appendField(text, field)
	}
	return xxh3.Hash128(text).Bytes()
}

// appendField appends a field after its length, so that "ab", "c" and "a", "bc"
// give different bytes.
func appendField[T string | []byte](to []byte, field T) []byte {
	return append(binary.AppendUvarint(to, uint64(len(field))), field...)
}

// Rules name the values that matching ignores, such as timestamps and random ids.
// The zero value ignores none.
type Rules struct {
	ignore []*jsonpath.Path
	mask   []*regexp.Regexp
}

// NewRules compiles JSONPath queries to ignore and regular expressions to mask.
func NewRules(ignore, mask []string) (Rules, error) {
	var rules Rules
	for _, query := range ignore {
		path, err := jsonpath.Parse(query)
		if err != nil {
			return rules, fmt.Errorf("the ignore rule %q is not valid: %w; write a JSONPath such as '$.metadata.user_id'", query, err)
		}
		rules.ignore = append(rules.ignore, path)
	}
	for _, pattern := range mask {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return rules, fmt.Errorf("the mask %q is not valid: %w", pattern, err)
		}
		rules.mask = append(rules.mask, re)
	}
	return rules, nil
}

// Key returns r's key. size is roughly how many bytes of the body the key covers,
// which is less than the whole body if the rules removed some.
func (rules Rules) Key(r Request) (key Key, size int) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	r.Body = scrub.Unsigned(r.Body)
	kind, body, size := rules.canonical((*buffer)[:0], r)
	*buffer = body
	return hash(body, r.Method, rules.Path(r.URL), rules.Query(r.URL), kind), size
}

// Path returns the path as it is matched, with the masks applied.
func (rules Rules) Path(u *url.URL) string {
	return "/" + rules.masked(strings.TrimPrefix(u.Path, "/"))
}

// Query returns the query as it is matched: sorted, consistently escaped and masked.
func (rules Rules) Query(u *url.URL) string {
	var pairs []string
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if pair != "" {
			pairs = append(pairs, rules.masked(minimalEscape(name)+"="+minimalEscape(value)))
		}
	}
	slices.Sort(pairs)
	return strings.Join(pairs, "&")
}

var separatorEscaper = strings.NewReplacer("%", "%25", "&", "%26", "=", "%3D")

// minimalEscape decodes a query's name or value, and escapes only %, & and = again.
// A mask can then match "12:30" even if the client sent "12%3A30".
func minimalEscape(s string) string {
	text, err := url.QueryUnescape(s)
	if err != nil {
		return s
	}
	return separatorEscaper.Replace(text)
}

// masked replaces the text that a mask matches with a fixed word.
func (rules Rules) masked(s string) string {
	for _, re := range rules.mask {
		s = re.ReplaceAllLiteralString(s, "<masked>")
	}
	return s
}
