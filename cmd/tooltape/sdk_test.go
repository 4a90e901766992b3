package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/wire"
)

// An sdkSandbox holds the programs of testdata/sdk, and has a scripted provider
// behind each SDK's variable. No answer is given twice, so a program that gets
// the same one again has had it from the cassette.
type sdkSandbox struct {
	*sandbox
	keyed     *sandbox // has the API keys too
	providers []*httptest.Server
	requests  atomic.Int64
}

func newSDKSandbox(t *testing.T, folder string) *sdkSandbox {
	const key = "sk-scripted-0123456789"
	s := &sdkSandbox{sandbox: newSandbox(t)}
	s.must(os.CopyFS(s.dir, os.DirFS(filepath.Join(testenv.Root(t), "testdata", folder))))
	untagged := func(r *http.Request) {
		if tag := r.Header.Get(cassettes.CaseHeader); tag != "" {
			t.Errorf("the case %s went past the proxy, to %s", tag, r.URL)
		}
	}
	bystander := s.listen(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { untagged(r) }))
	s.env = append(s.env, "BYSTANDER="+bystander.URL)
	for variable, path := range map[string]string{"OPENAI_BASE_URL": "/v1", "ANTHROPIC_BASE_URL": "", "GOOGLE_GEMINI_BASE_URL": ""} {
		server := s.listen(fakeprovider.New(func(prompt wire.Prompt, r *http.Request) fakeprovider.Reply {
			untagged(r)
			n, last := s.requests.Add(1), prompt.Messages[len(prompt.Messages)-1]
			if !strings.Contains(fmt.Sprint(r.Header), key) {
				return fakeprovider.Reply{Status: http.StatusUnauthorized}
			}
			if city, ok := strings.CutPrefix(last.Text, "Weather in "); ok {
				return fakeprovider.Call("forecast", fmt.Sprintf(`{"city":"%s %d"}`, city, n))
			}
			return fakeprovider.Reply{Text: fmt.Sprintf("Answer %d to %s", n, last.Text)}
		}))
		s.providers, s.env = append(s.providers, server), append(s.env, variable+"="+server.URL+path)
	}
	s.keyed = s.with("OPENAI_API_KEY="+key, "ANTHROPIC_API_KEY="+key, "GEMINI_API_KEY="+key)
	return s
}

func newNodeSandbox(t *testing.T) *sdkSandbox {
	modules := testenv.NodeModules(t)
	s := newSDKSandbox(t, "sdk")
	s.must(os.Symlink(modules, s.path("node_modules")))
	return s
}

func (s *sdkSandbox) stopProviders() {
	for _, p := range s.providers {
		p.Close()
	}
}

// results reads lines that are JSON lists, in which the last item is the result
// and the rest name it.
func (s *sdkSandbox) results(text string) map[string]string {
	s.t.Helper()
	results := map[string]string{}
	for line := range strings.Lines(text) {
		var items []string
		s.must(json.Unmarshal([]byte(line), &items))
		results[strings.Join(items[:len(items)-1], " ")] = items[len(items)-1]
	}
	return results
}

// answers returns what each test has noted since the last call.
func (s *sdkSandbox) answers() map[string]string {
	s.t.Helper()
	text := s.files("answers")["answers"]
	s.must(os.Remove(s.path("answers")))
	return s.results(text)
}

func (s *sdkSandbox) same(want, got map[string]string) {
	s.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Errorf("-recorded +replayed:\n%s", diff)
	}
}

func TestPythonSDKs(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t)
	testToolLoops(newSDKSandbox(t, "sdk"), python, "agent.py")
}

func TestNodeSDKs(t *testing.T) {
	t.Parallel()
	testToolLoops(newNodeSandbox(t), "node", "agent.mjs")
}

func testToolLoops(s *sdkSandbox, interpreter, program string) {
	stdout, stderr := s.keyed.exits(0, "record", "run", "--", interpreter, program, "Oslo")
	s.mentions(stderr, "8 recorded; saved run.yaml")
	recorded := s.results(stdout)
	s.stopProviders()

	// Interpreters are slow to start, so one replay has both the hits and the misses.
	stdout, stderr = s.exits(1, "replay", "run", "--", interpreter, program, "Oslo", "Bergen")
	s.mentions(stderr, "8 replayed, 4 missed\n", "replay failed: 4 requests did not get a recorded answer")
	replayed := s.results(stdout)
	for i, api := range []struct{ name, path string }{
		{"chat", "$.messages[0].content"}, {"responses", "$.input[0].content"},
		{"messages", "$.messages[0].content"}, {"gemini", "$.contents[0].parts[0].text"},
	} {
		s.mentions(recorded[api.name+" Oslo"], fmt.Sprintf("Answer %d to ", 2*i+2), fmt.Sprintf("C in Oslo %d", 2*i+1))
		s.mentions(replayed[api.name+" Bergen"], "422", "tooltape: replay miss", api.path, "Weather in Oslo", "Weather in Bergen", "tooltape record run.yaml")
		delete(replayed, api.name+" Bergen")
	}
	s.same(recorded, replayed)
}

func TestPytestRecipe(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t)
	s := newSDKSandbox(t, "sdk/pytest")
	s.write("conftest.py", testenv.Snippet(t, "reference/recipes.md", "# conftest.py"))
	pytest := func(command string, args ...string) []string {
		return slices.Concat(strings.Fields(command), []string{"--", python, "-m", "pytest", "-q"}, args)
	}

	s.keyed.exits(0, pytest("record llm/", "-n", "2")...)
	recorded, files := s.answers(), s.files("llm/*.yaml")
	if len(recorded) != 20 || len(files) != 20 || s.requests.Load() != 40 {
		t.Fatalf("%d tests made %d requests and these files: %q", len(recorded), s.requests.Load(), slices.Sorted(maps.Keys(files)))
	}

	const again = "test_app.py::test_größe_東京"
	s.keyed.exits(0, pytest("record llm/ --fresh", "-k", "größe")...)
	recorded[again] = s.answers()[again]
	s.mentions(recorded[again], "Answer 42 to You said: Answer 41")
	after := s.files("llm/*.yaml")
	changed := maps.Clone(after)
	maps.DeleteFunc(changed, func(name, text string) bool { return files[name] == text })
	if len(after) != 20 || len(changed) != 1 {
		t.Fatalf("there are %d files, and these have changed: %q", len(after), slices.Sorted(maps.Keys(changed)))
	}
	for _, text := range changed {
		s.mentions(text, "test_gr%C3%B6%C3%9Fe_%E6%9D%B1%E4%BA%AC", "Answer 42")
	}

	// From here on it is a fresh checkout.
	s.stopProviders()
	s.must(os.RemoveAll(s.path(".tooltape")))
	ids := slices.Sorted(maps.Keys(recorded))
	slices.Reverse(ids)
	s.exits(0, pytest("replay llm/", ids...)...)
	s.same(recorded, s.answers())

	// Without tags, each of these would get the answer of the first test to ask its question.
	for _, id := range []string{"test_app.py::test_other_server", `test_app.py::test_greeting[gemini_async-../\xe9\n100% ]`} {
		s.exits(0, pytest("replay llm/", id)...)
		s.same(map[string]string{id: recorded[id]}, s.answers())
	}
}

func TestNodeRecipe(t *testing.T) {
	t.Parallel()
	s := newNodeSandbox(t)
	for _, name := range []string{"tape.mjs", "weather.test.mjs"} {
		s.write(name, testenv.Snippet(t, "reference/recipes.md", "// "+name))
	}
	s.write("all.mjs", `import "./weather.test.mjs"; import "./cases.mjs";`) // one process, not two

	s.keyed.exits(0, "record", "llm/", "--", "node", "all.mjs")
	recorded, files := s.answers(), s.files("llm/*.yaml")
	if len(recorded) != 8 || len(files) != 9 {
		t.Fatalf("%d tests noted an answer, and made these files: %q", len(recorded), slices.Sorted(maps.Keys(files)))
	}
	s.stopProviders()
	_, stderr := s.exits(0, "replay", "llm/", "--", "node", "all.mjs")
	s.mentions(stderr, "18 replayed")
	s.same(recorded, s.answers())
}
