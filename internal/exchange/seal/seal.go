// Package seal encrypts and decrypts the recordings of private catalogs, using the
// age file format and a key that belongs to the user.
package seal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"filippo.io/age"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/newfile"
)

// Magic is the text with which all sealed data begins.
const Magic = "age-encryption.org/"

const keyVariable = "TOOLTAPE_KEY"

// A Key encrypts recordings and decrypts them again.
type Key struct {
	identity *age.X25519Identity
	source   string // the variable or file that it came from, for messages
}

func keyFile() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%s is not set, and there is no configuration folder for a key: %w", keyVariable, err)
	}
	return filepath.Join(dir, "tooltape", "key.txt"), nil
}

var errNoKey = errors.New("there is no key")

// Load returns the user's key, from TOOLTAPE_KEY or else the key file.
func Load() (*Key, error) {
	if text := os.Getenv(keyVariable); text != "" {
		return parse(text, keyVariable)
	}
	path, err := keyFile()
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the recording is sealed and %w: set %s, or restore %s", errNoKey, keyVariable, path)
	}
	if err != nil {
		return nil, err
	}
	return parse(string(text), path)
}

func parse(text, source string) (*Key, error) {
	identities, err := age.ParseIdentities(strings.NewReader(strings.TrimSpace(text)))
	if err == nil {
		if identity, ok := identities[0].(*age.X25519Identity); ok {
			return &Key{identity, source}, nil
		}
	}
	// Leave out age's error, because it may quote the secret text.
	return nil, fmt.Errorf("wrong key: %s does not hold an age key, which begins AGE-SECRET-KEY-1", source)
}

// Ensure creates the key file if the user has no key yet, and tells the user so by
// writing to notes. It never replaces a key, even one that cannot be read.
func Ensure(notes io.Writer) error {
	if _, err := Load(); !errors.Is(err, errNoKey) {
		return err
	}
	path, _ := keyFile() // Load would have returned this error.
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return err
	}
	if err := newfile.Write(path, []byte(identity.String()+"\n"), 0o600, 0o700); err != nil {
		return exitcode.Unfinished("the key for sealed recordings cannot be written: %w", err)
	}
	fmt.Fprintf(notes, "Made a key for sealed recordings: %s\nBack it up; without it they cannot be read. In CI, put it in %s.\n", path, keyVariable)
	return nil
}

// Seal returns a writer that encrypts to w. The data is complete only after Close.
func (k *Key) Seal(w io.Writer) (io.WriteCloser, error) {
	return age.Encrypt(w, k.identity.Recipient())
}

// Open returns a reader that decrypts r. A read fails if r was altered or cut short.
func (k *Key) Open(r io.Reader) (io.Reader, error) {
	plain, err := age.Decrypt(r, k.identity)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return nil, fmt.Errorf("wrong key: the one in %s does not open this sealed recording (or its header was altered)", k.source)
	}
	if err != nil {
		return nil, altered(err)
	}
	return explainingReader{plain}, nil
}

// An explainingReader says what a decryption error means for the recording.
type explainingReader struct{ io.Reader }

func (r explainingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF {
		err = altered(err)
	}
	return n, err
}

func altered(err error) error {
	return fmt.Errorf("the sealed recording was altered or cut short: %w", err)
}
