package cassettes

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"filippo.io/age"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	openai "github.com/sashabaranov/go-openai"
	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"gopkg.in/dnaeon/go-vcr.v4/pkg/cassette"
	"gopkg.in/dnaeon/go-vcr.v4/pkg/recorder"
	"pgregory.net/rapid"

	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/parallel"
)

var sampleManifest = Manifest{
	Upstreams: []Upstream{{"openai", "http://127.0.0.1:1/v1"}},
	Ignore:    []string{"$.user"}, Mask: []string{`\d+: x`}, Plan: []byte("{\n  \"big\": 12345678901234567890\n}"),
}

func sampleExchange(id, request, response string) *Exchange {
	return &Exchange{
		Request: Request{"POST", "http://127.0.0.1:1/v1/chat/completions", http.Header{"Content-Type": {"application/json"}}, []byte(request)},
		Response: Response{
			Status: 200, Header: http.Header{"Content-Type": {"text/event-stream"}}, Body: []byte(response),
			FirstByte: time.Millisecond, Duration: 1500 * time.Microsecond,
		},
		Upstream: "openai", Case: id, Rep: "1", Run: 2,
	}
}

func sampleExchanges() []*Exchange {
	return []*Exchange{sampleExchange("a", `{"q":"é"}`, "data: 1\n\ndata: 2\n\n"), sampleExchange("b", "x\n", "data: 1\r\n\r\n")}
}

type fataler interface{ Fatal(...any) }

func encoded(t fataler, exchanges []*Exchange) []byte {
	var text bytes.Buffer
	if err := encode(&text, sampleManifest, parallel.Values(exchanges)); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func decoded(text []byte) (Manifest, []*Exchange, error) {
	r, err := (&file{path: "f", piped: append([]byte{}, text...)}).recording()
	if err != nil {
		return Manifest{}, nil, err
	}
	exchanges, err := parallel.Collect(r.Exchanges)
	return r.Manifest, exchanges, err
}

func expectDecoded(t fataler, text []byte, want []*Exchange) {
	m, got, err := decoded(text)
	if err != nil {
		t.Fatal(err, "\n", string(text))
	}
	if diff := cmp.Diff([]any{sampleManifest, want}, []any{m, got}, cmpopts.EquateEmpty()); diff != "" {
		t.Fatal(diff, string(text))
	}
}

func TestAnyBodySurvivesUsAndGoVCR(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n", "\r", " ", "\t", "a", "é", "#", "- ", ": ", "\"", "\\", "\x00", "\xff", "\x1b", "\x7f", "\u0085", "\u2028", "\ufeff", "\uffff", "😀",
		"    body: |\n", "  response:\n", "TEXT", "---\n", "<<<<<<< ", "version: 2\n",
	})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 8), func(parts []string) string { return strings.Join(parts, "") })
	testenv.Check(t, func(t *rapid.T) {
		want := []*Exchange{sampleExchange(text.Draw(t, "case"), text.Draw(t, "request"), text.Draw(t, "response")), sampleExchange("", "", "last\n\n")}
		file := encoded(t, want)
		expectDecoded(t, file, want)
		expectDecoded(t, bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n")), want)

		var stock cassette.Cassette
		if err := yaml.Unmarshal(file, &stock); err != nil {
			t.Fatal(err)
		}
		if i := stock.Interactions[0]; i.Request.Body != string(want[0].Request.Body) || i.Response.Body != string(want[0].Response.Body) {
			t.Fatalf("go-vcr reads %q and %q", i.Request.Body, i.Response.Body)
		}
	})
}

func TestFileAsEditorsAndFormattersLeaveIt(t *testing.T) {
	clean := encoded(t, sampleExchanges())
	var tree any
	if err := yaml.Unmarshal(clean, &tree); err != nil {
		t.Fatal(err)
	}
	sorted, _ := yaml.Marshal(tree)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
	for name, text := range map[string][]byte{
		"BOM":              append([]byte("\ufeff"), clean...),
		"UTF-16":           utf16,
		"document marker":  append([]byte("---\n"), clean...),
		"no final newline": bytes.TrimSpace(clean),
		"blank lines":      append(bytes.ReplaceAll(clean, []byte("\n- id"), []byte("\n\n# note\n- id")), "\n\n"...),
		"keys sorted":      sorted,
	} {
		t.Run(name, func(t *testing.T) { expectDecoded(t, text, sampleExchanges()) })
	}
}

func TestDamageIsNamed(t *testing.T) {
	clean := string(encoded(t, sampleExchanges()))
	for text, want := range map[string]string{
		strings.Replace(clean, "format: 1", "format: 2", 1):                              "newer",
		strings.Replace(clean, "version: 2", "version: 3", 1):                            "newer",
		strings.Replace(clean, "    url:", "<<<<<<< HEAD\n    url:", 2):                  "merge-conflict markers",
		strings.Replace(clean, "code: 200", "code: [", 1):                                "line ",
		"version https://git-lfs.github.com/spec/v1\noid sha256:ab\n":                    "Git LFS pointer",
		strings.Replace(clean, "    url:", "\turl:", 1):                                  "indent with spaces",
		strings.Replace(clean, "    body: |-\n      ", "    body: |-\n      caf\xe9", 1): "save the file as UTF-8",
		clean + clean: "line ",
		"":            "empty",
	} {
		if _, _, err := decoded([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
	for end := len(banner); end < len(clean)-1; end++ {
		if _, _, err := decoded([]byte(clean[:end])); !errors.Is(err, errTruncated) {
			t.Errorf("cut after %q: got %v, want it called truncated", clean[end-20:end], err)
		}
	}
}

func TestAnotherRecordersHugeFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.har")
	// Were it read, the conflict marker would be met first.
	if err := errors.Join(os.WriteFile(path, []byte("{\n<<<<<<< HEAD\n"), 0o644), os.Truncate(path, maxText+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(path); !errors.Is(err, errTooLong) {
		t.Errorf("got %v, want the limit", err)
	}
}

func TestEveryFormRoundTrips(t *testing.T) {
	identity, _ := age.GenerateX25519Identity()
	t.Setenv("TOOLTAPE_KEY", identity.String())
	for name, sealed := range map[string]bool{"plain": false, "gpt-4.1": false, "small.yaml.zst": false, "folder/": false, "sealed": true} {
		path, m := t.TempDir()+"/"+name, sampleManifest
		if _, err := Open(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v before it was written", name, err)
		}
		m.Sealed = sealed
		if err := Write(path, &Recording{Manifest: m, Exchanges: parallel.Values(sampleExchanges())}); err != nil {
			t.Fatal(err)
		}
		r, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		got, err := parallel.Collect(r.Exchanges)
		if diff := cmp.Diff([]any{m, sampleExchanges()}, []any{r.Manifest, got}); diff != "" || err != nil {
			t.Errorf("%s: %v %s", name, err, diff)
		}
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.yaml")
	if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	err := Write(path, &Recording{Exchanges: func(yield func(*Exchange, error) bool) {
		_ = yield(sampleExchanges()[0], nil) && yield(nil, io.ErrShortWrite)
	}})
	text, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, io.ErrShortWrite) || string(text) != "old" || len(left) != 1 {
		t.Errorf("got %v, and left %q in %v", err, text, left)
	}
}

func TestStockGoVCRReplaysToGoOpenAI(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a")
	e := sampleExchange("", `{"stream": true, "messages": [{"content": "hi", "role": "user"}], "model": "m"}`,
		"data: {\"choices\":[{\"delta\":{\"content\":\"hello\"}}]}\n\ndata: [DONE]\n\n")
	if err := Write(name, &Recording{Manifest: sampleManifest, Exchanges: parallel.Values([]*Exchange{sampleExchanges()[0], e})}); err != nil {
		t.Fatal(err)
	}
	matcher, err := Matcher(sampleManifest)
	if err != nil {
		t.Fatal(err)
	}
	vcr, err := recorder.New(name, recorder.WithMode(recorder.ModeReplayOnly), recorder.WithMatcher(matcher))
	if err != nil {
		t.Fatal(err)
	}
	config := openai.DefaultConfig("any key at all will do here")
	config.BaseURL, config.HTTPClient = sampleManifest.Upstreams[0].URL, vcr.GetDefaultClient()
	stream, err := openai.NewClientWithConfig(config).CreateChatCompletionStream(t.Context(), openai.ChatCompletionRequest{
		Model: "m", User: "ignored", Messages: []openai.ChatCompletionMessage{{Role: "user", Content: "hi"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	if chunk, err := stream.Recv(); err != nil || chunk.Choices[0].Delta.Content != "hello" {
		t.Errorf("got %+v, %v", chunk, err)
	}
}

// FuzzCassette checks that whatever our reader accepts, it reads as the YAML library does.
func FuzzCassette(f *testing.F) {
	f.Add(encoded(f, sampleExchanges()))
	f.Fuzz(func(t *testing.T, text []byte) {
		_, got, err := decoded(text)
		var d document
		if err != nil || yaml.Unmarshal(text, &d) != nil || d.Tooltape == nil || len(d.Interactions) != len(got) {
			return
		}
		for n, i := range d.Interactions {
			if i.Request.Body != string(got[n].Request.Body) || i.Response.Body != string(got[n].Response.Body) {
				t.Errorf("read %q and %q, want %q and %q", got[n].Request.Body, got[n].Response.Body, i.Request.Body, i.Response.Body)
			}
		}
	})
}
