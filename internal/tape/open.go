package tape

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// Open loads the cassette at path.
func Open(path string) (*Tape, error) {
	r, err := cassettes.Open(path)
	if err != nil {
		return nil, err
	}
	return Load(r)
}

// OpenToRecord is [Open] for a cassette that will be added to: a missing one is
// empty, and another recorder's is refused.
func OpenToRecord(path string) (*Tape, error) {
	t, err := Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return New(path), nil
	}
	if err == nil && t.Foreign {
		return nil, fmt.Errorf("%s was written by another recorder, and tooltape will not write to it; convert it with `tooltape export %s NEW.yaml`", path, plain.Quote(path))
	}
	return t, err
}
