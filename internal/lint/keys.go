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
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/modelcall"
)

// A keyFormat describes one kind of API key: a fixed prefix and a pattern for the rest.
// Searching for each prefix is many times faster than one regular expression for all.
type keyFormat struct {
	prefix string
	rest   *regexp.Regexp
	name   string
}

func newKeyFormat(prefix, rest, name string) keyFormat {
	return keyFormat{prefix, regexp.MustCompile(`\A(?:` + rest + `)`), name}
}

// fieldValue matches what follows a field's name in a form or in JSON, if the value
// is long and has a digit. The digit rules out placeholders such as YOUR_API_KEY.
const fieldValue = `(?:=|\\?": ?\\?")[\w.~+/-]{0,16}\d[\w.~+/-]{19,}`

// keyFormats lists specific formats before general ones, so a key gets the most exact name.
var keyFormats = []keyFormat{
	newKeyFormat("sk-ant-", `[\w-]{20,}`, "an Anthropic key"),
	newKeyFormat("sk-", `(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|(?:[a-z]+-)?[A-Za-z0-9]{20,}`, "an OpenAI-style key"),
	newKeyFormat("AIza", `[\w-]{35}`, "a Google key"),
	newKeyFormat("AKIA", `[A-Z0-9]{16}\b`, "an AWS access key"),
	newKeyFormat("gsk_", `[A-Za-z0-9]{40,}`, "a Groq key"),
	newKeyFormat("xai-", `[A-Za-z0-9]{40,}`, "an xAI key"),
	newKeyFormat("hf_", `[A-Za-z0-9]{30,}`, "a Hugging Face token"),
	newKeyFormat("gh", `[pousr]_[A-Za-z0-9]{36,}`, "a GitHub token"),
	newKeyFormat("github_pat_", `\w{40,}`, "a GitHub token"),
	newKeyFormat("xox", `[abpr]-\d+-[\w-]{10,}`, "a Slack token"),
	newKeyFormat("sk_live_", `[A-Za-z0-9]{20,}`, "a Stripe key"),
	newKeyFormat("sk.eyJ", `[\w-]{20,}\.[\w-]{20,}`, "a Mapbox secret token"),
	newKeyFormat("tvly-", `[\w-]{20,}`, "a Tavily key"),
	newKeyFormat("AGE-SECRET-KEY-", `1[A-Z0-9]{58}`, "an age key"),
	newKeyFormat("-----BEGIN ", `[A-Z ]*PRIVATE KEY-----`, "a private key"),
	newKeyFormat("client_secret", fieldValue, "an OAuth client secret"),
	newKeyFormat("access_token", fieldValue, "an OAuth token"),
	newKeyFormat("refresh_token", fieldValue, "an OAuth token"),
	newKeyFormat("api_key", fieldValue, "a key in a body"),
}

var (
	// A prefix that follows a letter or digit is only part of a word or of base64.
	endsInWord = regexp.MustCompile(`[\w-]\z`)
	// The exception is a letter or digit that ends an escape, such as \n or %3D.
	endsInEscape = regexp.MustCompile(`(\\[nrt]|\\u[[:xdigit:]]{4}|%[[:xdigit:]]{2})\z`)
	// A key that ends in a run of x or 0 has already been masked.
	maskedKey = regexp.MustCompile(`(?i)(x{12}|0{12})\z`)
)

// A keyFinder reports each API key once, at the first place where it appears.
// Its findings show only the key's prefix, which is not secret.
type keyFinder struct {
	findings
	seen map[string]bool
}

func (k *keyFinder) scan(text []byte, at Position) {
	for _, format := range keyFormats {
		for end := 0; ; {
			i := bytes.Index(text[end:], []byte(format.prefix))
			if i < 0 {
				break
			}
			start := end + i
			end = start + len(format.prefix)
			if before := text[max(start-6, 0):start]; endsInWord.Match(before) && !endsInEscape.Match(before) {
				continue
			}
			rest := format.rest.Find(text[end:])
			end += len(rest)
			key := string(text[start:end])
			if rest != nil && !k.seen[key] && !maskedKey.MatchString(key) {
				k.seen[key] = true
				k.add(ruleAPIKey, Error, at, "%s… (%d characters) looks like %s; if it is real, revoke it and remove it",
					format.prefix, len(key), format.name)
			}
		}
	}
}

// scanFiles searches the raw files of a cassette. That gives line numbers. It also
// finds the keys in another recorder's cassette that are scrubbed when it is loaded.
func (k *keyFinder) scanFiles(rec *cassettes.Recording) error {
	files := []string{rec.Name}
	if location.IsFolder(rec.Name) {
		files, _ = location.Files(rec.Name) // a saved version in the store may have no files
	}
	for _, path := range files {
		if err := k.scanFile(path, rec.Foreign); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (k *keyFinder) scanFile(path string, foreign bool) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	raw := bufio.NewReader(f)
	text := io.Reader(raw)
	if start, _ := raw.Peek(len(contentenc.ZstdMagic)); string(start) == contentenc.ZstdMagic {
		if !foreign {
			return nil // scanExchange covers the same text, with more useful positions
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

func (k *keyFinder) scanExchange(e *cassettes.Exchange, at Position) {
	part := func(path string, text []byte) {
		at.Path = path
		k.scan(text, at)
	}
	part("request URL", []byte(e.Request.URL))
	part("request headers", headerValues(e.Request.Header))
	part("request body", e.Request.Body)
	part("response headers", headerValues(e.Response.Header))
	part("response body", e.Response.Body)

	inRequest, inResponse := scrub.FieldsIn(e.Request.Body, e.Response.Body)
	k.addFields(scrub.ParametersIn(e.Request.URL), at, "request URL")
	k.addFields(inRequest, at, "request body")
	k.addFields(scrub.ParametersIn(string(headerValues(e.Response.Header))), at, "response headers")
	k.addFields(inResponse, at, "response body")

	// A stream can split a key across events, so search the assembled answer too.
	_, turn := modelcall.Of(e)
	texts := []string{turn.Text, turn.Reasoning}
	for _, call := range turn.Calls {
		texts = append(texts, call.Arguments)
	}
	part("model's answer", []byte(strings.Join(texts, "\n")))
}

// addFields reports the credentials that a recording made today would not hold. It
// skips those that were already reported by their shape.
func (k *keyFinder) addFields(fields []scrub.Field, at Position, path string) {
	at.Path = path
	for _, field := range fields {
		overlaps := func(key string) bool { return strings.Contains(key, field.Value) || strings.Contains(field.Value, key) }
		if slices.ContainsFunc(slices.Collect(maps.Keys(k.seen)), overlaps) || maskedKey.MatchString(field.Value) {
			continue
		}
		k.seen[field.Value] = true
		k.add(ruleAPIKey, Error, at, "%s holds a credential (%d characters); if it is real, revoke it; `tooltape export` to a new file removes it",
			field.Name, len(field.Value))
	}
}

func headerValues(h http.Header) []byte {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(h)) {
		all = append(all, h[name]...)
	}
	return []byte(strings.Join(all, "\n"))
}
