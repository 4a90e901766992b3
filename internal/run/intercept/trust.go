package intercept

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A trustVariable names a file of certificates that some clients trust.
type trustVariable struct {
	name string
	// fallbacks are the variables that those clients read if this one is not set.
	fallbacks []string
	// adds is true if the file adds to the client's roots. Otherwise it replaces them.
	adds bool
}

var trustVariables = []trustVariable{
	{name: "SSL_CERT_FILE", fallbacks: []string{"SSL_CERT_DIR"}}, // httpx, aiohttp, Go, Ruby
	{name: "REQUESTS_CA_BUNDLE", fallbacks: []string{"CURL_CA_BUNDLE"}},
	{name: "AWS_CA_BUNDLE", fallbacks: []string{"REQUESTS_CA_BUNDLE"}},
	{name: "CURL_CA_BUNDLE", fallbacks: []string{"SSL_CERT_FILE", "SSL_CERT_DIR"}},
	{name: "NODE_EXTRA_CA_CERTS", adds: true},
}

// systemBundles are where operating systems keep their roots.
var systemBundles = []string{
	"/etc/ssl/certs/ca-certificates.crt", // Debian, Arch
	"/etc/pki/tls/certs/ca-bundle.crt",   // Fedora
	"/etc/ssl/ca-bundle.pem",             // SUSE
	"/etc/ssl/cert.pem",                  // macOS, Alpine, the BSDs
}

// roots returns where v's clients would have found their roots, or "" if nowhere.
func (v trustVariable) roots() string {
	for _, name := range slices.Concat([]string{v.name}, v.fallbacks) {
		if path := os.Getenv(name); path != "" {
			return path
		}
	}
	if v.adds {
		return ""
	}
	for _, path := range systemBundles {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// writeBundles points each trust variable at a file that holds the run's
// certificate, and the roots that the command would have had without tooltape.
func (in *Interceptor) writeBundles() (env []string, err error) {
	bundles := map[string]string{} // by the roots that they hold
	for _, v := range trustVariables {
		roots := v.roots()
		if bundles[roots] == "" {
			bundles[roots] = filepath.Join(in.folder, strings.ToLower(v.name)+".pem")
			if err := os.WriteFile(bundles[roots], append(in.authority.pem(), certificatesAt(roots)...), 0o644); err != nil {
				return nil, fmt.Errorf("the run's certificate cannot be written: %w", err)
			}
		}
		env = append(env, v.name+"="+bundles[roots])
	}
	// The command may run as another user. Nothing in the folder is secret.
	return env, os.Chmod(in.folder, 0o755)
}

// certificatesAt returns the certificates in a list of files and folders. It
// leaves out anything else that they hold, such as a private key. It skips a file
// that cannot be read, which the command could not have read either.
func certificatesAt(paths string) (bundle []byte) {
	for _, path := range filepath.SplitList(paths) {
		files := []string{path}
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			files = append(files, filepath.Join(path, entry.Name()))
		}
		for _, file := range files {
			text, _ := os.ReadFile(file)
			text = bytes.TrimPrefix(text, []byte("\ufeff"))
			for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
				if strings.HasSuffix(block.Type, "CERTIFICATE") {
					bundle = append(bundle, pem.EncodeToMemory(block)...)
				}
			}
		}
	}
	return bundle
}
