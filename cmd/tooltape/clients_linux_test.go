package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/dev/fakenet"
	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// A realClient is a program in testdata/clients, and what it needs.
type realClient struct {
	name    string
	command string   // the interpreter, and its arguments
	keys    []string // the variables that it has only while recording
	flags   []string // for record
	// repeats is true if the number of its requests varies, so that replay needs --repeat.
	repeats bool
	// extra is true if .ci/install leaves it out. It then needs TOOLTAPE_TEST_CLIENTS.
	extra    bool
	ungraded bool // tooltape does not read its dialect
}

func keyIn(variable string) []string { return []string{variable + "=" + canaryKey} }

// Some clients make up a random id for a call, if the model gives none or even if it does.
var (
	ignoreGeminiIDs = []string{"--ignore", "$.contents[*].parts[*].functionCall.id", "--ignore", "$.contents[*].parts[*].functionResponse.id"}
	maskUUIDs       = []string{"--mask", "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"}
)

var realClients = []realClient{
	{name: "groq on httpx", command: "python clients.py groq", keys: keyIn("GROQ_API_KEY")},
	{name: "boto3 on urllib3", command: "python clients.py bedrock", keys: []string{
		"AWS_ACCESS_KEY_ID=AKIACANARY0123456789", "AWS_SECRET_ACCESS_KEY=" + canaryKey, "AWS_SESSION_TOKEN=" + canaryKey, "AWS_DEFAULT_REGION=eu-north-1",
	}},
	{name: "vertex on aiohttp and requests", command: "python clients.py vertex", keys: []string{
		"GOOGLE_APPLICATION_CREDENTIALS=../google.json", "GOOGLE_CLOUD_PROJECT=weather-1",
	}},
	{name: "openai on fetch", command: "node fetch.mjs", keys: keyIn("DEEPSEEK_API_KEY")},
	{name: "go-openai", command: "go-agent", keys: keyIn("XAI_API_KEY")},

	{extra: true, name: "langchain openai", command: "python clients.py langchain openai:scripted", keys: keyIn("OPENAI_API_KEY")},
	{extra: true, name: "langchain anthropic", command: "python clients.py langchain anthropic:scripted", keys: keyIn("ANTHROPIC_API_KEY")},
	{extra: true, name: "pydantic-ai openai", command: "python clients.py pydantic_ai openai:scripted", keys: keyIn("OPENAI_API_KEY")},
	{extra: true, name: "pydantic-ai google", command: "python clients.py pydantic_ai google:with-ids", keys: keyIn("GOOGLE_API_KEY")},
	{extra: true, name: "pydantic-ai google, own ids", command: "python clients.py pydantic_ai google:scripted", keys: keyIn("GOOGLE_API_KEY"), flags: ignoreGeminiIDs},
	{extra: true, name: "openai agents", command: "python clients.py agents", keys: keyIn("OPENAI_API_KEY")},
	{extra: true, name: "litellm gemini", command: "python clients.py litellm gemini/gemini-2.5-flash", keys: keyIn("GEMINI_API_KEY")},
	{extra: true, name: "litellm groq", command: "python clients.py litellm groq/llama-3.3-70b-versatile", keys: keyIn("GROQ_API_KEY")},
	{extra: true, name: "litellm openrouter", command: "python clients.py litellm openrouter/openai/gpt-4o", keys: keyIn("OPENROUTER_API_KEY")},
	{extra: true, name: "litellm ollama_chat", command: "python clients.py litellm ollama_chat/scripted", flags: maskUUIDs, repeats: true},
	{extra: true, name: "litellm ollama", command: "python clients.py litellm ollama/scripted", repeats: true, ungraded: true},
	{extra: true, name: "mistralai", command: "python clients.py mistral", keys: keyIn("MISTRAL_API_KEY")},
	{extra: true, name: "ollama", command: "python clients.py ollama"},
	{extra: true, name: "cohere", command: "python clients.py cohere", keys: keyIn("CO_API_KEY"), ungraded: true},
	{extra: true, name: "vercel google", command: "node vercel.mjs with-ids", keys: keyIn("GOOGLE_GENERATIVE_AI_API_KEY")},
	{extra: true, name: "vercel google, own ids", command: "node vercel.mjs scripted", keys: keyIn("GOOGLE_GENERATIVE_AI_API_KEY"), flags: ignoreGeminiIDs},
}

// quiet turns off the clients' telemetry, downloads and metadata look-ups.
var quiet = []string{
	"AWS_EC2_METADATA_DISABLED=true", "NO_GCE_CHECK=true", "METADATA_SERVER_DETECTION=none", "OTEL_SDK_DISABLED=true", "HF_HUB_OFFLINE=1",
	"OPENAI_AGENTS_DISABLE_TRACING=1", "LANGSMITH_TRACING=false", "LITELLM_LOCAL_MODEL_COST_MAP=True", "PYTHONDONTWRITEBYTECODE=1",
}

// The clients' hosts are fixed, so the test runs where there is only loopback.
func TestRealClients(t *testing.T) {
	t.Parallel()
	if !testenv.Isolated(t) {
		return
	}
	for _, c := range realClients {
		t.Run(c.name, func(t *testing.T) { c.test(t) })
	}
}

func TestPytestRecipeTagsEveryHTTPStack(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t)
	if !testenv.Isolated(t) {
		return
	}
	s := newClientSandbox(t).with(fakenet.New(t, weatherProvider{}).Environment()...)
	s.write("conftest.py", testenv.Snippet(t, "reference/recipes.md", "# conftest.py"))
	keys := slices.Concat(realClients[0].keys, realClients[1].keys, realClients[2].keys)
	_, stderr := s.with(keys...).exits(0, "record", "llm/", "--", python, "-m", "pytest", "-q")
	s.mentions(stderr, "6 recorded")
	for _, stack := range []string{"httpx", "urllib3", "aiohttp"} {
		if len(s.files("llm/*test_"+stack+"*.yaml")) != 1 || len(s.files("llm/*.yaml")) != 3 {
			t.Errorf("the requests through %s have no file of their own", stack)
		}
	}
}

func newClientSandbox(t *testing.T) *sandbox {
	s := newSandbox(t).with(quiet...)
	s.must(os.CopyFS(s.dir, os.DirFS(filepath.Join(testenv.Root(t), "testdata/clients"))))
	s.write("../google.json", fmt.Sprintf(`{"type":"authorized_user","client_id":"a","client_secret":"b","refresh_token":%q}`, canaryKey))
	return s
}

func (c realClient) test(t *testing.T) {
	s := newClientSandbox(t)
	command := c.install(s)

	provider := weatherProvider{}
	network := fakenet.New(t, provider)
	ollama, err := net.Listen("tcp", "127.0.0.1:11434")
	s.must(err)
	ollamaServer := &http.Server{Handler: provider}
	defer ollamaServer.Close()
	go func() { _ = ollamaServer.Serve(ollama) }()
	s = s.with(network.Environment()...)

	recorded, _ := s.with(c.keys...).exits(0, slices.Concat([]string{"record", "run"}, c.flags, command)...)
	s.mentions(recorded, "It is 18 C in Oslo")
	s.noCanary("the cassette", s.files("run.yaml")["run.yaml"])

	ollamaServer.Close()
	network.Asked()
	s.must(os.RemoveAll(s.path(".tooltape")))
	replayed, stderr := s.exits(0, slices.Concat([]string{"replay", "run", fmt.Sprint("--repeat=", c.repeats)}, command)...)
	if asked := network.Asked(); replayed != recorded || len(asked) > 0 {
		t.Errorf("replay asked for %q and printed %q, not %q\n%s", asked, replayed, recorded, stderr)
	}
	if !c.ungraded {
		report, _ := s.exits(0, "report", "run", "--suite", "suite.yaml", "--format", "json")
		if rows := gjson.Get(report, "rows.#.outcome").String(); rows != `["pass"]` {
			t.Errorf("the outcomes are %s", rows)
		}
	}
}

// install returns the command line that runs the client, from its "--" on.
func (c realClient) install(s *sandbox) []string {
	extras := os.Getenv("TOOLTAPE_TEST_CLIENTS")
	if c.extra && extras == "" {
		s.t.Skip("TOOLTAPE_TEST_CLIENTS is not set; see testdata/clients/README.md")
	}
	words := strings.Fields(c.command)
	switch {
	case words[0] == "python" && extras != "":
		words[0] = filepath.Join(extras, "venv/bin/python")
	case words[0] == "python":
		words[0] = testenv.Python(s.t)
	case words[0] == "node" && c.extra:
		words[0] = testenv.CurrentNode(s.t)
		s.must(os.Symlink(filepath.Join(extras, "npm/node_modules"), s.path("node_modules")))
	case words[0] == "node":
		words[0] = testenv.CurrentNode(s.t)
		s.must(os.Symlink(testenv.NodeModules(s.t), s.path("node_modules")))
	}
	return append([]string{"--"}, words...)
}

func init() { programs["go-agent"] = goAgent }

// goAgent is the tool loop of testdata/clients in Go.
func goAgent() {
	config := openai.DefaultConfig(os.Getenv("XAI_API_KEY"))
	config.BaseURL = "https://api.x.ai/v1"
	request := openai.ChatCompletionRequest{
		Model:    "scripted",
		Messages: []openai.ChatCompletionMessage{{Role: "user", Content: "Weather in Oslo"}},
		Tools:    []openai.Tool{{Type: "function", Function: &openai.FunctionDefinition{Name: "forecast"}}},
	}
	for range 2 {
		stream, err := openai.NewClientWithConfig(config).CreateChatCompletionStream(context.Background(), request)
		must(err)
		call := openai.ToolCall{Type: "function"}
		for chunk, err := stream.Recv(); !errors.Is(err, io.EOF); chunk, err = stream.Recv() {
			must(err)
			for _, choice := range chunk.Choices {
				fmt.Print(choice.Delta.Content)
				for _, part := range choice.Delta.ToolCalls {
					call.ID = cmp.Or(call.ID, part.ID)
					call.Function.Name += part.Function.Name
					call.Function.Arguments += part.Function.Arguments
				}
			}
		}
		stream.Close()
		request.Messages = append(request.Messages,
			openai.ChatCompletionMessage{Role: "assistant", ToolCalls: []openai.ToolCall{call}},
			openai.ChatCompletionMessage{Role: "tool", ToolCallID: call.ID, Content: "18 C in " + gjson.Get(call.Function.Arguments, "city").Str})
	}
}
