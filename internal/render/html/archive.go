package html

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// An archive holds the transcripts in the form that entries.js reads. Each text
// is stored once in Strings and each list once in Lists, and every number is an
// index into one of them.
type archive struct {
	Note    string            `json:"note"`
	Base    string            `json:"base"`
	Strings []json.RawMessage `json:"strings"`
	// Lists has three kinds of list. A tool is its name, description and note. A
	// tool list is the indexes of tools. A list of links is the text, place and view of each.
	Lists []json.RawMessage `json:"lists"`
	// Facets has a list for each filter: its name, then its values.
	Facets [][]int `json:"facets"`
	// Entries has a list for each transcript: its title, status, tone, reason, tags,
	// side, case and rep, its links and its tool list, then a value for each filter,
	// then the role, name and text of each step.
	Entries [][]int `json:"entries"`

	indexes     map[string]int      // the index of each text in Strings
	listIndexes map[string]int      // the index of each list in Lists, by its JSON
	toolIndexes map[render.Tool]int // the index of each tool in Lists
	bytes       int                 // the size of the JSON so far, slightly overestimated
	toolRoom    int                 // how many more bytes the tool lists may take
	truncated   bool                // at least one message was shortened
}

// These stand in an entry in place of the index of a tool list.
const (
	noToolList      = -1
	toolListLeftOut = -2
)

// A messageLimit is the most bytes kept of each message, in failed and in passed transcripts.
type messageLimit struct{ failed, passed int }

// messageLimits are tried in order until all transcripts are within the size limit.
// Passed transcripts are shortened first, because readers mostly look at failures.
var messageLimits = []messageLimit{{1 << 20, 1 << 20}, {20_000, 4000}, {20_000, 1000}, {4000, 400}, {1000, 150}, {300, 40}}

// pack returns the transcripts as JSON of at most maxBytes. It always allows
// them 1 MiB, even if the rest of the page is very large. The JSON contains no
// "<", so it is safe inside a script element.
func (l *layout) pack(maxBytes int) ([]byte, error) {
	maxBytes = max(maxBytes, 1<<20)
	t := l.transcripts
	facets := facetsOf(t)
	var a *archive
	for _, limit := range messageLimits {
		a = l.archive(facets, limit, maxBytes)
		if a.truncated {
			a.Note = fmt.Sprintf("To keep this file under 10 MB, messages are cut at […]: after %s bytes in a failure, and %s elsewhere. ",
				plain.Number(limit.failed), plain.Number(limit.passed))
		}
		if len(a.Entries) == len(t.Entries) {
			break
		}
	}
	if len(a.Entries) < len(t.Entries) {
		a.Note += fmt.Sprintf("Only the first %s of %s transcripts fit, failures first. The figures above count them all. ",
			plain.Number(len(a.Entries)), plain.Number(len(t.Entries)))
	}
	if a.Note != "" {
		a.Note += "The command “tooltape show” prints any exchange in full."
	}
	return json.Marshal(a)
}

// archive adds transcripts to an archive until the next one would exceed maxBytes.
func (l *layout) archive(facets []facet, limit messageLimit, maxBytes int) *archive {
	a := &archive{
		Base: plain.Text(l.transcripts.Base), Facets: [][]int{}, Entries: [][]int{},
		indexes: map[string]int{}, listIndexes: map[string]int{}, toolIndexes: map[render.Tool]int{},
		// In a sweep nearly every item has a list of its own. Without a limit, the
		// file would grow with the number of tools times the number of items.
		toolRoom: maxBytes / 20,
	}
	for _, f := range facets {
		a.Facets = append(a.Facets, a.add(a.add(nil, f.Name), f.Values...))
	}
	for _, e := range l.transcripts.Entries {
		keep := limit.failed
		if e.Tone == render.Good || e.Tone == render.Neutral {
			keep = limit.passed
		}
		stringsBefore, listsBefore := len(a.Strings), len(a.Lists)
		row := a.add(nil, e.Title, e.Status, toneClass(e.Tone), truncate(summaryLine(e), keep), tags(e, facets), e.Side, e.Case, e.Rep)
		links := []int{}
		for _, link := range e.Links {
			p := l.phrase(link)
			links = a.add(links, p.Text, p.Place, p.View)
		}
		row = append(row, a.addList(links), a.addToolList(e, limit.failed))
		for _, f := range facets {
			row = a.add(row, e.Facets[f.index])
		}
		for _, s := range e.Steps {
			text := truncate(s.Text, keep)
			row = a.add(row, string(s.Role), s.Name, text)
			a.truncated = a.truncated || text != s.Text
		}
		a.bytes += len("[],") + 2*len(strconv.Itoa(len(a.Lists))+",")
		if a.bytes > maxBytes {
			a.Strings, a.Lists = a.Strings[:stringsBefore], a.Lists[:listsBefore]
			break
		}
		a.Entries = append(a.Entries, row)
	}
	return a
}

// addToolList stores the tools that a transcript was offered, and returns the list's index.
func (a *archive) addToolList(e render.Transcript, maxDescription int) int {
	if e.Offered == nil {
		return noToolList
	}
	if a.toolRoom <= 0 {
		return toolListLeftOut
	}
	var list []int
	for _, tool := range e.Offered() {
		index, seen := a.toolIndexes[tool]
		if !seen {
			index = a.addList(a.add(nil, tool.Name, truncate(tool.Description, maxDescription), tool.Note))
			a.toolIndexes[tool] = index
		}
		list = append(list, index)
	}
	if len(list) == 0 {
		return noToolList
	}
	before := a.bytes
	index := a.addList(list)
	a.toolRoom -= a.bytes - before
	return index
}

// addList returns the index of a list, and stores it if it has not seen it before.
func (a *archive) addList(list []int) int {
	encoded, _ := json.Marshal(list) // Encoding numbers cannot fail.
	index, seen := a.listIndexes[string(encoded)]
	if !seen {
		index = len(a.Lists)
		a.listIndexes[string(encoded)] = index
		a.Lists = append(a.Lists, encoded)
		a.bytes += len(encoded) + len(",")
	}
	return index
}

// add appends the index of each text to row. It stores the texts that it has not seen before.
func (a *archive) add(row []int, texts ...string) []int {
	for _, text := range texts {
		index, seen := a.indexes[text]
		if !seen {
			quoted, _ := json.Marshal(plain.Text(text)) // Encoding a string cannot fail.
			index = len(a.Strings)
			a.indexes[text] = index
			a.Strings = append(a.Strings, quoted)
			a.bytes += len(quoted) + len(",")
		}
		row = append(row, index)
		a.bytes += len(strconv.Itoa(index)) + len(",")
	}
	return row
}
