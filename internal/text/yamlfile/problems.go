package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// maxListed is how many problems a message spells out.
const maxListed = 100

// Problems collects what is wrong with a file, and is the error that lists it.
type Problems struct {
	File string
	list []problem
}

type problem struct {
	line           int
	full, withheld string
}

// Add notes a problem at a line, or with the whole file if line is 0.
// Arguments that come from the file must be a [withhold.Text].
func (p *Problems) Add(line int, format string, args ...any) {
	full, withheld := withhold.Sprintf(format, args...)
	p.list = append(p.list, problem{line, full, withheld})
}

// addSyntax notes a parser's complaint, which may quote the file.
func (p *Problems) addSyntax(line int, language, reason string) {
	text := "this is not valid " + language
	p.list = append(p.list, problem{line, text + ": " + reason, text})
}

// Err returns p, or nil if there are no problems.
func (p *Problems) Err() error {
	if len(p.list) == 0 {
		return nil
	}
	return p
}

func (p *Problems) Error() string {
	return p.join(func(x problem) string { return x.full })
}

// Withheld is Error without any text from the file.
func (p *Problems) Withheld() string {
	return p.join(func(x problem) string { return x.withheld })
}

func (p *Problems) join(text func(problem) string) string {
	list := slices.Compact(slices.SortedStableFunc(slices.Values(p.list), func(a, b problem) int {
		return cmp.Compare(a.line, b.line)
	}))
	var lines []string
	if len(list) > 1 {
		lines = append(lines, fmt.Sprintf("%s has %s:", p.File, plain.Count(len(list), "problem")))
	}
	for _, x := range list[:min(len(list), maxListed)] {
		place := p.File
		if x.line > 0 {
			place = fmt.Sprintf("%s:%d", p.File, x.line)
		}
		lines = append(lines, place+": "+text(x))
	}
	if more := len(list) - maxListed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %s more", plain.Number(more)))
	}
	return strings.Join(lines, "\n")
}
