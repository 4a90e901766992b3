package seal

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/tooltape/tooltape/internal/exitcode"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withoutKey gives the test an empty home, and returns where the key file would be.
func withoutKey(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	t.Setenv(keyVariable, "")
	path, err := keyFile()
	must(t, err)
	return path
}

// newKey puts a new key in TOOLTAPE_KEY and loads it.
func newKey(t *testing.T) *Key {
	identity, err := age.GenerateX25519Identity()
	must(t, err)
	t.Setenv(keyVariable, identity.String())
	key, err := Load()
	must(t, err)
	return key
}

func encrypt(t *testing.T, key *Key, text string) []byte {
	var sealed bytes.Buffer
	w, err := key.Seal(&sealed)
	must(t, err)
	_, err = io.WriteString(w, text)
	must(t, errors.Join(err, w.Close()))
	return sealed.Bytes()
}

func decrypt(key *Key, sealed []byte) (string, error) {
	r, err := key.Open(bytes.NewReader(sealed))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(r)
	return string(text), err
}

func TestRoundTrip(t *testing.T) {
	key := newKey(t)
	// age encrypts in chunks of 64 KiB, so the last text needs several.
	for _, text := range []string{"", "high tide", strings.Repeat("high tide", 20_000)} {
		sealed := encrypt(t, key, text)
		if !bytes.HasPrefix(sealed, []byte(Magic)) || bytes.Contains(sealed, []byte("high tide")) {
			t.Errorf("%d bytes were not sealed: %.60q", len(text), sealed)
		}
		if got, err := decrypt(key, sealed); got != text || err != nil {
			t.Errorf("%d bytes came back as %d: %v", len(text), len(got), err)
		}
	}
}

func TestAnotherKeyIsRefused(t *testing.T) {
	sealed := encrypt(t, newKey(t), "high tide")
	_, err := decrypt(newKey(t), sealed)
	if !strings.Contains(fmt.Sprint(err), "wrong key: the one in TOOLTAPE_KEY") {
		t.Errorf("got %v", err)
	}
}

func TestDamageAtAnyByteIsReported(t *testing.T) {
	key := newKey(t)
	sealed := encrypt(t, key, "high tide")
	for i := range sealed {
		changed := bytes.Clone(sealed)
		changed[i] ^= 1
		for damage, data := range map[string][]byte{"changed": changed, "cut": sealed[:i]} {
			if text, err := decrypt(key, data); text != "" || !strings.Contains(fmt.Sprint(err), "altered") {
				t.Errorf("%s at byte %d: got %q, %v", damage, i, text, err)
			}
		}
	}
}

func TestEnsureCreatesOnePrivateKey(t *testing.T) {
	path := withoutKey(t)
	if _, err := Load(); !errors.Is(err, errNoKey) || !strings.Contains(err.Error(), path) {
		t.Fatalf("without a key: %v", err)
	}
	var notes strings.Builder
	must(t, Ensure(&notes))
	first, err := Load()
	must(t, err)
	must(t, Ensure(&notes))
	second, err := Load()
	must(t, err)

	if first.identity.String() != second.identity.String() {
		t.Error("the second call replaced the key")
	}
	if strings.Count(notes.String(), path) != 1 || strings.Contains(notes.String(), "AGE-SECRET") {
		t.Errorf("the notes must name the file once, and never the key:\n%s", &notes)
	}
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the key file has mode %v", info.Mode())
	}
	if fromVariable := newKey(t); fromVariable.source != keyVariable {
		t.Errorf("the key came from %s although the variable is set", fromVariable.source)
	}
}

func TestEnsureWritesNoFileIfTheVariableIsSet(t *testing.T) {
	path := withoutKey(t)
	newKey(t)
	must(t, Ensure(io.Discard))
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("looking for the key file gave %v", err)
	}
}

func TestKeyFileMayHaveCommentsAndCRLF(t *testing.T) {
	want := newKey(t).identity.String()
	key, err := parse("# created: today\r\n\r\n"+want+"\r\n", "key.txt")
	must(t, err)
	if key.identity.String() != want {
		t.Error("a different key was read")
	}
}

func TestMalformedKeyIsKeptAndNotQuoted(t *testing.T) {
	const malformed = "AGE-SECRET-KEY-1NOTQUITE"
	path := withoutKey(t)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(malformed), 0o600))

	err := Ensure(io.Discard)
	if exitcode.Code(err) != exitcode.CodeInput || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), "NOTQUITE") {
		t.Errorf("got %v", err)
	}
	if text, _ := os.ReadFile(path); string(text) != malformed {
		t.Error("the file was replaced")
	}
}

func TestUnwritableKeyIsUnfinishedWork(t *testing.T) {
	folder := filepath.Dir(withoutKey(t))
	// A dangling link stops even root, whom a read-only folder would not.
	must(t, os.MkdirAll(filepath.Dir(folder), 0o700))
	must(t, os.Symlink("missing/folder", folder))
	if err := Ensure(io.Discard); exitcode.Code(err) != exitcode.CodeUnfinished {
		t.Errorf("exit code %d: %v", exitcode.Code(err), err)
	}
}
