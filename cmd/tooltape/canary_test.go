package main

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/exchange/contentenc"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/wire"
)

// Any piece of a key that is worth having holds the canary.
const (
	canary    = "CANARY"
	canaryKey = "sk-CANARY/0+CANARY_1-CANARY=CANARY"
)

var canaryLogin = base64.StdEncoding.EncodeToString([]byte("user:" + canaryKey))

// Each request has the key in one place alone, so that each place must be known.
var canaryPlaces = []struct{ header, value, query string }{
	{header: "Authorization", value: "Bearer " + canaryKey},
	{header: "Authorization", value: "Basic " + canaryLogin},
	{header: "Proxy-Authorization", value: "Bearer " + canaryKey},
	{header: "X-Api-Key", value: canaryKey},
	{header: "Api-Key", value: canaryKey},
	{header: "X-Goog-Api-Key", value: canaryKey},
	{header: "X-Amz-Security-Token", value: canaryKey},
	{header: "Ocp-Apim-Subscription-Key", value: canaryKey},
	{header: "Helicone-Auth", value: "Bearer " + canaryKey},
	{header: "Cookie", value: "theme=dark; session=" + canaryKey},
	{query: "key"}, {query: "api_key"}, {query: "api-key"}, {query: "access_token"},
}

// canaryEchoes are the ways in which echoKey gives the key back. A stream's
// deltas split it in two.
var canaryEchoes = []string{"plain", "gzip", "br", "stream", "call", "401"}

func echoKey(w http.ResponseWriter, r *http.Request) {
	how := r.URL.Query().Get("echo")
	reply := fakeprovider.Reply{Text: "Key " + canaryKey}
	switch how {
	case "call":
		reply = fakeprovider.Call("log_in", fmt.Sprintf(`{"key":%q}`, canaryKey))
	case "401":
		reply = fakeprovider.Reply{Status: http.StatusUnauthorized, Error: fmt.Sprint("Wrong key ", canaryKey, " in ", r.URL, r.Header)}
	}
	answer := httptest.NewRecorder()
	fakeprovider.New(fakeprovider.InTurn(reply)).ServeHTTP(answer, r)
	for _, name := range []string{"X-Request-Id", "Set-Cookie", "Www-Authenticate"} {
		w.Header().Set(name, "echo="+canaryKey)
	}
	w.Header().Set("Content-Type", answer.Header().Get("Content-Type"))
	var body io.Writer = w
	if encoder := map[string]io.WriteCloser{"gzip": gzip.NewWriter(w), "br": brotli.NewWriter(w)}[how]; encoder != nil {
		w.Header().Set("Content-Encoding", how)
		defer encoder.Close()
		body = encoder
	}
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(body)
}

// sendCanaries sends the key in every place for every echo, and returns the answers.
func sendCanaries(p *liveProxy, question string, echoes ...string) (answers []string) {
	for i, place := range canaryPlaces {
		for _, echo := range echoes {
			header, query := http.Header{"Accept-Encoding": {"gzip, br"}}, url.Values{"echo": {echo}}
			if place.header != "" {
				header.Set(place.header, place.value)
			} else {
				query.Set(place.query, canaryKey)
			}
			body := fmt.Sprintf(`{"model":"scripted","stream":%t,"tools":[{"type":"function","function":{"name":"log_in"}}],`+
				`"messages":[{"role":"user","content":"%s %d %s"}]}`, echo == "stream" || echo == "call", question, i, canaryKey)
			status, answer, err := p.send(http.MethodPost, p.url+"/v1/chat/completions?"+query.Encode(), header, body)
			p.s.must(err)
			turn := wire.DecodeTurn(wire.Chat, status, []byte(answer))
			answers = append(answers, fmt.Sprint(turn.Text, turn.Calls, turn.Error))
		}
	}
	return answers
}

func TestCanaryKeyIsInNoFileOrOutput(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).with("OPENAI_API_KEY=" + canaryKey)
	provider := s.listen(http.HandlerFunc(echoKey))

	p := s.start("tooltape", "record", "run", "--upstream", provider.URL+"/v1")
	for _, answer := range sendCanaries(p, "Hello", canaryEchoes...) {
		s.mentions(answer, canaryKey) // the live client gets the original
	}
	s.must(p.cmd.Process.Kill())
	s.noCanary("the killed record", p.wait())
	if s.files(".tooltape/*")[".tooltape/store.db-wal"] == "" {
		t.Fatal("the kill left no WAL to search")
	}
	s.noCanaryInFiles()

	provider.Close()
	p = s.start("tooltape", "record", "run", "--upstream", provider.URL+"/v1")
	s.noCanary("the error for a dead provider", fmt.Sprint(sendCanaries(p, "Anyone there", "plain")))
	s.noCanary("record", p.exits(0))

	p = s.start("tooltape", "replay", "run")
	for _, answer := range sendCanaries(p, "Hello", canaryEchoes...) {
		s.noCanary("a replayed answer", answer)
		s.mentions(answer, scrub.Placeholder)
	}
	for _, answer := range sendCanaries(p, "Goodbye", "plain") {
		s.noCanary("a miss", answer)
		s.mentions(answer, "replay miss", scrub.Placeholder)
	}
	s.noCanary("replay", p.exits(1))

	stdout, stderr := s.exits(2, "record", "run", "--upstream", provider.URL+"/v1?key="+canaryKey)
	s.noCanary("a refused upstream", stdout+stderr)
	commands := []string{"export run run.yaml.zst", "export run.yaml.zst folder/", "ls", "lint run", "show run", "show run --format json"}
	for index := range canaryEchoes {
		commands = append(commands, fmt.Sprint("show run ", index))
	}
	for _, format := range []string{"text", "markdown", "json", "csv", "html"} {
		commands = append(commands, "report run --format "+format)
	}
	for _, command := range commands {
		stdout, stderr := s.exits(0, strings.Fields(command)...)
		s.noCanary(command, stdout+stderr)
	}
	s.noCanaryInFiles()
}

func (s *sandbox) noCanary(where, text string) {
	s.t.Helper()
	for _, mark := range []string{canary, canaryLogin} {
		if i := strings.Index(text, mark); i >= 0 {
			s.t.Fatalf("the key is in %s: %q", where, text[max(0, i-100):min(len(text), i+100)])
		}
	}
}

func (s *sandbox) noCanaryInFiles() {
	s.t.Helper()
	s.must(fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(s.path(name))
		s.noCanary(name, string(data))
		var inside string
		switch filepath.Ext(name) {
		case ".zst":
			inside = string(s.unzstd(data, nil))
		case ".db":
			inside = s.storeBlobs(filepath.Dir(name))
		default:
			return err
		}
		s.noCanary(name+", decompressed", inside)
		if !strings.Contains(inside, scrub.Placeholder) {
			s.t.Errorf("%s was not decompressed to its exchanges", name)
		}
		return err
	}))
}

// storeBlobs decompresses a copy of the store, since opening the original would
// fold its WAL away.
func (s *sandbox) storeBlobs(folder string) string {
	s.t.Helper()
	dir := s.t.TempDir()
	s.must(os.CopyFS(dir, os.DirFS(s.path(folder))))
	db, err := sql.Open("sqlite3", filepath.Join(dir, "store.db"))
	s.must(err)
	defer db.Close()
	rows, err := db.Query("SELECT dictionary, request, response FROM exchange JOIN take ON take.id = exchange.take")
	s.must(err)
	defer rows.Close()
	var all strings.Builder
	for rows.Next() {
		var dictionary, request, response []byte
		s.must(rows.Scan(&dictionary, &request, &response))
		codec, err := tape.NewCodec(dictionary)
		s.must(err)
		all.Write(s.unzstd(dictionary, nil))
		if request[0] == 'd' { // a delta: three sizes, then a frame with the turn's own bytes
			frame := request[bytes.Index(request, []byte(contentenc.ZstdMagic)):]
			request = append(frame[:len(frame):len(frame)], response...)
			all.Write(s.unzstd(request, s.unzstd(dictionary, nil)))
			continue
		}
		e, err := codec.Restore(tape.Summary{}, tape.Keys{}, tape.Packed{Request: request, Response: response}).Exchange()
		s.must(err)
		fmt.Fprintf(&all, "%s %s %s %s", e.Request.Header, e.Request.Body, e.Response.Header, e.Response.Body)
	}
	s.must(rows.Err())
	return all.String()
}

func (s *sandbox) unzstd(data, dictionary []byte) []byte {
	s.t.Helper()
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderDictRaw(1, dictionary))
	s.must(err)
	defer decoder.Close()
	data, err = decoder.DecodeAll(data, nil)
	s.must(err)
	return data
}
