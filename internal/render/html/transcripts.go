package html

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A facet is a drop-down filter above the transcripts.
type facet struct {
	Name   string
	Values []string
	index  int // the position of this filter's value in each transcript's Facets
}

// facetsOf returns the filters that have at least two values to choose between.
func facetsOf(t render.Transcripts) (facets []facet) {
	for i, name := range t.Facets {
		values := map[string]bool{}
		for _, e := range t.Entries {
			values[e.Facets[i]] = true
		}
		if len(values) > 1 {
			facets = append(facets, facet{name, slices.SortedFunc(maps.Keys(values), compareValues), i})
		}
	}
	return facets
}

// compareValues sorts numbers, such as tool counts, by size and other text alphabetically.
func compareValues(a, b string) int {
	return cmp.Or(plain.CompareNumbers(a, b), strings.Compare(a, b))
}

// tags joins a transcript's filter values into a line such as "eager · tools 16".
// It leaves out a value that only repeats the status.
func tags(e render.Transcript, facets []facet) string {
	var words []string
	for _, f := range facets {
		value := e.Facets[f.index]
		if _, err := strconv.Atoi(value); err == nil {
			value = f.Name + " " + value
		}
		if value != "" && value != e.Status {
			words = append(words, value)
		}
	}
	return strings.Join(words, " · ")
}

// summaryLine returns the reason why a transcript failed. If there is none, it
// returns the start of the first user message.
func summaryLine(e render.Transcript) string {
	const maxLength = 120
	firstPrompt := slices.IndexFunc(e.Steps, func(s render.Step) bool { return s.Role == render.User })
	if e.Reason != "" || firstPrompt < 0 {
		return e.Reason
	}
	line := plain.Line(truncate(e.Steps[firstPrompt].Text, maxLength))
	// In a traffic report the title is already the prompt, so do not repeat it.
	if strings.HasPrefix(line, strings.TrimSuffix(e.Title, "…")) {
		return ""
	}
	return "“" + line + "”"
}

// truncate shortens text to about limit bytes, and marks the cut with "[…]".
func truncate(text string, limit int) string {
	if len(text) <= limit+len(" […]") {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + " […]"
}

// A preview holds the first few transcripts as plain markup, for readers without JavaScript.
type preview struct {
	Entries   []entry
	Total     int
	Blank     entry // Blank and BlankStep are empty templates that the script copies and fills in
	BlankStep render.Step
}

type entry struct {
	render.Transcript
	Tags string
}

func newPreview(t render.Transcripts) preview {
	const maxEntries, maxSteps, maxBytes = 20, 30, 1000
	p, facets := preview{Total: len(t.Entries)}, facetsOf(t)
	for _, e := range t.Entries[:min(len(t.Entries), maxEntries)] {
		all := len(e.Steps)
		e.Reason = truncate(summaryLine(e), maxBytes)
		e.Steps = slices.Clone(e.Steps[:min(all, maxSteps)])
		for i := range e.Steps {
			e.Steps[i].Text = truncate(e.Steps[i].Text, maxBytes)
		}
		if all > maxSteps {
			e.Steps = append(e.Steps, render.Step{Role: render.Remark, Text: "And " + plain.Count(all-maxSteps, "more step") + "."})
		}
		p.Entries = append(p.Entries, entry{e, tags(e, facets)})
	}
	return p
}

// An archive holds the transcripts in the form that transcripts.js reads. Each
// text is stored once in Strings, and every number is an index into Strings.
type archive struct {
	Note    string            `json:"note"`
	Strings []json.RawMessage `json:"strings"`
	// Facets has a list for each filter: its name, then its values.
	Facets [][]int `json:"facets"`
	// Entries has a list for each transcript: its title, status, tone, reason and
	// tags, then a value for each filter, then the role, name and text of each step.
	Entries [][]int `json:"entries"`

	indexes   map[string]int // the index of each text in Strings
	bytes     int            // the size of the JSON so far, slightly overestimated
	truncated bool           // at least one message was shortened
}

// A messageLimit is the most bytes kept of each message, in failed and in passed transcripts.
type messageLimit struct{ failed, passed int }

// messageLimits are tried in order until all transcripts are within the size limit.
// Passed transcripts are shortened first, because readers mostly look at failures.
var messageLimits = []messageLimit{{1 << 20, 1 << 20}, {20_000, 4000}, {20_000, 1000}, {4000, 400}, {1000, 150}, {300, 40}}

// pack returns the transcripts as JSON of at most maxBytes. It always allows
// them 1 MiB, even if the rest of the page is very large. The JSON contains no
// "<", so it is safe inside a script element.
func pack(t render.Transcripts, maxBytes int) ([]byte, error) {
	maxBytes = max(maxBytes, 1<<20)
	facets := facetsOf(t)
	var a *archive
	for _, limit := range messageLimits {
		a = newArchive(t.Entries, facets, limit, maxBytes)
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

// newArchive adds transcripts to an archive until the next one would exceed maxBytes.
func newArchive(entries []render.Transcript, facets []facet, limit messageLimit, maxBytes int) *archive {
	a := &archive{Facets: [][]int{}, Entries: [][]int{}, indexes: map[string]int{}}
	for _, f := range facets {
		a.Facets = append(a.Facets, a.add(a.add(nil, f.Name), f.Values...))
	}
	for _, e := range entries {
		keep := limit.failed
		if e.Tone == render.Good || e.Tone == render.Neutral {
			keep = limit.passed
		}
		before := len(a.Strings)
		row := a.add(nil, e.Title, e.Status, toneClass(e.Tone), truncate(summaryLine(e), keep), tags(e, facets))
		for _, f := range facets {
			row = a.add(row, e.Facets[f.index])
		}
		for _, s := range e.Steps {
			text := truncate(s.Text, keep)
			row = a.add(row, string(s.Role), s.Name, text)
			a.truncated = a.truncated || text != s.Text
		}
		a.bytes += len("[],")
		if a.bytes > maxBytes {
			a.Strings = a.Strings[:before]
			break
		}
		a.Entries = append(a.Entries, row)
	}
	return a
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
