// Package changes finds what differs in the text that a model is given.
//
// [Suites] and [Tools] list a [Change] for each text that differs between two
// versions, and a Change can show its edit word by word.
package changes

import (
	"strings"

	"github.com/tooltape/tooltape/internal/render"
)

// A Change is one text that differs between two versions. It is a plain value:
// it can be compared with == and used as a map key.
type Change struct {
	Subject Subject `json:"subject"`
	Kind    Kind    `json:"kind"`
	Before  string  `json:"before"`
	After   string  `json:"after"`
}

// A Kind says what happened to the subject of a [Change].
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// A Subject says which text changed.
type Subject struct {
	Part Part
	// Name is the tool or flag that the text belongs to, if there is one. For
	// appended text it lists the tools, separated by ", ".
	Name string
	// Case is the id of the case that the text belongs to, if there is one.
	Case string
}

// A Part is a type of text in a suite, a catalog or a run's settings. Its value
// is the phrase that reports print before the name.
type Part string

// The parts that can change.
const (
	Tool                 Part = "tool" // a whole tool, added or removed
	Description          Part = "description of"
	Parameters           Part = "parameters of"
	Queries              Part = "queries of"
	Optional             Part = "optional of" // a host tool's "optional" field
	Instructions         Part = "server instructions"
	SystemPrompt         Part = "system prompt" // the same prompt in both modes
	EagerSystemPrompt    Part = "eager system prompt"
	DeferredSystemPrompt Part = "deferred system prompt"
	Stub                 Part = "stub for"
	AppendedText         Part = "text appended to"
	RefForm              Part = "form of refs"
	Prompt               Part = "prompt of"
	History              Part = "history of"
	HostTools            Part = "host tools of"
	Setting              Part = "setting"
	// These are found only in plain traffic.
	ToolOrder Part = "order of tools"
	Message   Part = "message from the"
	Result    Part = "result of"
)

// String returns a phrase such as "description of route" or "stub for route in case detour".
func (s Subject) String() string {
	switch {
	case s.Name != "" && s.Case != "":
		return string(s.Part) + " " + s.Name + " in case " + s.Case
	case s.Case != "":
		return string(s.Part) + " case " + s.Case
	}
	return strings.TrimSuffix(string(s.Part)+" "+s.Name, " ")
}

// MarshalText makes a subject appear in JSON as its phrase.
func (s Subject) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Title says what happened, as in "tool route added".
func (c Change) Title() string { return c.Subject.String() + " " + string(c.Kind) }

// Diff returns the edit word by word, with long unchanged passages shortened.
func (c Change) Diff() render.Diff {
	return render.Diff{Title: c.Title(), Spans: shorten(diffWords(c.Before, c.After))}
}

// String returns the title and the edit on one line. It does not escape the text.
func (c Change) String() string {
	return strings.TrimSuffix(c.Title()+": "+inline(c.Diff().Spans), ": ")
}
