package scrub

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// isCredentialHeader judges a header by the words in its name. Idempotency keys and
// cache keys are not secret.
func isCredentialHeader(name string) bool {
	name = strings.ToLower(name)
	contains := func(word string) bool { return strings.Contains(name, word) }
	return slices.ContainsFunc([]string{"auth", "key", "token", "secret", "password", "credential", "cookie"}, contains) &&
		!contains("idempotency") && !contains("cache")
}

// IsCredentialVariable reports whether an environment variable may hold a credential.
// Masking too much in a message costs little, so any word of its name counts.
func IsCredentialVariable(name string) bool {
	isCredentialWord := func(w string) bool { return slices.Contains(credentialWords, w) || w == "pat" || w == "pass" }
	name = strings.ToLower(name)
	return slices.ContainsFunc(word.FindAllString(name, -1), isCredentialWord) || isCredentialParameter(name, "") || strings.HasSuffix(name, "password")
}

var (
	// credentialWords end the name of a credential, as in private_token.
	credentialWords = strings.Fields("key token secret password passwd passphrase auth authorization credential credentials jwt bearer sig signature")
	// credentialKinds come before "key" in the name of a credential, as in app_key.
	credentialKinds = strings.Fields("api app application access account admin amz auth bearer client consumer developer goog id license master private refresh secret security session subscription")
	// plainKinds come before "key" or "token" in the name of something else, as in pageToken.
	plainKinds = strings.Fields("page paging pagination next prev previous continuation cursor scroll skip start starting resume sync delta " +
		"cache idempotency object partition range row sort public bos eos pad stop")
	// afterwords may follow a name without changing what it names, as in api_key_value.
	afterwords = []string{"value", "string", "v"}
)

// isCredentialParameter judges a URL's parameter by the last words of its name, so
// that tavilyApiKey is a credential, and keyword and token_type are not. A key of
// an unknown kind, such as issue_key, is one only if its value is long enough.
func isCredentialParameter(name, value string) bool {
	last, kind := lastWords(name)
	switch {
	case runTogether.MatchString(fold(name)): // whatever the letter case, as in APIkey
		return true
	case last == "id" && kind == "key": // as in AWSAccessKeyId
		return strings.Contains(fold(name), "access")
	case !slices.Contains(credentialWords, last), slices.Contains(plainKinds, kind):
		return false
	case last == "key":
		return slices.Contains(credentialKinds, kind) || len(value) >= minSecretLength
	}
	return true
}

var (
	// word matches each word of snake_case, kebab-case and camelCase.
	word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	// afterCapitals finds where a word follows capitals, as in APIKey.
	afterCapitals = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	// runTogether matches two words with nothing to part them, as in apikey.
	runTogether = regexp.MustCompile(`(api|^(?:` + strings.Join(credentialKinds, "|") + `))(` + strings.Join(credentialWords, "|") + `)$`)
)

// lastWords returns the last word of a name and the one before it, in lower case.
func lastWords(name string) (last, before string) {
	for _, next := range word.FindAllString(afterCapitals.ReplaceAllString(name, "$1 $2"), -1) {
		next = strings.ToLower(next)
		if !slices.Contains(afterwords, next) {
			last, before = next, last
		}
	}
	if parts := runTogether.FindStringSubmatch(last); parts != nil {
		return parts[2], parts[1]
	}
	return last, before
}

// fold gives access_token, accessToken and Access-Token the same spelling.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
