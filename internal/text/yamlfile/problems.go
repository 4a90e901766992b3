package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// A Position is a line in a file. Line 0 means the file as a whole.
type Position struct {
	Path string
	Line int
}

// String returns "path:line", or only the path if the line is 0.
func (p Position) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

// A Problem is one mistake in a file.
type Problem struct {
	Position
	Message string

	withheld string // Message without any text from the file
}

// String returns "path:line: message".
func (p Problem) String() string { return fmt.Sprintf("%s: %s", p.Position, p.Message) }

// Problems collects mistakes, so that the user sees them all at once.
// A *Problems is an error that lists them.
type Problems []Problem

// Add records a problem. If the file may be private, pass each argument that
// comes from the file as a [withhold.Text], so that Withheld can leave it out.
func (ps *Problems) Add(at Position, format string, args ...any) {
	full, withheld := withhold.Sprintf(format, args...)
	*ps = append(*ps, Problem{at, full, withheld})
}

// Sorted returns the problems by file and line, without duplicates. Duplicates
// arise when a YAML alias repeats a value that has a mistake in it.
func (ps *Problems) Sorted() Problems {
	return slices.Compact(slices.SortedFunc(slices.Values(*ps), func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	}))
}

// Err returns the sorted problems as an error, or nil if there are none.
func (ps *Problems) Err() error {
	if len(*ps) == 0 {
		return nil
	}
	return new(ps.Sorted())
}

// Error lists the problems, one on each line.
func (ps *Problems) Error() string { return ps.list(false) }

// Withheld returns the same list as Error, but without any text from the file.
func (ps *Problems) Withheld() string { return ps.list(true) }

// maxListed is the most problems that an error lists. The rest are only counted.
const maxListed = 100

func (ps *Problems) list(withheld bool) string {
	problems := *ps
	var lines []string
	if len(problems) > 1 {
		lines = append(lines, ps.heading())
	}
	for _, p := range problems[:min(len(problems), maxListed)] {
		if withheld {
			p.Message = p.withheld
		}
		lines = append(lines, p.String())
	}
	if more := len(problems) - maxListed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %s more", plain.Number(more)))
	}
	return strings.Join(lines, "\n")
}

// heading counts the problems. They can be in two files: a suite and its cases.
func (ps *Problems) heading() string {
	problems := *ps
	first, last := problems[0].Path, problems[len(problems)-1].Path
	if first != last {
		return fmt.Sprintf("%s and %s have %s:", first, last, plain.Count(len(problems), "problem"))
	}
	return fmt.Sprintf("%s has %s:", first, plain.Count(len(problems), "problem"))
}
