package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"filippo.io/age"
	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/wire"
)

// sweepProvider serves script on loopback, as the upstream of every run in the test.
func sweepProvider(t *testing.T, script fakeprovider.Script) *fakeprovider.Provider {
	provider := fakeprovider.New(script)
	server := httptest.NewServer(provider)
	t.Cleanup(server.Close)
	t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	t.Setenv("OPENAI_API_KEY", "")
	t.Setenv("TOOLTAPE_STORE", "")
	return provider
}

// The model below errs only when the target's siblings are offered, and now
// and then calls nothing.
func TestDefaultSweep(t *testing.T) {
	type target struct {
		name     string
		siblings []string
		family   int
	}
	targets := map[string]target{}
	for d, domain := range catalog.Builtin().Domains {
		for f, family := range domain.Families {
			for _, v := range family.Variants {
				tg := target{name: v.Name, family: 4*d + f}
				for _, sibling := range family.Variants {
					if sibling.Name != v.Name {
						tg.siblings = append(tg.siblings, sibling.Name)
					}
				}
				targets[v.Query], targets[v.QueryImplied] = tg, tg
			}
		}
	}
	var mu sync.Mutex
	want := map[string]int{}
	provider := sweepProvider(t, func(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
		tg := targets[p.Messages[0].Text]
		outcome, reply := "correct", fakeprovider.Call(tg.name, "")
		switch near := slices.ContainsFunc(p.Tools, func(t wire.Tool) bool { return t.Name == tg.siblings[0] }); {
		case tg.family%17 == 1:
			outcome, reply = "no_call", fakeprovider.Reply{Text: "Which one?"}
		case near && tg.family%2 == 0:
			outcome, reply = "wrong_neighbour", fakeprovider.Call(tg.siblings[0], "")
		}
		if len(p.Tools) > 1 {
			mu.Lock()
			defer mu.Unlock()
			want[outcome]++
		}
		return reply
	})

	cassette := filepath.Join(t.TempDir(), "sweep.yaml.zst")
	sweep := func(requests int, args ...string) string {
		t.Helper()
		before := provider.Requests()
		stdout, stderr, code := tooltape(append([]string{"sweep", cassette, "--format", "json"}, args...)...)
		if sent := provider.Requests() - before; code != 0 || sent != requests {
			t.Fatalf("sweep %v exited %d after %d requests, want %d: %s", args, code, sent, requests, stderr)
		}
		return stdout
	}
	first := sweep(2176, "--model", "m")
	var report struct {
		Outcomes map[string]int
		Effects  []struct {
			Metric, Axis, Contrast string
			Slice                  map[string]string
			Marked                 bool
		}
	}
	if err := json.Unmarshal([]byte(first), &report); err != nil {
		t.Fatal(err)
	}
	for outcome, n := range report.Outcomes {
		if n == 0 {
			delete(report.Outcomes, outcome)
		}
	}
	if diff := cmp.Diff(want, report.Outcomes); diff != "" {
		t.Errorf("the outcomes differ from the script's (-script +report):\n%s", diff)
	}
	var marked []string
	for _, e := range report.Effects {
		if e.Marked && len(e.Slice) == 0 {
			marked = append(marked, e.Metric+": "+e.Contrast)
		} else if e.Marked && e.Axis != "similarity" {
			t.Errorf("an absent effect is marked: %+v", e)
		}
	}
	if len(marked) != 1 || !regexp.MustCompile(`^accuracy_when_called: distinct . near$`).MatchString(marked[0]) {
		t.Errorf("the marked effects are %q, want the planted one alone", marked)
	}
	if again := sweep(0, "--model", "m"); again != first {
		t.Error("a second run printed another report")
	}
	sweep(68*3*2, "--counts", "1,4,5")
}

func canaryCatalog() catalog.Catalog {
	c := catalog.Catalog{Version: "1"}
	for d := range 2 {
		domain := catalog.Domain{ID: fmt.Sprint("canary_domain", d)}
		for f := range 4 {
			family := catalog.Family{ID: fmt.Sprint("canary_family", d, "_", f), DescriptionTerse: "A canary job."}
			for v := range 4 {
				id := fmt.Sprintf("canary%d%d%d", d, f, v)
				family.Variants = append(family.Variants, catalog.Variant{
					Name: id, Qualifier: fmt.Sprint("canarykind", v), Description: "Feeds " + id + ".",
					Parameters: []byte(`{"canary_seed": {"type": "string"}}`), Required: []string{"canary_seed"},
					Query: "Feed " + id + ".", QueryImplied: "Is " + id + " hungry?",
				})
			}
			domain.Families = append(domain.Families, family)
		}
		c.Domains = append(c.Domains, domain)
	}
	return c
}

func TestPrivateCatalog(t *testing.T) {
	const canary = "canary"
	var mood atomic.Value
	var turn atomic.Int64
	sweepProvider(t, func(p wire.Prompt, req *http.Request) fakeprovider.Reply {
		body, _ := io.ReadAll(req.Body)
		echo := string(body)
		if status := mood.Load().(int); status != 0 {
			return fakeprovider.Reply{Status: status, Error: echo, Header: map[string]string{"Retry-After": "0", "X-Request-Id": p.Tools[0].Name}}
		}
		return []fakeprovider.Reply{
			fakeprovider.Call(p.Tools[0].Name, `{"canary": 1}`),
			{Text: echo},
			{Status: 400, Error: echo},
			fakeprovider.Call("canary_invented", ""),
			{Error: echo, Header: map[string]string{"X-Should-Retry": "false"}},
		}[(turn.Add(1)-1)%5]
	})
	newKey := func() string {
		key, err := age.GenerateX25519Identity()
		if err != nil {
			t.Fatal(err)
		}
		return key.String()
	}
	key := newKey()
	t.Setenv("TOOLTAPE_KEY", key)
	t.Chdir(t.TempDir())
	save := func(name string, c catalog.Catalog) {
		text, _ := json.MarshalIndent(c, "", " ")
		if err := os.WriteFile(name, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("good.json", canaryCatalog())
	edited, invalid := canaryCatalog(), canaryCatalog()
	edited.Domains[0].Families[0].Variants[0].Description += " More canary."
	save("edited.json", edited)
	invalid.Domains[0].Families[0].Variants[0].Name = "canary001"
	save("invalid.json", invalid)

	expect := func(code int, pattern, command string) string {
		t.Helper()
		stdout, stderr, got := tooltape(strings.Fields(command)...)
		all := stdout + stderr
		if got != code || !regexp.MustCompile(pattern).MatchString(all) || strings.Contains(strings.ToLower(all), canary) {
			t.Fatalf("%s exited %d; want %d, a match for %s and no canary:\n%s", command, got, code, pattern, all)
		}
		return stdout
	}
	const start = "sweep runs/p --model m --counts 1,4 --limit 3 --catalog "
	expect(2, `invalid.json:\d+`, start+"invalid.json")
	for _, status := range []int{400, 401, 404, 500} {
		mood.Store(status)
		expect(3, fmt.Sprint(status), start+"good.json")
	}
	mood.Store(0)
	live := expect(3, `target-\d`, start+"good.json")
	if again := expect(0, "", "sweep runs/p --offline"); again != live {
		t.Errorf("the replay differs from the live report:\n%s", cmp.Diff(live, again))
	}
	expect(1, `target-\d`, "sweep runs/p --offline --limit 4")
	expect(2, "SHA-256", "sweep runs/p --catalog edited.json")
	expect(2, "is private and cannot be made public", "sweep runs/p --catalog good.json --public")
	expect(3, "ended in error", "sweep runs/p --limit 4")
	for _, format := range []string{"text", "markdown", "json", "csv", "html"} {
		expect(0, ".", "report runs/p --format "+format)
	}
	expect(0, ".", "report runs/p --catalog good.json")
	expect(0, ".", "show runs/p")
	expect(0, ".", "show runs/p 0")

	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	files := 0
	err := filepath.WalkDir("runs", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files++
		data, err := os.ReadFile(path)
		const frame = "\x28\xb5\x2f\xfd"
		for _, after := range bytes.Split(data, []byte(frame))[1:] {
			_ = decoder.Reset(strings.NewReader(frame + string(after)))
			decoded, _ := io.ReadAll(decoder) // whatever comes out before the frame's end
			data = append(data, decoded...)
		}
		if bytes.Contains(data, []byte(canary)) {
			t.Errorf("%s holds the canary", path)
		}
		return err
	})
	if err != nil || files < 2 {
		t.Fatalf("searched %d files: %v", files, err)
	}

	t.Setenv("TOOLTAPE_KEY", newKey())
	expect(2, "wrong key", "report runs/p")
	expect(2, "wrong key", "sweep runs/p")
	t.Setenv("TOOLTAPE_KEY", key)
	sealed, err := os.ReadFile("runs/p.yaml")
	if err != nil {
		t.Fatal(err)
	}
	sealed[len(sealed)-20] ^= 1
	if err := os.WriteFile("runs/p.yaml", sealed, 0o600); err != nil {
		t.Fatal(err)
	}
	expect(2, "altered", "report runs/p")
	expect(2, "altered", "sweep runs/p")
}
