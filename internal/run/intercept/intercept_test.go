package intercept

import (
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{
		"API.Example.test.:0443": "api.example.test:443", "[::1]:80": "[::1]:80", "10.0.0.1:65535": "10.0.0.1:65535",
		"a.test": "", "a.test:0": "", "a.test:65536": "", "a.test:+1": "", ":443": "", "u@a.test:443": "", "a.test/x:443": "",
		"[fe80::1%eth0]:443": "", "å.test:443": "", strings.Repeat("a", 254) + ":443": "",
	} {
		if got, err := parseTarget(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

// The host that is checked against the model hosts must be the host that is dialled.
func FuzzParseTarget(f *testing.F) {
	for _, seed := range []string{"a.test:443", "A.test.:08443", "[::1]:1", "a\r\nb:1", "[a]:1", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		address, err := parseTarget(text)
		if err != nil {
			return
		}
		if again, err := parseTarget(address); again != address || err != nil {
			t.Fatalf("%q gives %q, which gives %q, %v", text, address, again, err)
		}
		host, _, _ := net.SplitHostPort(address)
		origin, err := url.Parse(originOf(&url.URL{Scheme: "https", Host: address}).String())
		if err != nil || origin.Hostname() != host {
			t.Fatalf("%q has the origin %v, %v", address, origin, err)
		}
	})
}

func TestCertificatesSatisfyStrictClients(t *testing.T) {
	a, err := newAuthority()
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AddCert(a.certificate)
	for _, host := range []string{"llm.test", "127.0.0.1", strings.Repeat("long.", 20) + "test"} {
		issued, err := a.issue(host)
		if err != nil {
			t.Fatal(err)
		}
		leaf, err := x509.ParseCertificate(issued.Certificate[0])
		if err == nil {
			_, err = leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: roots})
		}
		if err != nil || len(leaf.AuthorityKeyId) == 0 || len(a.certificate.SubjectKeyId) == 0 {
			t.Errorf("%s: %v, or a key id is missing", host, err)
		}
	}
}

func TestEachBundleKeepsItsClientsRoots(t *testing.T) {
	block := func(kind, text string) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: []byte(text)}))
	}
	folder := t.TempDir()
	office, node := filepath.Join(folder, "office.pem"), filepath.Join(t.TempDir(), "node.pem")
	for path, text := range map[string]string{
		office: "\ufeff" + strings.ReplaceAll(block("CERTIFICATE", "office")+block("PRIVATE KEY", "secret"), "\n", "\r\n"),
		node:   block("CERTIFICATE", "node"),
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, v := range trustVariables {
		t.Setenv(v.name, "")
	}
	t.Setenv("SSL_CERT_DIR", folder)
	t.Setenv("REQUESTS_CA_BUNDLE", office)
	t.Setenv("NODE_EXTRA_CA_CERTS", node)

	a, err := newAuthority()
	if err != nil {
		t.Fatal(err)
	}
	env, err := (&Interceptor{authority: a, folder: t.TempDir()}).writeBundles()
	if err != nil || len(env) != len(trustVariables) {
		t.Fatal(env, err)
	}
	for _, pair := range env {
		name, path, _ := strings.Cut(pair, "=")
		want := block("CERTIFICATE", "office")
		if name == "NODE_EXTRA_CA_CERTS" {
			want = block("CERTIFICATE", "node")
		}
		if got, _ := os.ReadFile(path); string(got) != string(a.pem())+want {
			t.Errorf("%s holds:\n%s", name, got)
		}
	}
}
