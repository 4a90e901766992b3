package html

import (
	"cmp"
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
