package providers

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestModelHosts(t *testing.T) {
	hosts := ModelHosts(named("default=http://gpu.test:8000/v1 2=https://Gateway.test"), []string{"*.corp.test", "one.test:8443"})
	for address, want := range map[string]bool{
		"https://api.groq.com": true, "https://eu.api.openai.com": true, "https://mine.openai.azure.com": true,
		"https://europe-west4-aiplatform.googleapis.com": true, "https://bedrock-runtime.us-east-1.amazonaws.com": true,
		"http://gpu.test:8000": true, "https://gateway.test:443": true, "https://a.b.corp.test:9": true, "https://one.test:8443": true,

		"https://api.groq.com.other.test": false, "https://storage.googleapis.com": false, "https://s3.us-east-1.amazonaws.com": false,
		"http://gpu.test:9000": false, "https://corp.test": false, "https://one.test": false,
	} {
		if u, _ := url.Parse(address); hosts.Match(u) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
}

func TestOllamaURL(t *testing.T) {
	for text, want := range map[string]string{
		"gpu": "http://gpu:11434/", ":8000": "http://127.0.0.1:8000/", "[::1]": "http://[::1]:11434/",
		"gpu:1/ollama": "http://gpu:1/ollama", "https://gpu.test": "https://gpu.test",
	} {
		if got := ollamaURL(text); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

// A cassette may come from a stranger's pull request.
func TestAnUpstreamCannotChooseWhatRuns(t *testing.T) {
	clearEnvironment(t)
	for _, upstream := range named("PATH=http://a LD_PRELOAD=http://a BASH_ENV=http://a PYTHONPATH=http://a HTTPS_PROXY=http://a NODE_OPTIONS=http://a HOOK=http://a/$(id)") {
		env := Environment(append(named("default=http://b"), upstream), []string{"A", "B"}, ViaBoth, true)
		if slices.ContainsFunc(env, func(pair string) bool { return strings.HasPrefix(pair, upstream.Name+"=") }) {
			t.Errorf("%s is set", upstream.Name)
		}
	}
}

// FuzzParseHost checks that a pattern matches the hosts that it spells, and that
// one without a star matches no longer name.
func FuzzParseHost(f *testing.F) {
	for _, text := range []string{"llm.test", " *.LLM.test. ", "llm.test:8443", "a*b*:1", "https://llm.test/", "[a-z].test"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		pattern, err := ParseHost(text)
		if err != nil {
			return
		}
		if again, err := ParseHost(pattern); again != pattern || err != nil {
			t.Errorf("%q is read back as %q, %v", pattern, again, err)
		}
		hosts := Hosts{pattern}
		host := strings.ToUpper(strings.ReplaceAll(pattern, "*", "a.b"))
		if !hosts.Match(&url.URL{Host: host}) {
			t.Errorf("%q does not match %s", pattern, host)
		}
		if !strings.Contains(pattern, "*") && hosts.Match(&url.URL{Host: "a." + host}) {
			t.Errorf("%q matches a.%s", pattern, host)
		}
	})
}
