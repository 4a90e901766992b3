package scrub

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// A span is the place of a credential in a text.
type span struct {
	name       string
	start, end int
}

// replaceSpans returns text with the placeholder in each span. It returns text itself
// if there are none.
func replaceSpans(text []byte, spans []span) []byte {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	clean, copied := make([]byte, 0, len(text)), 0
	for _, s := range spans {
		if s.start >= copied {
			clean = append(append(clean, text[copied:s.start]...), Placeholder...)
		}
		copied = max(copied, s.end)
	}
	return append(clean, text[copied:]...)
}

// maxNameLength is the length of the longest parameter name that is looked at.
const maxNameLength = 64

// parameters returns the values that wanted accepts, of all the URLs in a text. The
// text may be JSON, in which an encoder may have written & as \u0026.
func parameters(text []byte, wanted func(name, value string) bool) (spans []span) {
	for at := 0; ; {
		i := bytes.IndexByte(text[at:], '=')
		if i < 0 {
			return spans
		}
		name := parameterName(text[at+max(0, i-maxNameLength) : at+i])
		at += i + 1
		if name == "" {
			continue
		}
		length := valueLength(text[at:])
		if length > 0 && wanted(name, string(text[at:at+length])) {
			spans = append(spans, span{name, at, at + length})
		}
		at += length
	}
}

// parameterName returns the name at the end of text, or "" if it does not follow
// a ?, & or #.
func parameterName(text []byte) string {
	start := bytes.LastIndexAny(text, `?&#\`)
	if start < 0 {
		return ""
	}
	name := string(text[start+1:])
	if text[start] == '\\' {
		var isAmpersand bool
		if name, isAmpersand = strings.CutPrefix(name, "u0026"); !isAmpersand {
			return ""
		}
	}
	if strings.ContainsAny(name, " \"/\n") {
		return ""
	}
	return name
}

// valueLength returns the length of the parameter's value with which text begins.
func valueLength(text []byte) int {
	for i := 0; i < len(text); i++ {
		if bytes.HasPrefix(text[i:], []byte(`\/`)) {
			i++
		} else if text[i] <= ' ' || strings.IndexByte(`?&#"'\<>)`, text[i]) >= 0 {
			return i
		}
	}
	return len(text)
}

// urlPassword matches a JSON string that is a URL with a user and a password.
var urlPassword = regexp.MustCompile(`^"https?:\\?/\\?/[^/?#:"]*:([^/?#"]+)@`)

// linkCredentials returns the password of a URL that is a JSON string, and the
// parameters that wanted accepts.
func linkCredentials(link []byte, wanted func(name, value string) bool) []span {
	spans := parameters(link, wanted)
	if at := urlPassword.FindSubmatchIndex(link); at != nil {
		spans = append(spans, span{"password", at[2], at[3]})
	}
	return spans
}

// mayHoldLinkCredentials is a quick test of a whole body, which spares most
// bodies the search for links.
func mayHoldLinkCredentials(body []byte, wanted func(name, value string) bool) bool {
	for rest := body; ; {
		at := bytes.Index(rest, []byte(`"http`))
		if at < 0 {
			return parameters(body, wanted) != nil
		}
		if urlPassword.Match(rest[at:]) {
			return true
		}
		rest = rest[at+1:]
	}
}

// ParametersIn returns the credentials that were not removed from the URLs in a text.
func ParametersIn(text string) []Field {
	return search{found: parameters([]byte(text), isCredentialParameter)}.fields([]byte(text))
}

// signatureParameters are what makes a signed URL of S3, Google Cloud Storage,
// CloudFront or Azure a credential.
var signatureParameters = strings.Fields("x-amz-signature x-amz-credential x-amz-security-token awsaccesskeyid x-goog-signature x-goog-credential signature sig")

func isSignature(name, value string) bool {
	return len(value) >= minSecretLength && slices.Contains(signatureParameters, strings.ToLower(name))
}

// Unsigned returns a body without the parts of its signed URLs that change at each
// signing. Requests are matched in this form. A prompt keeps its signatures, yet a
// program may have copied the URL from an answer, which in replay has none.
func Unsigned(body []byte) []byte {
	return replaceSpans(body, parameters(body, func(name, value string) bool {
		return isSignature(name, value) || strings.EqualFold(name, "X-Amz-Date") || strings.EqualFold(name, "X-Goog-Date")
	}))
}
