// Package match decides when two requests are the same one.
//
// Matching is exact. It looks past spelling alone (the order of JSON members
// and query parameters, spacing, multipart boundaries) and past the values that
// the user's [Rules] name.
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
)

// A Key is a 128-bit hash of a request.
type Key [16]byte

// A Request is the part of an HTTP request that is matched, already scrubbed.
type Request struct {
	Method      string
	URL         *url.URL // only its path and query count
	ContentType string
	Body        []byte
}

// RawKey hashes r as it is spelled. Requests with the same raw key have the
// same key, and it is many times cheaper to compute.
func RawKey(r Request) Key {
	return hash(r.Body, r.Method, r.URL.EscapedPath(), r.URL.RawQuery, r.ContentType)
}

func hash(body []byte, head ...string) Key {
	sum := xxh3.Hash128(body).Bytes()
	text := append(make([]byte, 0, 256), sum[:]...)
	for _, field := range head {
		text = appendField(text, field)
	}
	return xxh3.Hash128(text).Bytes()
}

// appendField puts the length first, so that fields cannot run into each other.
func appendField[T string | []byte](to []byte, field T) []byte {
	return append(binary.AppendUvarint(to, uint64(len(field))), field...)
}

// Rules take volatile values out of the key. The zero value takes nothing out.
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
			return rules, fmt.Errorf("--ignore %q: %w; write a JSONPath such as '$.metadata.user_id'", query, err)
		}
		rules.ignore = append(rules.ignore, path)
	}
	for _, pattern := range mask {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return rules, fmt.Errorf("--mask %q: %w", pattern, err)
		}
		rules.mask = append(rules.mask, re)
	}
	return rules, nil
}

// Key returns r's key, and about how much of the body went into it.
func (rules Rules) Key(r Request) (key Key, size int) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	kind, body, size := rules.canonical((*buffer)[:0], r)
	*buffer = body
	return hash(body, r.Method, rules.Path(r.URL), rules.Query(r.URL), kind), size
}

// Path returns the path as it is matched.
func (rules Rules) Path(u *url.URL) string {
	return "/" + rules.masked(strings.TrimPrefix(u.Path, "/"))
}

// Query returns the query as it is matched: sorted, and escaped in one way.
func (rules Rules) Query(u *url.URL) string {
	var pairs []string
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if pair != "" {
			pairs = append(pairs, rules.masked(respell(name)+"="+respell(value)))
		}
	}
	slices.Sort(pairs)
	return strings.Join(pairs, "&")
}

var separators = strings.NewReplacer("%", "%25", "&", "%26", "=", "%3D")

// respell escapes only what must be, so that masks see text as people write it.
func respell(s string) string {
	text, err := url.QueryUnescape(s)
	if err != nil {
		return s
	}
	return separators.Replace(text)
}

func (rules Rules) masked(s string) string {
	for _, re := range rules.mask {
		s = re.ReplaceAllLiteralString(s, "<masked>")
	}
	return s
}
