// Package miss explains why a request has no recorded answer: which recording is
// nearest, where the two differ, and what mends it.
package miss

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A Miss is a request that a tape cannot answer.
type Miss struct {
	Tape  *tape.Tape
	Rules match.Rules
	// Command records the request.
	Command string

	Request             match.Request
	Keys                tape.Keys
	Upstream, Case, Rep string
	// Nth counts the identical requests that came before this one.
	Nth int
	// LacksRedact means that the tape was made with --redact and this run has none.
	LacksRedact bool
}

const mostShown = 6

// Explain returns the message for the miss.
func (m Miss) Explain() (string, error) {
	request := m.Request.Method + " " + m.Request.URL.Path
	if m.Case != "" && !m.Tape.Manifest.Sealed {
		request += fmt.Sprintf(" (case %s)", m.Case)
	}
	request = plain.Line(request)
	if answers, superseded := m.recorded(); answers > 0 {
		text := fmt.Sprintf("replay miss, already used: %s has %s for this %s, and this is request number %d.\n\n", m.Tape.Name, plain.Count(answers, "answer"), request, m.Nth+1)
		if m.Nth < answers+superseded {
			text += fmt.Sprintf("It also has %s that a later answer superseded; replay with --faults to get those too.\n", plain.Count(superseded, "failure"))
		}
		return text + m.advice("If the program now asks more often, record it:") + "\nTo give the last answer again instead, replay with --repeat.", nil
	}

	var b strings.Builder
	fmt.Fprintf(&b, "replay miss: %s has no answer for %s.\n\n", m.Tape.Name, request)
	index, differences, err := m.nearest()
	switch {
	case err != nil:
		return "", err
	case index < 0:
		b.WriteString(m.advice("It is empty. Record it:"))
	case m.Tape.Manifest.Sealed:
		fmt.Fprintf(&b, "The nearest is exchange %d, which differs in %s; the recording is sealed, so they are not shown.", index, plain.Count(len(differences), "place"))
	default:
		fmt.Fprintf(&b, "The nearest is exchange %d, which differs in %s:\n\n", index, plain.Count(len(differences), "place"))
		for _, d := range differences[:min(len(differences), mostShown)] {
			b.WriteString(describe(d) + "\n")
		}
		if more := len(differences) - mostShown; more > 0 {
			fmt.Fprintf(&b, "  and %s more\n\n", plain.Number(more))
		}
		if m.LacksRedact {
			b.WriteString("It was recorded with --redact, whose patterns are never saved. Replay with the same ones.\n")
		}
		b.WriteString(m.advice("If the change is intended, record it:"))
		if flags := suggest(differences); flags != "" {
			b.WriteString("\nIf it is noise that changes on every run, let any value there match:\n  " + flags)
		}
	}
	return b.String(), nil
}

// recorded counts the tape's exchanges for this very request.
func (m Miss) recorded() (answers, superseded int) {
	for _, e := range m.Tape.Entries {
		switch s := &e.Summary; {
		case e.Key != m.Keys.Key || s.Upstream != m.Upstream || s.Case != m.Case || s.Rep != m.Rep:
		case s.Superseded:
			superseded++
		default:
			answers++
		}
	}
	return answers, superseded
}

func (m Miss) advice(lead string) string {
	name := plain.Quote(m.Tape.Name)
	if m.Tape.Foreign {
		return fmt.Sprintf("%s\n  tooltape export %s NEW.yaml\n  tooltape record NEW.yaml -- COMMAND", lead, name)
	}
	return lead + "\n  " + cmp.Or(m.Command, "tooltape record "+name+" -- COMMAND")
}
