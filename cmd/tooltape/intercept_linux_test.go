package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/fakenet"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/wire"
)

// These tests are for Linux, because on macOS Go does not read SSL_CERT_FILE, so
// tooltape would not trust the fake net.

// A netSandbox is a sandbox whose only way out is a fake net, which tooltape
// takes for the office's proxy. Every host there is a model that never repeats itself.
type netSandbox struct {
	*sandbox
	net *fakenet.Net
}

func newNetSandbox(t *testing.T) netSandbox {
	var answers atomic.Int64
	model := fakeprovider.New(func(_ wire.Prompt, r *http.Request) fakeprovider.Reply {
		return fakeprovider.Reply{Text: fmt.Sprintf("Answer %d from %s for %s", answers.Add(1), r.Host, r.Header.Get("Authorization"))}
	})
	net := fakenet.New(t, model)
	return netSandbox{newSandbox(t).with(net.Environment()...).with("TMPDIR=" + t.TempDir()), net}
}

func (s netSandbox) asked(want ...string) {
	s.t.Helper()
	if got := slices.Compact(slices.Sorted(slices.Values(s.net.Asked()))); !slices.Equal(got, want) {
		s.t.Errorf("the net was asked for %q, want %q", got, want)
	}
}

// clientTrusting returns a client that uses the command's HTTPS_PROXY, and the roots in a file.
func (p *liveProxy) clientTrusting(file string) *http.Client {
	p.s.t.Helper()
	through, err := url.Parse(p.env["HTTPS_PROXY"])
	p.s.must(err)
	bundle, err := os.ReadFile(file)
	p.s.must(err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(bundle)
	transport := &http.Transport{Proxy: http.ProxyURL(through), TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
	return &http.Client{Transport: transport, Timeout: patience}
}

const (
	chatPath = "/v1/chat/completions"
	hello    = `{"model":"scripted","messages":[{"role":"user","content":"Hello"}]}`
)

// post sends a request as the command would. It returns the status and the body, or the error.
func (p *liveProxy) post(url, body string, header ...string) string {
	p.s.t.Helper()
	return postWith(p.clientTrusting(p.env["SSL_CERT_FILE"]), url, body, header...)
}

func postWith(c *http.Client, url, body string, header ...string) string {
	request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return err.Error()
	}
	for pair := range slices.Chunk(header, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := c.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(answer), err)
}

func TestInterceptedHostsReplayAndOthersAreNamed(t *testing.T) {
	t.Parallel()
	s := newNetSandbox(t)
	p := s.start("tooltape", "record", "run", "--host", "*.Models.test")
	s.mentions(p.post("https://a.models.test"+chatPath, hello), "200", "Answer 1 from a.models.test")
	s.mentions(p.post("http://b.models.test:8000"+chatPath, hello), "200", "Answer 2 from b.models.test:8000")
	s.mentions(p.post("https://docs.test/", ""), "Answer 3")
	s.mentions(p.post("https://docs.test/", ""), "Answer 4")
	s.mentions(p.post("http://plain.test/", ""), "Answer 5")
	s.mentions(p.exits(0), "2 recorded", "tunnelled and not recorded: docs.test, plain.test;")
	s.asked("a.models.test:443", "b.models.test:8000", "docs.test:443", "plain.test")
	s.mentions(s.files("run.yaml")["run.yaml"], "via: both", "'*.models.test'", "url: https://a.models.test/v1/")

	p = s.start("tooltape", "replay", "run")
	s.mentions(p.post("https://A.models.test.:443"+chatPath, hello), "200", "Answer 1")
	s.mentions(p.post("http://b.models.test:8000"+chatPath, hello), "200", "Answer 2")
	s.mentions(p.post("https://docs.test/", ""), "Answer 6")
	s.mentions(p.exits(0), "2 replayed", "tunnelled live and not replayed: docs.test\n")
	s.asked("docs.test:443")

	// The same request, to a model host that the cassette has never seen.
	p = s.start("tooltape", "replay", "run")
	s.mentions(p.post("https://c.models.test"+chatPath, hello), "422", "replay miss", "c.models.test")
	s.mentions(p.exits(1), "1 missed")
	s.asked()
}

func TestAnExchangeMatchesWhicheverWayItCame(t *testing.T) {
	t.Parallel()
	s := newNetSandbox(t)
	const base = "https://llm.test/v1"
	direct := func(p *liveProxy) string {
		return postWith(client, p.env["OPENAI_BASE_URL"]+"/chat/completions", hello)
	}

	p := s.start("tooltape", "record", "old", "--via", "variables", "--upstream", base)
	s.mentions(direct(p), "Answer 1")
	if p.exits(0); p.env["HTTPS_PROXY"] != s.net.URL {
		t.Errorf("--via variables changed HTTPS_PROXY to %s", p.env["HTTPS_PROXY"])
	}
	p = s.start("tooltape", "replay", "old", "--via", "proxy")
	s.mentions(p.post(base+"/chat/completions", hello), "Answer 1")
	if p.exits(0); p.env["OPENAI_BASE_URL"] != "" {
		t.Errorf("--via proxy set OPENAI_BASE_URL")
	}

	p = s.start("tooltape", "record", "new", "--via", "proxy", "--host", "llm.test")
	s.mentions(p.post(base+"/chat/completions", hello), "Answer 2")
	p.exits(0)
	p = s.start("tooltape", "record", "new", "--via", "both", "--upstream", base)
	s.mentions(direct(p), "Answer 2")
	s.mentions(p.exits(0), "1 replayed; saved new.yaml")
	p = s.start("tooltape", "replay", "new")
	s.mentions(direct(p), "Answer 2")
	p.exits(0)
}

func TestInterceptionKeepsNoSecretAndSurvivesAKill(t *testing.T) {
	t.Parallel()
	s := newNetSandbox(t)
	p := s.start("tooltape", "record", "run", "--host", "llm.test")
	s.mentions(p.post("https://llm.test/v1/oauth/token", "secret="+canaryKey), "200", "Answer 1")
	const requests = 20 // enough for the store to make a dictionary
	for n := range requests {
		s.mentions(p.post("https://llm.test"+chatPath, hello, "Authorization", "Bearer "+canaryKey), fmt.Sprint("Answer ", n+2), canaryKey)
	}
	s.must(p.cmd.Process.Kill())
	s.noCanary("the killed record", p.wait())
	s.noCanaryInFiles()

	left, _ := filepath.Glob(filepath.Join(p.env["TMPDIR"], "*", "*"))
	if !slices.Contains(left, p.env["SSL_CERT_FILE"]) {
		t.Fatalf("the kill left only %q to search", left)
	}
	for _, file := range left {
		text, err := os.ReadFile(file)
		s.must(err)
		if blocks := strings.Count(string(text), "-----BEGIN"); blocks != 2 || strings.Count(string(text), "BEGIN CERTIFICATE") != 2 {
			t.Errorf("%s should hold the run's certificate and the command's own root, and no more:\n%s", file, text)
		}
	}

	s.exits(0, "record", "run", "--", "true")
	s.net.Asked()
	p = s.start("tooltape", "replay", "run")
	s.mentions(p.post("https://llm.test/v1/oauth/token", "secret=any"), `"access_token": "`+scrub.Placeholder)
	for n := range requests {
		s.mentions(p.post("https://llm.test"+chatPath, hello), fmt.Sprint("Answer ", n+2), scrub.Placeholder)
	}
	s.mentions(p.exits(0), "20 replayed")
	s.asked()
	s.noCanaryInFiles()
	if _, err := os.Stat(filepath.Dir(p.env["SSL_CERT_FILE"])); err == nil {
		t.Error("the run left its certificates behind")
	}
}

func TestAClientThatRefusesTheCertificate(t *testing.T) {
	t.Parallel()
	s := newNetSandbox(t)
	p := s.start("tooltape", "record", "run", "--host", "*.test")
	s.mentions(p.post("https://llm.test"+chatPath, hello), "Answer 1")
	pinned := p.clientTrusting(s.net.RootFile)
	s.mentions(postWith(pinned, "https://pinned.test"+chatPath, hello), "certificate")
	// The client may try again before its refusal has been read.
	for tries := 0; !strings.Contains(postWith(pinned, "https://pinned.test"+chatPath, hello), "Answer 2"); tries++ {
		if tries == 100 {
			t.Fatal("the host is not tunnelled")
		}
	}
	s.mentions(p.exits(0), "refused tooltape's certificate for pinned.test", "--via variables", "1 recorded", "not recorded: pinned.test")

	s.net.Asked()
	p = s.start("tooltape", "replay", "run")
	for range 3 {
		s.mentions(postWith(p.clientTrusting(s.net.RootFile), "https://llm.test"+chatPath, hello), "certificate")
	}
	s.mentions(p.exits(1), "replay failed: a client refused the certificate for llm.test")
	s.asked()
}

func TestTheOfficesProxyAppliesToAllThatIsSentOn(t *testing.T) {
	t.Parallel()
	s := newNetSandbox(t)
	p := s.with("HTTPS_PROXY=", "HTTP_PROXY=", "all_proxy="+s.net.URL).start("tooltape", "record", "run", "--host", "llm.test")
	for _, origin := range []string{"https://llm.test", "https://docs.test", "http://plain.test"} {
		s.mentions(p.post(origin+chatPath, hello), "200", "Answer")
	}
	p.exits(0)
	s.asked("docs.test:443", "llm.test:443", "plain.test")
}

func TestTheSampleOfAnInterceptedCassetteReplays(t *testing.T) {
	t.Parallel()
	s := newNetSandbox(t)
	s.must(os.CopyFS(s.dir, os.DirFS(filepath.Join(testenv.Root(t), "testdata/formats/v1-intercepted"))))
	p := s.start("tooltape", "replay", "traffic")
	s.mentions(p.post("https://a.models.test"+chatPath, hello), "200", "Answer 1 from a.models.test")
	s.mentions(p.exits(0), "1 replayed")
	s.asked()
}

func TestWebSocketsGet426(t *testing.T) {
	t.Parallel()
	s := newNetSandbox(t)
	upgrade := []string{"Connection", "Upgrade", "Upgrade", "websocket"}
	p := s.start("tooltape", "record", "run", "--host", "llm.test")
	s.mentions(p.post("https://llm.test/v1/responses", "", upgrade...), "426")
	s.mentions(p.post("https://llm.test"+chatPath, hello), "Answer 1")
	p.exits(0)

	p = s.start("tooltape", "replay", "run")
	s.mentions(p.post("https://llm.test/v1/responses", "", upgrade...), "426")
	s.mentions(p.exits(1), "did not fall back to HTTP")
}

func TestBeyondLoopbackTheProxyNeedsItsPassword(t *testing.T) {
	t.Parallel()
	if !testenv.Isolated(t) { // so that listening on every interface exposes nothing
		return
	}
	s := newNetSandbox(t)
	p := s.start("tooltape", "record", "run", "--listen", "0.0.0.0:0")
	s.mentions(p.post("https://docs.test/", ""), "Answer 1")
	s.net.Asked()
	_, address, _ := strings.Cut(p.env["HTTPS_PROXY"], "@")
	for _, user := range []string{"", "tooltape:@", "tooltape:wrong@"} {
		p.env["HTTPS_PROXY"] = "http://" + user + address
		s.mentions(p.post("https://docs.test/", ""), "Proxy Authentication Required")
		s.mentions(p.post("http://docs.test/", ""), "407")
	}
	p.exits(0)
	s.asked()
}

func TestCloudTokensAreMadeUpOnlyForPlaceholders(t *testing.T) {
	t.Parallel()
	if !testenv.Isolated(t) { // the token services' hosts are fixed
		return
	}
	s := newNetSandbox(t)
	const google, entra, aws = "https://oauth2.googleapis.com/token", "https://login.microsoftonline.com/t/oauth2/v2.0/token", "https://sts.amazonaws.com/"
	p := s.start("tooltape", "record", "run", "--host", "*")
	s.mentions(p.post("https://llm.test"+chatPath, hello), "Answer 1")
	for _, url := range []string{google, entra, aws} {
		s.mentions(p.post(url, "secret="+canaryKey), "Answer")
	}
	s.mentions(p.exits(0), "1 recorded")
	s.net.Asked()

	p = s.start("tooltape", "replay", "run")
	s.mentions(p.post(google, "refresh_token="+scrub.Placeholder), "access_token")
	s.mentions(p.post(entra, "client_secret="+scrub.Placeholder), "access_token")
	s.mentions(p.post(aws, "Action=AssumeRole", "Authorization", "AWS4-HMAC-SHA256 Credential="+scrub.Placeholder+"/"), "<AssumeRoleResult>", "<SessionToken>")
	s.asked()
	s.mentions(p.post(google, "refresh_token=real"), "Answer 5")
	s.mentions(p.exits(0), "not replayed: oauth2.googleapis.com\n")
}
