package providers

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
)

// OllamaName is the name of Ollama's upstream.
const OllamaName = "ollama"

// ollama listens on loopback, where clients use no proxy. So it can be reached
// only by its variables.
var ollama = &Provider{
	Name:      OllamaName,
	Title:     "Ollama",
	baseURL:   "http://127.0.0.1:11434",
	addedPath: regexp.MustCompile(`/(v1|api)$`),
	baseVars:  []string{"OLLAMA_HOST", "OLLAMA_API_BASE"},
}

var ollamaAtHome = cassettes.Upstream{Name: ollama.Name, URL: ollama.baseURL}

// WithOllama adds Ollama to the upstreams, unless it is among them. It never
// shares another upstream, which would send a local model's prompts off the machine.
func WithOllama(upstreams []cassettes.Upstream) ([]cassettes.Upstream, error) {
	if slices.ContainsFunc(upstreams, ollama.servedBy) {
		return upstreams, nil
	}
	i := slices.IndexFunc(ollama.baseVars, isSet)
	if i < 0 {
		return append(upstreams, ollamaAtHome), nil
	}
	base, err := parseBaseURL(ollamaURL(os.Getenv(ollama.baseVars[i])))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ollama.baseVars[i], err)
	}
	return append(upstreams, cassettes.Upstream{Name: ollama.Name, URL: base.String()}), nil
}

// ollamaURL completes an address as Ollama's clients do, such as "gpu-box" or ":8000".
func ollamaURL(text string) string {
	text = strings.Trim(text, ` "'`)
	if strings.Contains(text, "://") {
		return text
	}
	address, path, _ := strings.Cut(text, "/")
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = strings.Trim(address, "[]"), "11434"
	}
	return "http://" + net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port) + "/" + path
}
