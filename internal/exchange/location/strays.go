package location

import (
	"fmt"
	"path/filepath"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// IsCaseFile reports whether a file has a name that [CaseFile] could have given it.
func IsCaseFile(file string) bool { return caseFileName.MatchString(filepath.Base(file)) }

// RefuseStrays returns an error that names the strays, if there are any. A stray
// is a file in a folder that is not named after the case that it holds. It is
// some other recording, which saving the folder would absorb and delete.
func RefuseStrays(folder string, strays []string) error {
	if len(strays) == 0 {
		return nil
	}
	var names []string
	for _, file := range strays {
		names = append(names, filepath.Base(file))
	}
	return fmt.Errorf("%s holds %s that a recording to this folder did not write: %s; choose a folder of its own for the recording, such as %s",
		folder, plain.Count(len(names), "file"), plain.ShortList(names), filepath.Join(folder, "run")+string(filepath.Separator))
}
