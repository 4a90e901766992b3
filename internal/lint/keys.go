package lint

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"math"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/contentenc"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/modelcall"
)

// A shape is how one issuer's keys look. Searching for the prefix first is many
// times faster than one regular expression for them all.
type shape struct {
	prefix string
	rest   *regexp.Regexp
	what   string
}

func shaped(prefix, rest, what string) shape {
	return shape{prefix, regexp.MustCompile(`\A(?:` + rest + `)`), what}
}

// assigned follows the name of a field, in a form or JSON, that has a long value
// with a digit in it. Placeholders have none.
const assigned = `(?:=|\\?": ?\\?")[\w.~+/-]{0,16}\d[\w.~+/-]{19,}`

// shapes has the more particular before the general.
var shapes = []shape{
	shaped("sk-ant-", `[\w-]{20,}`, "an Anthropic key"),
	shaped("sk-", `(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|(?:[a-z]+-)?[A-Za-z0-9]{20,}`, "an OpenAI-style key"),
	shaped("AIza", `[\w-]{35}`, "a Google key"),
	shaped("AKIA", `[A-Z0-9]{16}\b`, "an AWS access key"),
	shaped("gsk_", `[A-Za-z0-9]{40,}`, "a Groq key"),
	shaped("xai-", `[A-Za-z0-9]{40,}`, "an xAI key"),
	shaped("hf_", `[A-Za-z0-9]{30,}`, "a Hugging Face token"),
	shaped("gh", `[pousr]_[A-Za-z0-9]{36,}`, "a GitHub token"),
	shaped("github_pat_", `\w{40,}`, "a GitHub token"),
	shaped("xox", `[abpr]-\d+-[\w-]{10,}`, "a Slack token"),
	shaped("sk_live_", `[A-Za-z0-9]{20,}`, "a Stripe key"),
	shaped("sk.eyJ", `[\w-]{20,}\.[\w-]{20,}`, "a Mapbox secret token"),
	shaped("tvly-", `[\w-]{20,}`, "a Tavily key"),
	shaped("AGE-SECRET-KEY-", `1[A-Z0-9]{58}`, "an age key"),
	shaped("-----BEGIN ", `[A-Z ]*PRIVATE KEY-----`, "a private key"),
	shaped("client_secret", assigned, "an OAuth client secret"),
	shaped("access_token", assigned, "an OAuth token"),
	shaped("refresh_token", assigned, "an OAuth token"),
	shaped("api_key", assigned, "a key in a body"),
}

var (
	// inWord matches the end of text after which a prefix is only part of a word
	// or of base64, unless that end is an escape such as \n or %3D.
	inWord   = regexp.MustCompile(`[\w-]\z`)
	escape   = regexp.MustCompile(`(\\[nrt]|\\u[[:xdigit:]]{4}|%[[:xdigit:]]{2})\z`)
	maskTail = regexp.MustCompile(`(?i)(x{12}|0{12})\z`)
)

// A keyFinder reports each key once, where it is first seen, and never shows
// more of it than its public prefix.
type keyFinder struct {
	findings
	seen map[string]bool
}

func (k *keyFinder) scan(text []byte, at Position) {
	for _, s := range shapes {
		for end := 0; ; {
			i := bytes.Index(text[end:], []byte(s.prefix))
			if i < 0 {
				break
			}
			start := end + i
			end = start + len(s.prefix)
			if before := text[max(start-6, 0):start]; inWord.Match(before) && !escape.Match(before) {
				continue
			}
			rest := s.rest.Find(text[end:])
			end += len(rest)
			if key := string(text[start:end]); rest != nil && !k.seen[key] && !maskTail.MatchString(key) {
				k.seen[key] = true
				k.add(ruleAPIKey, Error, at, "%s… (%d characters) is shaped like %s; if it is real, revoke it and take it out",
					s.prefix, len(key), s.what)
			}
		}
	}
}

// files scans a cassette as it lies on disk. That gives line numbers, and finds
// the credentials that are scrubbed as another recorder's file is read.
func (k *keyFinder) files(rec *cassettes.Recording) error {
	files := []string{rec.Name}
	if location.IsFolder(rec.Name) {
		files, _ = location.Files(rec.Name) // a take of a folder need not be on disk
	}
	for _, path := range files {
		if err := k.file(path, rec.Foreign); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (k *keyFinder) file(path string, foreign bool) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	raw := bufio.NewReader(f)
	text := io.Reader(raw)
	if start, _ := raw.Peek(len(contentenc.ZstdMagic)); string(start) == contentenc.ZstdMagic {
		if !foreign {
			return nil // its exchanges hold all of it, and say better where
		}
		decoder, err := contentenc.NewReader("zstd", raw)
		if err != nil {
			return err
		}
		defer decoder.Close()
		text = decoder
	}
	lines := bufio.NewScanner(transform.NewReader(text, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, math.MaxInt)
	for n := 1; lines.Scan(); n++ {
		k.scan(lines.Bytes(), Position{File: path, Line: n})
	}
	return lines.Err()
}

func (k *keyFinder) exchange(e *cassettes.Exchange, at Position) {
	part := func(path string, text []byte) {
		at.Path = path
		k.scan(text, at)
	}
	part("request URL", []byte(e.Request.URL))
	part("request headers", values(e.Request.Header))
	part("request body", e.Request.Body)
	part("response headers", values(e.Response.Header))
	part("response body", e.Response.Body)

	// A stream delivers a key in pieces.
	_, turn := modelcall.Of(e)
	texts := []string{turn.Text, turn.Reasoning}
	for _, call := range turn.Calls {
		texts = append(texts, call.Arguments)
	}
	part("model's answer", []byte(strings.Join(texts, "\n")))
}

func values(h http.Header) []byte {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(h)) {
		all = append(all, h[name]...)
	}
	return []byte(strings.Join(all, "\n"))
}
