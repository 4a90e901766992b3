package changes

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

// A Change is one text that differs between two versions.
type Change struct {
	// Subject names the text, as in "description of route".
	Subject string `json:"subject"`
	// Kind is "added", "removed" or "changed".
	Kind   string `json:"kind"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Title says what happened, as in "tool route added".
func (c Change) Title() string { return c.Subject + " " + c.Kind }

// Spans returns the change word by word.
func (c Change) Spans() []Span { return diffWords(c.Before, c.After) }

// String returns the title and the inline diff. The text is not escaped.
func (c Change) String() string {
	return strings.TrimSuffix(c.Title()+": "+inline(c.Spans()), ": ")
}

type changes []Change

func (cs *changes) text(subject, before, after string) {
	if before != after {
		cs.add(subject, before, after, before != "", after != "")
	}
}

func (cs *changes) add(subject, before, after string, was, is bool) {
	kind := "changed"
	if !was {
		kind = "added"
	} else if !is {
		kind = "removed"
	}
	*cs = append(*cs, Change{subject, kind, before, after})
}

// table compares texts by name, where an empty text is not an absent one.
func (cs *changes) table(subject func(name string) string, before, after map[string]string) {
	for _, name := range union(before, after) {
		a, was := before[name]
		b, is := after[name]
		if a != b || was != is {
			cs.add(subject(name), a, b, was, is)
		}
	}
}

func union[V any](a, b map[string]V) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}

// Tools lists, by name, the tools that came or went and the descriptions and
// parameters that changed.
func Tools(before, after []catalog.Tool) []Change {
	var cs changes
	old, now := byName(before), byName(after)
	for _, name := range union(old, now) {
		a, was := old[name]
		b, is := now[name]
		if !was || !is {
			cs.add("tool "+name, a.Description, b.Description, was, is)
			continue
		}
		cs.text("description of "+name, a.Description, b.Description)
		if !sameJSON(a.Parameters, b.Parameters) {
			cs.text("parameters of "+name, spaced(a.Parameters), spaced(b.Parameters))
		}
	}
	return cs
}

func byName(tools []catalog.Tool) map[string]catalog.Tool {
	m := make(map[string]catalog.Tool, len(tools))
	for _, t := range tools {
		m[t.Name] = t
	}
	return m
}

func sameJSON(a, b []byte) bool {
	decode := func(data []byte) (v any) {
		d := json.NewDecoder(bytes.NewReader(data))
		d.UseNumber()
		_ = d.Decode(&v) // no schema at all is nil
		return v
	}
	return bytes.Equal(a, b) || reflect.DeepEqual(decode(a), decode(b))
}

// spaced writes JSON on one line, with spaces at which it can be wrapped.
func spaced(data []byte) string {
	var b bytes.Buffer
	_ = json.Indent(&b, data, "", "")
	return strings.NewReplacer(",\n", ", ", "\n", "").Replace(b.String())
}

// Suites lists every difference in what two suites put before a model: tools,
// instructions, system prompts, stubs, appended text and, for the cases that
// both have, prompts. What only grades, such as expect, is left out.
func Suites(before, after *suite.Suite) []Change {
	cs := changes(Tools(before.AllTools(), after.AllTools()))
	cs.text("server instructions", before.Instructions, after.Instructions)
	a, b := before.System, after.System
	if a[suite.Eager] == a[suite.Deferred] && b[suite.Eager] == b[suite.Deferred] {
		cs.text("system prompt", a[suite.Eager], b[suite.Eager])
	} else {
		cs.text("eager system prompt", a[suite.Eager], b[suite.Eager])
		cs.text("deferred system prompt", a[suite.Deferred], b[suite.Deferred])
	}
	for _, t := range after.HostTools {
		if slices.ContainsFunc(before.HostTools, func(old suite.HostTool) bool { return old.Name == t.Name && old.Optional != t.Optional }) {
			cs.text("optional of "+t.Name, fmt.Sprint(!t.Optional), fmt.Sprint(t.Optional))
		}
	}
	cs.table(func(tool string) string { return "stub for " + tool }, before.Stubs, after.Stubs)
	cs.table(func(tools string) string { return "text appended to " + tools }, appended(before), appended(after))
	cs.text("form of refs", before.Ref, after.Ref)

	earlier := make(map[string]suite.Case, len(before.Cases))
	for _, c := range before.Cases {
		earlier[c.ID] = c
	}
	for _, c := range after.Cases {
		if old, ok := earlier[c.ID]; ok {
			cs.text("prompt of case "+c.ID, old.Prompt, c.Prompt)
			cs.text("host tools of case "+c.ID, strings.Join(old.HostTools, ", "), strings.Join(c.HostTools, ", "))
			cs.table(func(tool string) string { return "stub for " + tool + " in case " + c.ID }, old.Stubs, c.Stubs)
		}
	}
	return cs
}

func appended(s *suite.Suite) map[string]string {
	texts := map[string]string{}
	for _, a := range s.Append {
		tools := strings.Join(a.Tools, ", ")
		if texts[tools] != "" {
			texts[tools] += "\n\n"
		}
		texts[tools] += a.Text
	}
	return texts
}
