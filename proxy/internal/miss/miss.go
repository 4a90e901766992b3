// Package miss explains why a request has no recorded answer. It finds the nearest
// recorded request, shows where the two differ, and says how to fix the miss.
package miss

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/exchange/rpc"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A Miss is a request that a tape cannot answer.
type Miss struct {
	Tape  *tape.Tape
	Rules match.Rules
	// Index, if set, is shared by the misses of one tape.
	Index *Index
	// RecordCommand is the command that would record the request.
	RecordCommand string

	Request match.Request
	ID      tape.RequestID
	// Size is the request's [tape.Keys.Size].
	Size int
	// Nth counts the identical requests that came before this one.
	Nth int
	// Answers and Superseded count the tape's answers to this very request, and
	// its failures that a retry superseded.
	Answers, Superseded int
	// LacksRedact means that the tape was recorded with redact patterns and this run has none.
	LacksRedact bool
}

// maxShown is how many differences a message shows.
const maxShown = 6

// Explain returns the message for the miss.
func (m Miss) Explain() (string, error) {
	if m.Answers > 0 {
		return m.explainUsedUp(), nil
	}
	headline := fmt.Sprintf("replay miss: %s has no answer for %s.\n\n", m.Tape.Name, m.requestName())
	index, differences, err := m.compareWithNearest()
	if index < 0 || err != nil {
		return headline + m.howToRecord("It is empty. Record it:"), err
	}
	headline += fmt.Sprintf("The nearest is exchange %d, which differs in %s", index, plain.Count(len(differences), "place"))
	if m.Tape.Manifest.Sealed {
		return headline + "; the recording is sealed, so they are not shown.", nil
	}
	return headline + ":\n\n" + m.explainDifferences(differences), nil
}

// requestName names the request. It leaves out the case if the recording is sealed.
func (m Miss) requestName() string {
	name := m.Request.Method + " " + m.Request.URL.Path
	if message, ok := rpc.ParseMCP(m.Request.Body); ok && !m.Tape.Manifest.Sealed {
		name = message.Title() + " on the MCP server " + rpc.ServerName(m.Request.URL.String())
	}
	if m.ID.Case != "" && !m.Tape.Manifest.Sealed {
		name += " (case " + m.ID.Case + ")"
	}
	return plain.Line(name)
}

// explainUsedUp is the message for a request that was made more often than it was recorded.
func (m Miss) explainUsedUp() string {
	text := fmt.Sprintf("replay miss, already used: %s has %s for this %s, and this is request number %d.\n\n",
		m.Tape.Name, plain.Count(m.Answers, "answer"), m.requestName(), m.Nth+1)
	if m.Nth < m.Answers+m.Superseded {
		text += fmt.Sprintf("It also has %s that a retry superseded. To get those too, replay with --faults (Options.Faults in Go).\n", plain.Count(m.Superseded, "failure"))
	}
	return text + m.howToRecord("If the program now asks more often, record it:") +
		"\nTo get the last answer again, replay with --repeat (Options.Repeat in Go)."
}

// explainDifferences shows the first few differences, and then what to do about them.
func (m Miss) explainDifferences(differences []match.Difference) string {
	var b strings.Builder
	for _, d := range differences[:min(len(differences), maxShown)] {
		b.WriteString(describe(d) + "\n")
	}
	if len(differences) > maxShown {
		fmt.Fprintf(&b, "  and %s more\n\n", plain.Number(len(differences)-maxShown))
	}
	if m.LacksRedact {
		b.WriteString("It was recorded with --redact (Options.Redact in Go), whose patterns are never saved. Replay with the same ones.\n")
	}
	b.WriteString(m.howToRecord("If the change is intended, record it:"))
	if flags := suggestFlags(differences); flags != "" {
		b.WriteString("\nIf it is noise that changes on every run, let any value there match:\n  " + flags)
	}
	return b.String()
}

// howToRecord returns the introduction, followed by the commands that record the request.
func (m Miss) howToRecord(introduction string) string {
	name := plain.Quote(m.Tape.Name)
	if m.Tape.Foreign {
		return fmt.Sprintf("%s\n  tooltape export %s NEW.yaml\n  tooltape record NEW.yaml -- COMMAND", introduction, name)
	}
	return introduction + "\n  " + cmp.Or(m.RecordCommand, "tooltape record "+name+" -- COMMAND")
}
