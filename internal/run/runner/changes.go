package runner

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A setting is a flag that shapes every request, and its value.
type setting struct{ flag, value string }

func shaping(s plan.Settings) []setting {
	var temperature, maxTokens string
	if s.Temperature != nil {
		temperature = fmt.Sprint(*s.Temperature)
	}
	if s.MaxTokens != 0 {
		maxTokens = fmt.Sprint(s.MaxTokens)
	}
	return []setting{
		{"--api", s.API}, {"--model", s.Model}, {"--temperature", temperature},
		{"--max-tokens", maxTokens}, {"--extra-body", sortedKeys(s.ExtraBody)},
	}
}

// settingChanges names each difference that changes the requests.
func settingChanges(was, now plan.Settings) (changes []string) {
	before := shaping(was)
	for i, after := range shaping(now) {
		if before[i] != after {
			changes = append(changes, change(after.flag, before[i].value, after.value))
		}
	}
	return changes
}

func change(what, was, now string) string {
	return fmt.Sprintf("%s was %s and is now %s", what, plain.Line(cmp.Or(was, "not set")), plain.Line(cmp.Or(now, "not set")))
}

// fingerprint hashes the settings and the material that requests are made of.
func fingerprint(s plan.Settings, material any) (string, error) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", shaping(s))
	if err := json.NewEncoder(hash).Encode(material); err != nil {
		return "", err
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

// list sets out changes under a sentence that ends in a colon.
func list(changes []string) string {
	const most = 20
	if len(changes) > most {
		changes = append(changes[:most:most], "and "+plain.Count(len(changes)-most, "more change"))
	}
	text := "  " + strings.ReplaceAll(strings.Join(changes, "\n"), "\n", "\n  ")
	return "\n" + plain.Wrap(text, plain.Width) + "\n"
}
