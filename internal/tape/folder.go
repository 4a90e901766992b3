package tape

import (
	"path/filepath"

	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// CheckFolder refuses a tape that was loaded from a folder which holds other
// recordings. A save would refuse it too, but only after the run was paid for.
func (t *Tape) CheckFolder() error {
	if !location.IsFolder(t.Name) {
		return nil
	}
	own := map[string]bool{location.CaseFile(""): true}
	for _, e := range t.Entries {
		own[location.CaseFile(e.Summary.Case)] = true
	}
	files, _ := location.Files(t.Name) // The folder need not exist yet.
	strays := lists.Filter(files, func(file string) bool { return !own[filepath.Base(file)] })
	return location.RefuseStrays(t.Name, strays)
}
