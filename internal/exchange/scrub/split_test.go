package scrub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

const streamedKey = "sk-ss0123/4567+89abcdefs"

func streamedKeyScrubber() *Scrubber {
	return New(&url.URL{}, http.Header{"X-Api-Key": {streamedKey}}, nil)
}

func TestAnswerFindsAKeyHoweverItIsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SampledFrom([]string{streamedKey, streamedKey[:9] + " ", "s ", `"`, `\`, "\n", "keys "})
		text := strings.Join(rapid.SliceOf(words).Draw(t, "text"), "")
		var stream string
		for rest := text; rest != ""; {
			n := rapid.IntRange(0, len(rest)).Draw(t, "delta")
			delta, _ := json.Marshal(rest[:n])
			stream += fmt.Sprintf("data: {\"type\":\"deltas\",\"text\": %s,\"details\":{\"copy\":%[1]s}}\n\n", delta)
			rest = rest[n:]
		}

		clean := string(streamedKeyScrubber().Answer([]byte(stream)))
		for _, path := range []string{"text", "details.copy"} {
			var got string
			for line := range strings.Lines(clean) {
				got += gjson.Get(strings.TrimPrefix(line, "data: "), path).Str
			}
			if want := strings.ReplaceAll(text, streamedKey, Placeholder); got != want {
				t.Fatalf("%s is %q, want %q, in:\n%s", path, got, want, clean)
			}
		}
		if !strings.Contains(text, streamedKey) && clean != stream {
			t.Fatalf("a stream without the key has changed:\n%s", clean)
		}
	})
}

func FuzzAnswer(f *testing.F) {
	f.Add(`{"t":"` + streamedKey[:5] + `"}{"t":"` + streamedKey[5:] + `"}`)
	f.Add(`\"s"s":"s"`)
	f.Fuzz(func(t *testing.T, body string) {
		clean := string(streamedKeyScrubber().Answer([]byte(body)))
		if clean != body && !strings.Contains(clean, Placeholder) {
			t.Fatalf("%q became %q", body, clean)
		}
	})
}
