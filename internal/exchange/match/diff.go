package match

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Difference is a place where two requests do not match.
type Difference struct {
	// Path says where the difference is. It is a JSONPath into the body, such as
	// $.model, or words such as "method" or "query".
	Path string
	// Tool is the name of the tool whose definition differs, or "".
	Tool string
	// Recorded and Now are decoded JSON values, or Absent.
	Recorded, Now any
}

// Absent stands for a value that one side does not have.
type Absent struct{}

// Differences lists the places where the request now differs from the recorded
// one. It leaves out whatever the rules ignore.
func (rules Rules) Differences(recorded, now Request) []Difference {
	var d differ
	d.compare("method", "", recorded.Method, now.Method)
	d.compare("path", "", rules.Path(recorded.URL), rules.Path(now.URL))
	d.compare("query", "", rules.Query(recorded.URL), rules.Query(now.URL))

	a, aIsJSON := rules.document(recorded.Body)
	b, bIsJSON := rules.document(now.Body)
	if aIsJSON && bIsJSON {
		d.compare("$", "", a, b)
		return d
	}
	aParts, aIsForm := rules.parts(recorded)
	bParts, bIsForm := rules.parts(now)
	if aIsForm && bIsForm {
		d.compare("form", "", formDocument(aParts), formDocument(bParts))
		return d
	}
	d.compare("body", "", rules.masked(string(recorded.Body)), rules.masked(string(now.Body)))
	return d
}

// formDocument gives multipart fields the shape of decoded JSON, for comparing.
func formDocument(parts []part) (document []any) {
	for _, p := range parts {
		document = append(document, map[string]any{"name": p.Name, "filename": p.File, "type": p.Type, "content": p.Content})
	}
	return document
}

// A differ collects differences. In its methods, a is the recorded value and b is
// the new one.
type differ []Difference

func (d *differ) compare(path, tool string, a, b any) {
	switch a := a.(type) {
	case map[string]any:
		if b, ok := b.(map[string]any); ok {
			d.objects(path, tool, a, b)
			return
		}
	case []any:
		if b, ok := b.([]any); ok {
			d.arrays(path, tool, a, b)
			return
		}
	}
	if !reflect.DeepEqual(a, b) {
		*d = append(*d, Difference{path, tool, a, b})
	}
}

// plainName matches the names that a JSONPath can write as .name instead of ["name"].
var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (d *differ) objects(path, tool string, a, b map[string]any) {
	all := maps.Clone(a)
	maps.Copy(all, b)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		step := "[" + strconv.Quote(name) + "]"
		if plainName.MatchString(name) {
			step = "." + name
		}
		d.compare(path+step, tool, member(a, name), member(b, name))
	}
}

func member(object map[string]any, name string) any {
	if value, ok := object[name]; ok {
		return value
	}
	return Absent{}
}

func (d *differ) arrays(path, tool string, a, b []any) {
	if aNames, bNames := toolNames(path, a), toolNames(path, b); aNames != nil && bNames != nil {
		d.tools(path, a, b, aNames, bNames)
		return
	}
	// Drop the equal elements at the end, so that an inserted message shows as one
	// difference and not as a change to every message after it.
	for len(a) != len(b) && len(a) > 0 && len(b) > 0 && reflect.DeepEqual(a[len(a)-1], b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	for i := range max(len(a), len(b)) {
		d.compare(fmt.Sprintf("%s[%d]", path, i), tool, element(a, i), element(b, i))
	}
}

func element(array []any, i int) any {
	if i < 0 || i >= len(array) {
		return Absent{}
	}
	return array[i]
}

// tools compares two lists of tool definitions by name instead of by position, so
// that adding one tool does not make every later tool look changed.
func (d *differ) tools(path string, a, b []any, aNames, bNames []string) {
	aPositions, bPositions := positions(aNames), positions(bNames)
	var aShared, bShared []string
	for i, name := range bNames {
		d.compare(fmt.Sprintf("%s[%d]", path, i), name, element(a, aPositions[name]-1), b[i])
		if aPositions[name] > 0 {
			bShared = append(bShared, name)
		}
	}
	for i, name := range aNames {
		if bPositions[name] > 0 {
			aShared = append(aShared, name)
		} else {
			d.compare(fmt.Sprintf("%s[%d]", path, i), name, a[i], Absent{})
		}
	}
	d.compare("the order of "+path, "", strings.Join(aShared, ", "), strings.Join(bShared, ", "))
}

// positions maps each name to its position, counted from 1. Looking up a missing
// name therefore gives 0.
func positions(names []string) map[string]int {
	at := make(map[string]int, len(names))
	for i, name := range names {
		at[name] = i + 1
	}
	return at
}

// toolListKeys are the JSON keys under which the providers' APIs list tools.
var toolListKeys = []string{"tools", "functions", "functionDeclarations", "function_declarations"}

// toolNames returns the names of the tools in the array at path. It returns nil if
// the array is not a list of tools, or if two of them have the same name.
func toolNames(path string, array []any) []string {
	key := path[strings.LastIndex(path, ".")+1:]
	if !slices.Contains(toolListKeys, key) {
		return nil
	}
	names := []string{}
	for _, item := range array {
		definition, _ := item.(map[string]any)
		if function, ok := definition["function"].(map[string]any); ok {
			definition = function
		}
		name, ok := definition["name"].(string)
		if !ok {
			name, ok = definition["type"].(string) // A built-in tool, such as web search, has only a type.
		}
		if !ok {
			return nil
		}
		names = append(names, name)
	}
	if len(positions(names)) < len(names) {
		return nil
	}
	return names
}
