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
	// Path is a JSONPath if it begins with $, and otherwise names a part of the request.
	Path string
	// Tool is the name of the tool whose definition holds the place, if any.
	Tool string
	// Recorded and Now are decoded JSON values, or Absent.
	Recorded, Now any
}

// Absent stands for a value that one side does not have.
type Absent struct{}

// Differences lists where now differs from recorded, under the rules.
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

func formDocument(parts []part) (document []any) {
	for _, p := range parts {
		document = append(document, map[string]any{"name": p.Name, "filename": p.File, "type": p.Type, "content": p.Content})
	}
	return document
}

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
	// A shared tail is set aside, so that one inserted message is one difference.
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

// tools pairs definitions by name, so that adding one does not shift the blame
// onto all that follow it.
func (d *differ) tools(path string, a, b []any, aNames, bNames []string) {
	aPlaces, bPlaces := places(aNames), places(bNames)
	var aShared, bShared []string
	for i, name := range bNames {
		d.compare(fmt.Sprintf("%s[%d]", path, i), name, element(a, aPlaces[name]-1), b[i])
		if aPlaces[name] > 0 {
			bShared = append(bShared, name)
		}
	}
	for i, name := range aNames {
		if bPlaces[name] > 0 {
			aShared = append(aShared, name)
		} else {
			d.compare(fmt.Sprintf("%s[%d]", path, i), name, a[i], Absent{})
		}
	}
	d.compare("the order of "+path, "", strings.Join(aShared, ", "), strings.Join(bShared, ", "))
}

// places counts from 1, so that 0 means missing.
func places(names []string) map[string]int {
	at := make(map[string]int, len(names))
	for i, name := range names {
		at[name] = i + 1
	}
	return at
}

// toolNames returns nil unless the array is a list of tools with distinct names.
func toolNames(path string, array []any) []string {
	if !slices.Contains([]string{"tools", "functions", "functionDeclarations", "function_declarations"}, path[strings.LastIndex(path, ".")+1:]) {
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
			name, ok = definition["type"].(string) // a provider's own tool
		}
		if !ok {
			return nil
		}
		names = append(names, name)
	}
	if len(places(names)) < len(names) {
		return nil
	}
	return names
}
