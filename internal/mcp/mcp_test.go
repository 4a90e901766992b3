package mcp

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

func checkListing(t *testing.T, got *Listing, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	want := []catalog.Tool{
		{Name: "ant", Parameters: json.RawMessage(`{"type":"object"}`)},
		{Name: "zebra", Description: "Last.", Parameters: json.RawMessage(exactSchema)},
	}
	if diff := cmp.Diff(want, got.Tools); diff != "" || got.Instructions != "Be kind." {
		t.Errorf("instructions %q, tools:\n%s", got.Instructions, diff)
	}
}

func checkError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v\nwant %q in it", err, part)
		}
	}
}

func TestStdio(t *testing.T) {
	t.Parallel()
	for _, behaviour := range []string{"normal", "modern"} {
		listing, err := List(t.Context(), server(t, behaviour), ".")
		checkListing(t, listing, err)
	}
}

func TestMisbehavingServers(t *testing.T) {
	t.Parallel()
	const stderr = "its stderr:\n  starting with"
	for behaviour, want := range map[string][]string{
		"crash":      {"ended before it had listed its tools (exit status 7)", stderr},
		"late-crash": {"(exit status 8)", stderr},
		"noisy":      {"the end of its stderr:", "noise\n  last words"},
		"hang":       {"did not answer within 50ms"},
		"unwilling":  {"did not accept the connection", "no such method", stderr},
		"toolless":   {"did not list its tools", "no such method", stderr},
		"loop":       {"the same nextCursor twice", stderr},
		"endless":    {"had not ended after 1,000 pages", stderr},
		"mistyped":   {"a JSON number at result.tools.name", stderr},
		"empty":      {"lists no tools"},
		"nameless":   {"a tool without a name"},
	} {
		t.Run(behaviour, func(t *testing.T) {
			t.Parallel()
			s := server(t, behaviour)
			if behaviour == "hang" {
				s.Timeout = 50 * time.Millisecond
			}
			_, err := List(t.Context(), s, ".")
			checkError(t, err, want...)
		})
	}
}

func TestVariablesStayHidden(t *testing.T) {
	const canary = "canary-5f0c2e"
	t.Setenv("TOOLTAPE_CANARY", canary)
	for behaviour, want := range map[string]string{
		"logs-to-stdout": `\"Listening with ${TOOLTAPE_CANARY}\"`,
		"crash":          "starting with ${TOOLTAPE_CANARY}",
		"echo":           `{"default":"key=${TOOLTAPE_CANARY}"}}],"Masked":["TOOLTAPE_CANARY"]`,
	} {
		s := server(t, behaviour)
		s.Env["KEY"] = "${TOOLTAPE_CANARY}"
		listing, err := List(t.Context(), s, ".")
		data, _ := json.Marshal(listing)
		if got := fmt.Sprint(string(data), err); strings.Contains(got, canary) || !strings.Contains(got, want) {
			t.Errorf("%s: got %s", behaviour, got)
		}
	}
	s := server(t, "normal")
	s.Env["KEY"] = "${TOOLTAPE_UNSET}"
	_, err := List(t.Context(), s, ".")
	checkError(t, err, "not set: export TOOLTAPE_UNSET")
}

func listen(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestHTTP(t *testing.T) {
	t.Setenv("TOOLTAPE_CANARY", "sesame")
	for _, form := range [][2]string{{"application/json", "%s"}, {"text/event-stream", "event: message\ndata: %s\n\n"}} {
		url := listen(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			request := gjson.ParseBytes(body)
			switch {
			case r.Header.Get("Authorization") != "Bearer sesame":
				w.WriteHeader(http.StatusUnauthorized)
			case request.Get("method").Str != "initialize" && r.Header.Get("Mcp-Protocol-Version") != "2025-06-18":
				t.Errorf("%s came without the agreed version", body)
			case !request.Get("id").Exists():
				w.WriteHeader(http.StatusAccepted)
			default:
				w.Header().Set("Content-Type", form[0])
				fmt.Fprintf(w, form[1], fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%s}`, request.Get("id").Raw, respond("normal", request)))
			}
		})
		listing, err := List(t.Context(), &suite.Server{URL: url, Headers: map[string]string{"Authorization": "Bearer ${TOOLTAPE_CANARY}"}}, ".")
		checkListing(t, listing, err)
		_, err = Read(t.Context(), url)
		checkError(t, err, "HTTP 401", "server.headers")
	}
}

func TestHTTPAgainstTheSDKsServer(t *testing.T) {
	t.Parallel()
	real := sdk.NewServer(&sdk.Implementation{Name: "real"}, &sdk.ServerOptions{PageSize: 1, Instructions: "Be kind."})
	real.AddTool(&sdk.Tool{Name: "zebra", Description: "Last.", InputSchema: json.RawMessage(exactSchema)}, nil)
	real.AddTool(&sdk.Tool{Name: "ant", InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
	for _, stateless := range []bool{false, true} {
		handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return real }, &sdk.StreamableHTTPOptions{Stateless: stateless})
		listing, err := Read(t.Context(), listen(t, handler.ServeHTTP))
		checkListing(t, listing, err)
	}
}

func TestMisbehavingHTTPServers(t *testing.T) {
	t.Parallel()
	elsewhere := listen(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect to another server was followed") })
	for want, handler := range map[string]http.HandlerFunc{
		"streamable HTTP endpoint":  http.NotFound,
		"redirects to " + elsewhere: http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP,
		`content type "text/html"`:  func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"cannot be reached":         func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"did not answer within": func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			select {
			case <-r.Context().Done():
			case <-time.After(time.Minute):
				t.Error("the client did not give up")
			}
		},
	} {
		s := &suite.Server{URL: listen(t, handler) + "/mcp?key=canary"}
		if want == "did not answer within" {
			s.Timeout = 50 * time.Millisecond
		}
		_, err := List(t.Context(), s, ".")
		if checkError(t, err, want); strings.Contains(fmt.Sprint(err), "canary") {
			t.Errorf("the query is in: %v", err)
		}
	}
}

// resolve resolves a suite of one case in a new root that holds the files, each a name and its text.
func resolve(t *testing.T, text string, files ...string) (*suite.Suite, error) {
	t.Helper()
	root := t.TempDir()
	for file := range slices.Chunk(append(files, "suite.yaml", text+"\ncases: [{id: a, prompt: b}]"), 2) {
		if err := os.WriteFile(filepath.Join(root, file[0]), []byte(file[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	f, err := suite.Load(filepath.Join(root, "suite.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	s, _, err := Resolve(t.Context(), f, "", plan.LatestRevision)
	return s, err
}

func TestResolve(t *testing.T) {
	t.Parallel()
	command := func(behaviour string) string {
		words, _ := json.Marshal(server(t, behaviour).Command)
		return "command: " + string(words)
	}
	const fromFile = "server: {file: tools.json}\n"
	files := []string{
		"tools.json", `{"instructions": "Be kind.", "tools": [{"name": "zebra", "description": "Last.", "inputSchema": ` + exactSchema + `}, {"name": "ant", "inputSchema": {"type": "object"}}]}`,
		"windows", "\uFEFFa\r\nb\r\n", "wide", "\xff\xfea\x00\r\x00\n\x00b\x00", "latin", "caf\xe9", "ref", "{{ref}}",
	}
	s, err := resolve(t, fromFile+"append: [{tools: ant, file: windows}, {tools: ant, file: wide}, {tools: ant, text: c}, {tools: ant, "+command("print")+"}]", files...)
	if err != nil {
		t.Fatal(err)
	}
	checkListing(t, &Listing{Instructions: s.Instructions, Tools: s.Tools}, nil)
	for i, want := range []string{"a\nb", "a\nb", "c", "printed"} {
		if got := s.Append[i].Text; got != want {
			t.Errorf("append %d is %q, want %q", i, got, want)
		}
	}

	for text, want := range map[string]string{
		"system: no server":                                           "give server a command, url or file",
		fromFile + "root: absent":                                     "absent is not a folder",
		fromFile + "append: [{tools: ant, file: absent}]":             "suite.yaml:2: append: open ",
		fromFile + "append: [{tools: ant, file: latin}]":              "not UTF-8",
		fromFile + "append: [{tools: ant, file: ref}]":                "the suite has no ref",
		fromFile + "append: [{tools: ant, " + command("crash") + "}]": "failed (exit status 7)\nits stderr:",
		fromFile + "host_tools: [{name: ant}]":                        `suite.yaml:2: the server also has a tool named "ant"`,
		fromFile + "checks: {c: {forbid: {arguments: {zebar: x}}}}":   `suite.yaml:2: forbid: no tool matches "zebar"; did you mean "zebra"?`,
		"server: {" + command("twice") + "}":                          `lists the tool "a" twice`,
		"server: {command: tooltape-no-such-program}":                 "is not on the PATH",
		"server: {command: ./absent}":                                 "cannot start in the folder",
	} {
		_, err := resolve(t, text, files...)
		checkError(t, err, want)
	}
}
