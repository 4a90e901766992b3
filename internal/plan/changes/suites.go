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
	"github.com/tooltape/tooltape/internal/plan/history"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// Suites lists every difference in what two suites give a model: tools,
// instructions, system prompts, stubs, appended text, and the prompts and histories
// of the cases that both have. It ignores fields that only affect grading, such as expect.
func Suites(before, after *suite.Suite) []Change {
	found := list(Tools(before.AllTools(), after.AllTools()))
	found.compareText(Subject{Part: Instructions}, before.Instructions, after.Instructions)
	found.compareSystemPrompts(before.System, after.System)
	for _, tool := range after.HostTools {
		optionalChanged := func(old suite.HostTool) bool { return old.Name == tool.Name && old.Optional != tool.Optional }
		if slices.ContainsFunc(before.HostTools, optionalChanged) {
			found.compareText(Subject{Part: Optional, Name: tool.Name}, fmt.Sprint(!tool.Optional), fmt.Sprint(tool.Optional))
		}
	}
	found.compareByName(Subject{Part: Stub}, before.Stubs, after.Stubs)
	found.compareByName(Subject{Part: AppendedText}, appendedTexts(before), appendedTexts(after))
	found.compareText(Subject{Part: RefForm}, before.Ref, after.Ref)

	oldCases := before.ByID()
	for _, c := range after.Cases {
		if old, ok := oldCases[c.ID]; ok {
			found.compareText(Subject{Part: Prompt, Case: c.ID}, old.Prompt, c.Prompt)
			found.compareText(Subject{Part: History, Case: c.ID}, history.Text(old.History), history.Text(c.History))
			found.compareText(Subject{Part: HostTools, Case: c.ID}, strings.Join(old.HostTools, ", "), strings.Join(c.HostTools, ", "))
			found.compareByName(Subject{Part: Stub, Case: c.ID}, old.Stubs, c.Stubs)
		}
	}
	return found
}

// Tools lists the tools that were added or removed, and the descriptions and
// parameters that changed. The list is sorted by tool name.
func Tools(before, after []catalog.Tool) []Change {
	var found list
	oldTools, newTools := byName(before), byName(after)
	for _, name := range sortedKeys(oldTools, newTools) {
		oldTool, existed := oldTools[name]
		newTool, exists := newTools[name]
		if !existed || !exists {
			found = append(found, Change{Subject{Part: Tool, Name: name}, kindOf(existed, exists), oldTool.Description, newTool.Description})
			continue
		}
		found.compareText(Subject{Part: Description, Name: name}, oldTool.Description, newTool.Description)
		if !sameJSON(oldTool.Parameters, newTool.Parameters) {
			found.compareText(Subject{Part: Parameters, Name: name}, oneLineJSON(oldTool.Parameters), oneLineJSON(newTool.Parameters))
		}
	}
	return found
}

// Text lists the change to one text, if it differs. An empty text counts as absent.
func Text(subject Subject, before, after string) []Change {
	var found list
	found.compareText(subject, before, after)
	return found
}

// A list collects changes.
type list []Change

// compareText adds a change if the texts differ. An empty text counts as absent.
func (l *list) compareText(subject Subject, before, after string) {
	if before != after {
		*l = append(*l, Change{subject, kindOf(before != "", after != ""), before, after})
	}
}

// compareByName adds a change for each name whose text differs. Here an empty
// text counts as present, because an empty stub is different from no stub.
func (l *list) compareByName(subject Subject, before, after map[string]string) {
	for _, name := range sortedKeys(before, after) {
		oldText, existed := before[name]
		newText, exists := after[name]
		if oldText != newText || existed != exists {
			subject.Name = name
			*l = append(*l, Change{subject, kindOf(existed, exists), oldText, newText})
		}
	}
}

// compareSystemPrompts adds one change if both versions use the same prompt in
// both modes. Otherwise it compares each mode separately.
func (l *list) compareSystemPrompts(before, after map[suite.Mode]string) {
	if before[suite.Eager] == before[suite.Deferred] && after[suite.Eager] == after[suite.Deferred] {
		l.compareText(Subject{Part: SystemPrompt}, before[suite.Eager], after[suite.Eager])
	} else {
		l.compareText(Subject{Part: EagerSystemPrompt}, before[suite.Eager], after[suite.Eager])
		l.compareText(Subject{Part: DeferredSystemPrompt}, before[suite.Deferred], after[suite.Deferred])
	}
}

func kindOf(existed, exists bool) Kind {
	switch {
	case !existed:
		return Added
	case !exists:
		return Removed
	}
	return Changed
}

// sortedKeys returns the keys that are in either map.
func sortedKeys[V any](a, b map[string]V) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	return lists.SortedSet(names)
}

func byName(tools []catalog.Tool) map[string]catalog.Tool {
	named := make(map[string]catalog.Tool, len(tools))
	for _, tool := range tools {
		named[tool.Name] = tool
	}
	return named
}

// sameJSON reports whether two documents are equal, ignoring spacing and the order of keys.
func sameJSON(a, b []byte) bool {
	return bytes.Equal(a, b) || reflect.DeepEqual(decodeJSON(a), decodeJSON(b))
}

func decodeJSON(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // A tool without a schema decodes to nil.
	return value
}

// oneLineJSON writes JSON on one line, with a space after each comma so that a report can wrap it.
func oneLineJSON(data []byte) string {
	var b bytes.Buffer
	_ = json.Indent(&b, data, "", "")
	return strings.NewReplacer(",\n", ", ", "\n", "").Replace(b.String())
}

// appendedTexts returns the text that s appends to tools' results, keyed by the list of tools.
func appendedTexts(s *suite.Suite) map[string]string {
	texts := map[string]string{}
	for _, entry := range s.Append {
		tools := strings.Join(entry.Tools, ", ")
		if texts[tools] != "" {
			texts[tools] += "\n\n"
		}
		texts[tools] += entry.Text
	}
	return texts
}
