package request

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/wire"
)

// frozenCatalog must never change: the hashes below are of its requests.
func frozenCatalog() *catalog.Catalog {
	c := &catalog.Catalog{Version: "frozen"}
	for d := range 5 {
		domain := catalog.Domain{ID: fmt.Sprint("d", d)}
		for f := range 4 {
			family := catalog.Family{ID: fmt.Sprintf("d%df%d", d, f), DescriptionTerse: fmt.Sprintf("Job %d.%d.", d, f)}
			for v := range 4 {
				name := fmt.Sprintf("%s_v%d", family.ID, v)
				family.Variants = append(family.Variants, catalog.Variant{
					Name: name, Qualifier: fmt.Sprint("v", v), Description: "Does <" + name + "> & \"more\" in Zürich.",
					Parameters: []byte(`{"z": {"type": "string", "description": "Last"}, "a": {"type": "array"}, "n": {"type": "number", "maximum": 1.50}}`),
					Required:   []string{"z"}, Query: "Run " + name, QueryImplied: "Hint at " + name,
				})
			}
			domain.Families = append(domain.Families, family)
		}
		c.Domains = append(c.Domains, domain)
	}
	return c
}

// If this fails, every recorded sweep has stopped replaying. Mend the code, not the hashes.
func TestBodiesArePinned(t *testing.T) {
	g := sweep.New(frozenCatalog())
	items, err := g.Items(sweep.Levels{
		Counts: []int{1, 4, 8, 16}, Similarities: sweep.Similarities, Cues: sweep.Cues, Densities: sweep.Densities,
		Descriptions: sweep.Descriptions, Limit: 2, Trials: 2, Seed: 7,
	})
	if err != nil {
		t.Fatal(err)
	}
	settings := []plan.Settings{
		{Model: "m"},
		{Model: "m", Temperature: new(0.0), MaxTokens: 64, ExtraBody: []byte(`{"tool_choice": "required"}`)},
		{Model: "gpt-5", MaxTokens: 64},
	}
	for name, want := range map[string]string{
		"chat":      "d18ee2ec5e83652ae51802569ea5c812",
		"responses": "76ebb37b21b86a0850810b1a67cd3170",
		"anthropic": "35303cfeb2834efc3f41a6a7d0908749",
	} {
		hash := sha256.New()
		for i, it := range items {
			c := &Conversation{Prompt: g.Layout(it).Query}
			for _, tool := range g.Tools(it) {
				c.Tools = append(c.Tools, wire.Tool{Definition: tool})
			}
			fmt.Fprintln(hash, it.Case(), it.Rep(), body(t, name, settings[i%len(settings)], c))
		}
		if got := fmt.Sprintf("%.16x", hash.Sum(nil)); got != want {
			t.Errorf("the %s bodies hash to %s, want %s", name, got, want)
		}
	}
}

func body(t *testing.T, api string, s plan.Settings, c *Conversation) string {
	t.Helper()
	s.API = api
	body, err := APIs[api].Body(s, c)
	if err != nil || !json.Valid(body) {
		t.Fatalf("%v: %s", err, body)
	}
	return string(body)
}

func TestSettings(t *testing.T) {
	extra := func(text string) plan.Settings {
		return plan.Settings{Temperature: new(0.7), ExtraBody: []byte(text)}
	}
	for _, c := range []struct {
		api        string
		settings   plan.Settings
		path, want string
	}{
		{"chat", plan.Settings{}, "{temperature,max_tokens,stream,stream_options}", `{"stream":true,"stream_options":{"include_usage":true}}`},
		{"chat", plan.Settings{Temperature: new(0.0)}, "temperature", "0"},
		{"responses", plan.Settings{Temperature: new(0.0)}, "temperature", "0"},
		{"anthropic", plan.Settings{Temperature: new(0.1)}, "temperature", "0.1"},
		{"chat", plan.Settings{Model: "gpt-oss-20b", MaxTokens: 9}, "{max_tokens,max_completion_tokens}", `{"max_tokens":9}`},
		{"chat", plan.Settings{Model: "gpt-4.1", MaxTokens: 9}, "{max_tokens,max_completion_tokens}", `{"max_tokens":9}`},
		{"chat", plan.Settings{Model: "o3-mini", MaxTokens: 9}, "{max_tokens,max_completion_tokens}", `{"max_completion_tokens":9}`},
		{"chat", plan.Settings{Model: "gpt-5.2", MaxTokens: 9}, "{max_tokens,max_completion_tokens}", `{"max_completion_tokens":9}`},
		{"responses", plan.Settings{MaxTokens: 9}, "[max_output_tokens,store,tools.0.strict]", "[9,false,false]"},
		{"anthropic", plan.Settings{}, "[max_tokens,tools.0.cache_control.type]", `[4096,"ephemeral"]`},
		{"chat", extra(`{"temperature": 1}`), "temperature", "1"},
		{"chat", extra(`{"temperature": null, "stream_options": null, "absent": null}`), "{temperature,stream_options,absent}", "{}"},
		{"chat", extra(`{"stream_options": {"a": [1, null], "b": null}}`), "stream_options", `{"include_usage":true,"a":[1,null]}`},
		{"chat", extra(`{"logit_bias": {"50256": -100, "a.b*": 12345678901234567890}}`), "logit_bias", `{"50256":-100,"a.b*":12345678901234567890}`},
		{"chat", extra(`{"stream": false}`), "{stream,stream_options}", `{"stream":false}`},
	} {
		got := body(t, c.api, c.settings, &Conversation{Prompt: "Hi", Tools: []wire.Tool{{Definition: catalog.Tool{Name: "f"}}}})
		if part := gjson.Get(got, c.path).Raw; part != c.want {
			t.Errorf("%s is %s, want %s, in %s", c.path, part, c.want, got)
		}
	}
}

func TestSchemasOfTheFirstRevision(t *testing.T) {
	const untouched = `{"$schema":"x","type":"object","properties":{"z":{"anyOf":[{"const":1.0}],"default":{"type":"array"}},"not":{}}}`
	for _, c := range []struct{ schema, openAI, anthropic string }{
		{untouched, untouched, untouched},
		{``, `{"type":"object","properties":{}}`, `{"type":"object","properties":{}}`},
		{`{"not":{}}`, `{"type":"object"}`, `{"not":{},"type":"object"}`},
		{
			`{"type":"object","oneOf":[{"properties":{"a":{"const":1}}},{"properties":{"a":{},"0":{}}}]}`,
			`{"type":"object","properties":{"a":{"const":1},"0":{}}}`,
			`{"type":"object","properties":{"a":{"const":1},"0":{}}}`,
		},
		{
			`{"type":"object","properties":{"a.b":{"anyOf":[{},{"type":["array","null"]}]},"c":{"type":"array","items":{"type":"array"}}}}`,
			`{"type":"object","properties":{"a.b":{"anyOf":[{},{"type":["array","null"],"items":{}}]},"c":{"type":"array","items":{"type":"array","items":{}}}}}`,
			`{"type":"object","properties":{"a.b":{"anyOf":[{},{"type":["array","null"]}]},"c":{"type":"array","items":{"type":"array"}}}}`,
		},
	} {
		if got := string(plan.Settings{API: "chat"}.SentSchema([]byte(c.schema))); got != c.openAI {
			t.Errorf("for OpenAI, %s became %s", c.schema, got)
		}
		if got := string(plan.Settings{API: "anthropic"}.SentSchema([]byte(c.schema))); got != c.anthropic {
			t.Errorf("for Anthropic, %s became %s", c.schema, got)
		}
	}
}

func TestPost(t *testing.T) {
	for _, c := range []struct{ api, base, key, want string }{
		{"chat", "http://h/openai/v1?api-version=1", "k", "http://h/openai/v1/chat/completions?api-version=1 Bearer k"},
		{"responses", "http://h/v1", "", "http://h/v1/responses"},
		{"anthropic", "http://h", "k", "http://h/v1/messages k 2023-06-01"},
		{"anthropic", "http://h/v1", "", "http://h/v1/messages 2023-06-01"},
	} {
		base, _ := url.Parse(c.base)
		req, err := APIs[c.api].Post(t.Context(), base, c.key, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprintln(req.URL, req.Header.Get("Authorization"), req.Header.Get("X-Api-Key"), req.Header.Get("Anthropic-Version"))
		if got = strings.Join(strings.Fields(got), " "); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
