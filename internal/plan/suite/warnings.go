package suite

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// This file finds things that are probably typos but could be intended.
// A suite that has them still loads, and lint reports them as warnings.

// A literal is a quoted string that an expression compares with something,
// such as "search" in calls[0].name == "search".
type literal struct {
	at   yamlfile.Position
	text string
	// comparedWith is callName or a variable of [Env]. It is empty for anything else.
	comparedWith string
}

// callName is the field of a call that holds the tool's name.
const callName = "name"

// literals returns the literals of an expression, or nil if it does not compile.
func literals(source string) []literal {
	program, err := compileExpr(source, Env{}, new(exprValidator))
	if err != nil {
		return nil
	}
	var found literalFinder
	ast.Walk(new(program.Node()), &found)
	return found
}

type literalFinder []literal

// Visit collects the literals of x == "a", "a" == x, x != "a", x in ["a", "b"]
// and "a" in found.
func (f *literalFinder) Visit(node *ast.Node) {
	n, ok := (*node).(*ast.BinaryNode)
	if !ok || !slices.Contains([]string{"==", "!=", "in"}, n.Operator) {
		return
	}
	if list, isVariable := n.Right.(*ast.IdentifierNode); isVariable && list.Value == "found" {
		if tool, ok := n.Left.(*ast.StringNode); ok {
			*f = append(*f, literal{text: tool.Value, comparedWith: callName})
		}
		return
	}
	subject, operands := n.Left, []ast.Node{n.Right}
	if list, isList := n.Right.(*ast.ArrayNode); isList {
		operands = list.Nodes
	} else if _, stringFirst := n.Left.(*ast.StringNode); stringFirst && n.Operator != "in" {
		subject, operands = n.Right, []ast.Node{n.Left}
	}
	for _, operand := range operands {
		if text, ok := operand.(*ast.StringNode); ok {
			*f = append(*f, literal{text: text.Value, comparedWith: subjectName(subject)})
		}
	}
}

// subjectName returns the value for [literal.comparedWith].
func subjectName(node ast.Node) string {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if n.Value != callName { // a bare "name" is a variable that the user declared
			return n.Value
		}
	case *ast.MemberNode:
		field, ok := n.Property.(*ast.StringNode)
		if ok && field.Value == callName && n.Node.Type() == reflect.TypeFor[EnvCall]() {
			return callName
		}
	}
	return ""
}

// readExpr reads an expression, and saves its literals for [File.CheckLiterals].
func (l *loader) readExpr(v value) string {
	source := readCompilable(v, "expression", newExpr)
	for _, found := range literals(source) {
		found.at = v.At
		l.literals = append(l.literals, found)
	}
	return source
}

// CheckLiterals finds the expressions that compare a tool name, case id, category
// or mode with a value that does not exist, such as mode == "egaer". If the
// server's tools are not given, it does not check tool names.
func (f *File) CheckLiterals(tools []string) (warnings yamlfile.Problems) {
	s := &f.Suite
	known := map[string][]string{"mode": {string(Eager), string(Deferred)}}
	needs := slices.Clone(s.NeedsTools)
	for _, c := range s.Cases {
		known["id"] = append(known["id"], c.ID)
		known["category"] = append(known["category"], c.Category)
		needs = append(needs, c.NeedsTools...)
	}
	if len(tools) > 0 {
		known[callName] = slices.Concat(tools, s.ToolNames())
	}
	owners := map[string]string{callName: "tool", "id": "case", "category": "case", "mode": "row"}
	for _, l := range f.literals {
		possible := known[l.comparedWith]
		unknown := possible != nil && l.text != "" && !slices.Contains(possible, l.text)
		mayBeMissing := l.comparedWith == callName && s.listedIn(needs, l.text)
		if unknown && !mayBeMissing {
			warnings.Add(l.at, "no %s has the %s %q%s", owners[l.comparedWith], l.comparedWith, l.text, didYouMean(l.text, possible))
		}
	}
	return warnings
}

var anyPlaceholder = regexp.MustCompile(`\{\{ *[A-Za-z_]\w* *\}\}`)

// checkPlaceholders warns about each placeholder in text other than those that
// are supported there, and returns the text.
func (l *loader) checkPlaceholders(v value, text string, supported ...string) string {
	found := anyPlaceholder.FindAllString(text, -1)
	for _, placeholder := range lists.SortedSet(found) {
		if !slices.Contains(supported, placeholder) {
			l.Placeholders.Add(v.At, "%s goes to the model as it is; only %s is filled in here", placeholder, strings.Join(supported, " or "))
		}
	}
	return text
}

// readPrompt reads a case's prompt. A real prompt may quote a template with
// {{braces}}, so this warns only about the placeholders that suites use elsewhere.
func (l *loader) readPrompt(v value) string { return l.checkNoPlaceholders(v, v.NonBlank()) }

// checkNoPlaceholders warns about each of a suite's placeholders in text, and returns the text.
func (l *loader) checkNoPlaceholders(v value, text string) string {
	for _, placeholder := range []string{hostToolsPlaceholder, instructionsPlaceholder, refPlaceholder} {
		if strings.Contains(text, placeholder) {
			l.Placeholders.Add(v.At, "%s goes to the model as it is; a %s has no placeholders", placeholder, kindOfText(v))
		}
	}
	return text
}

func kindOfText(v value) string {
	if v.Name == "prompt" {
		return "prompt"
	}
	return "history"
}
