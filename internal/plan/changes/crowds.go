package changes

import (
	"fmt"

	"github.com/tooltape/tooltape/internal/plan/suite"
)

// Crowds lists the differences between two crowds. It lists none if either is empty.
//
// [Suites] leaves these out: they are not edits to the user's server, and
// recordings that differ in them are not compared.
func Crowds(before, after suite.Crowd) []Change {
	if before.IsEmpty() || after.IsEmpty() {
		return nil
	}
	var found list
	found.compareText(Subject{Part: Setting, Name: "--seed"}, fmt.Sprint(before.Seed), fmt.Sprint(after.Seed))
	return append(found, Tools(before.Definitions(), after.Definitions())...)
}
