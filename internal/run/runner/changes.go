package runner

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A setting is a flag that affects every request, and its value.
type setting struct{ flag, value string }

// requestSettings lists the settings that affect requests. An unset one has an
// empty value. Fingerprints in cassettes depend on this list and on its order.
func requestSettings(s plan.Settings) []setting {
	var temperature, maxTokens string
	if s.Temperature != nil {
		temperature = fmt.Sprint(*s.Temperature)
	}
	if s.MaxTokens != 0 {
		maxTokens = fmt.Sprint(s.MaxTokens)
	}
	// The order of the extra body's keys does not matter, and nor do its credentials.
	extraBody := gjson.GetBytes(scrub.WithoutFields(s.ExtraBody), `@pretty:{"sortKeys":true}|@ugly`).Raw
	return []setting{
		{"--api", s.API}, {"--model", s.Model}, {"--temperature", temperature},
		{"--max-tokens", maxTokens}, {"--extra-body", extraBody},
	}
}

// settingChanges describes each difference between two settings that affects requests.
func settingChanges(was, now plan.Settings) (changes []string) {
	before := requestSettings(was)
	for i, after := range requestSettings(now) {
		if before[i] != after {
			changes = append(changes, change(after.flag, before[i].value, after.value))
		}
	}
	if was.APIVersion != now.APIVersion {
		changes = append(changes, change("api-version", was.APIVersion, now.APIVersion))
	}
	if was.System != now.System {
		changes = append(changes, change("--system", sizeAndHash(was.System), sizeAndHash(now.System)))
	}
	return changes
}

// sizeAndHash stands in for a text that may be long or private. It is empty if the text is.
func sizeAndHash(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%s (SHA-256 %.4x)", plain.Count(utf8.RuneCountInString(text), "character"), sha256.Sum256([]byte(text)))
}

// change describes one difference, such as "--model was a and is now b".
func change(what, was, now string) string {
	return fmt.Sprintf("%s was %s and is now %s", what, plain.Line(cmp.Or(was, "not set")), plain.Line(cmp.Or(now, "not set")))
}

// encodePlan returns a plan as it is written to the manifest. It fills in the
// fingerprint, which is a hash of all that the requests are built from.
func encodePlan(p plan.Plan) ([]byte, error) {
	p.Settings.ExtraBody = scrub.WithoutFields(p.Settings.ExtraBody)
	var content any
	if p.Sweep != nil {
		content = p.Sweep.CatalogSHA256
	} else {
		content = withoutGrading(p.Suite.Suite)
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", requestSettings(p.Settings))
	fmt.Fprint(hash, p.Settings.System) // adds nothing if there is none, so older fingerprints hold
	if err := json.NewEncoder(hash).Encode(content); err != nil {
		return nil, err
	}
	p.Fingerprint = fmt.Sprintf("%x", hash.Sum(nil))
	return json.MarshalIndent(p, "", "  ")
}

// indentedList formats changes as indented lines, to follow a sentence that ends
// in a colon. A long list is cut short.
func indentedList(changes []string) string {
	const maxShown = 20
	if len(changes) > maxShown {
		rest := "and " + plain.Count(len(changes)-maxShown, "more change")
		changes = append(changes[:maxShown:maxShown], rest)
	}
	text := "  " + strings.ReplaceAll(strings.Join(changes, "\n"), "\n", "\n  ")
	return "\n" + plain.Wrap(text, plain.Width) + "\n"
}
