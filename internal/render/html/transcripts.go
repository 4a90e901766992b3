package html

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A facet is a filter that has something to choose between.
type facet struct {
	Name   string
	Values []string
	index  int // in each entry's Facets
}

func facetsOf(t render.Transcripts) (facets []facet) {
	for i, name := range t.Facets {
		f, seen := facet{Name: name, index: i}, map[string]bool{}
		for _, e := range t.Entries {
			if value := e.Facets[i]; !seen[value] {
				seen[value], f.Values = true, append(f.Values, value)
			}
		}
		slices.SortFunc(f.Values, func(a, b string) int { // tool counts go by size
			x, _ := strconv.Atoi(a)
			y, _ := strconv.Atoi(b)
			return cmp.Or(x-y, strings.Compare(a, b))
		})
		if len(f.Values) > 1 {
			facets = append(facets, f)
		}
	}
	return facets
}

// tags says in a line where an entry belongs, apart from what its status says.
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

// gist says in a line why an entry failed or, with no such reason, what was asked.
func gist(e render.Transcript) string {
	const longest = 120
	asked := slices.IndexFunc(e.Steps, func(s render.Step) bool { return s.Role == render.User })
	if e.Reason != "" || asked < 0 {
		return e.Reason
	}
	line := plain.Line(cut(e.Steps[asked].Text, longest))
	if strings.HasPrefix(line, strings.TrimSuffix(e.Title, "…")) { // traffic is titled by its prompts
		return ""
	}
	return "“" + line + "”"
}

// cut shortens text to about most bytes, and says that it did.
func cut(text string, most int) string {
	if len(text) <= most+len(" […]") {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + " […]"
}

// A preview is the first transcripts as markup, for a reader without JavaScript.
type preview struct {
	Entries   []entry
	Total     int
	Blank     entry // the script fills in copies of these two
	BlankStep render.Step
}

type entry struct {
	render.Transcript
	Tags string
}

func newPreview(t render.Transcripts) preview {
	const entries, steps, bytes = 20, 30, 1000
	p, facets := preview{Total: len(t.Entries)}, facetsOf(t)
	for _, e := range t.Entries[:min(len(t.Entries), entries)] {
		all := len(e.Steps)
		e.Reason, e.Steps = cut(gist(e), bytes), slices.Clone(e.Steps[:min(all, steps)])
		for i := range e.Steps {
			e.Steps[i].Text = cut(e.Steps[i].Text, bytes)
		}
		if all > steps {
			e.Steps = append(e.Steps, render.Step{Role: render.Remark, Text: "And " + plain.Count(all-steps, "more step") + "."})
		}
		p.Entries = append(p.Entries, entry{e, tags(e, facets)})
	}
	return p
}

// An archive is transcripts as the script reads them. Each number in it is a
// place in Strings.
type archive struct {
	Note    string            `json:"note"`
	Strings []json.RawMessage `json:"strings"`
	// Facets has for each filter its name, then its values.
	Facets [][]int `json:"facets"`
	// Entries has for each transcript its title, status, tone, reason and tags,
	// a value for each filter, then the role, name and text of each step.
	Entries [][]int `json:"entries"`

	places  map[string]int
	bytes   int // of its JSON so far, or a little more
	clipped bool
}

// A limit is the most bytes kept of a message, where the transcript failed and where it did not.
type limit struct{ failed, passed int }

// limits are tried in turn until the transcripts fit. Passes give way first.
var limits = []limit{{1 << 20, 1 << 20}, {20_000, 4000}, {20_000, 1000}, {4000, 400}, {1000, 150}, {300, 40}}

// pack returns the transcripts as JSON of at most room bytes, unless the rest
// of the page has left next to none. The JSON has no "<".
func pack(t render.Transcripts, room int) ([]byte, error) {
	room = max(room, 1<<20)
	facets := facetsOf(t)
	var a *archive
	for _, most := range limits {
		if a = fill(t.Entries, facets, most, room); a.clipped {
			a.Note = fmt.Sprintf("To keep this file under 10 MB, messages are cut at […]: after %s bytes in a failure, and %s elsewhere. ",
				plain.Number(most.failed), plain.Number(most.passed))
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
		a.Note += "The command “tooltape show” prints any exchange whole."
	}
	return json.Marshal(a)
}

// fill archives entries until there is no more room.
func fill(entries []render.Transcript, facets []facet, most limit, room int) *archive {
	a := &archive{Facets: [][]int{}, Entries: [][]int{}, places: map[string]int{}}
	for _, f := range facets {
		a.Facets = append(a.Facets, a.add(a.add(nil, f.Name), f.Values...))
	}
	for _, e := range entries {
		keep := most.failed
		if e.Tone == render.Good || e.Tone == render.Neutral {
			keep = most.passed
		}
		before := len(a.Strings)
		row := a.add(nil, e.Title, e.Status, toneName(e.Tone), cut(gist(e), keep), tags(e, facets))
		for _, f := range facets {
			row = a.add(row, e.Facets[f.index])
		}
		for _, s := range e.Steps {
			text := cut(s.Text, keep)
			row, a.clipped = a.add(row, string(s.Role), s.Name, text), a.clipped || text != s.Text
		}
		if a.bytes += len("[],"); a.bytes > room {
			a.Strings = a.Strings[:before]
			break
		}
		a.Entries = append(a.Entries, row)
	}
	return a
}

// add appends the place of each text to row, storing those that are new.
func (a *archive) add(row []int, texts ...string) []int {
	for _, text := range texts {
		place, seen := a.places[text]
		if !seen {
			quoted, _ := json.Marshal(plain.Text(text)) // a string always marshals
			place, a.places[text], a.Strings = len(a.Strings), len(a.Strings), append(a.Strings, quoted)
			a.bytes += len(quoted) + len(",")
		}
		row = append(row, place)
		a.bytes += len(strconv.Itoa(place)) + len(",")
	}
	return row
}
