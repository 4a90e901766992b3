package providers

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
)

func clearEnvironment(t *testing.T) {
	for _, p := range all {
		for _, variable := range slices.Concat(p.baseVars, p.keyVars, p.tokenVars, []string{"HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"}) {
			t.Setenv(variable, "")
		}
	}
}

func named(text string) (upstreams []cassettes.Upstream) {
	for pair := range strings.FieldsSeq(text) {
		name, url, _ := strings.Cut(pair, "=")
		upstreams = append(upstreams, cassettes.Upstream{Name: name, URL: url})
	}
	return upstreams
}

func TestResolve(t *testing.T) {
	const others = " anthropic=https://api.anthropic.com gemini=https://generativelanguage.googleapis.com"
	for _, c := range []struct{ given, variable, recorded, want string }{
		{want: "openai=https://api.openai.com/v1" + others},
		{variable: "http://a/v1/", want: "openai=http://a/v1" + others},
		{variable: "http://b/v1", recorded: "default=http://a/v1", want: "default=http://b/v1" + others},
		{recorded: "default=http://a/v1", want: "openai=https://api.openai.com/v1" + others},
		{given: "http://a http://b https://api.anthropic.com", want: "default=http://a 2=http://b anthropic=https://api.anthropic.com"},
		{given: "http://b http://a", recorded: "default=http://a 2=http://b", want: "2=http://b default=http://a"},
		{given: "http://c http://b", recorded: "default=http://a 2=http://b", want: "default=http://c 2=http://b"},
		{given: "http://b", recorded: "openai=http://a", want: "openai=http://b"},
		{given: "gemini=http://a", recorded: "default=http://a", want: "gemini=http://a"},
	} {
		clearEnvironment(t)
		t.Setenv("OPENAI_BASE_URL", c.variable)
		if got, err := Resolve(strings.Fields(c.given), named(c.recorded)); err != nil || !slices.Equal(got, named(c.want)) {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
	for _, bad := range []string{"localhost:8080", "ftp://a", "http://u:SECRET@a", "http://a?key=SECRET", "x=http://a x=http://b"} {
		if _, err := Resolve(strings.Fields(bad), nil); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}

func TestEnvironment(t *testing.T) {
	clearEnvironment(t)
	t.Setenv("GOOGLE_API_KEY", "mine")
	got := Environment(named("default=http://a/api/v1 anthropic=http://b SEARCH_URL=http://c/s PATH=http://d"), []string{"A", "B", "C", "D"}, ViaVariables, true)
	const want = "[TOOLTAPE_URL=A TOOLTAPE_URL_ANTHROPIC=B SEARCH_URL=C/s TOOLTAPE_URL_PATH=D " +
		"OPENAI_BASE_URL=A/api/v1 OPENAI_API_BASE=A/api/v1 OPENAI_API_KEY=TOOLTAPE-REDACTED " +
		"ANTHROPIC_BASE_URL=B ANTHROPIC_API_BASE=B ANTHROPIC_API_URL=B ANTHROPIC_API_KEY=TOOLTAPE-REDACTED GOOGLE_GEMINI_BASE_URL=A/api]"
	if fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
}
