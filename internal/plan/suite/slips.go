package suite

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// This file finds what is probably a slip but could be meant, and so is left
// for lint to point out.

// A literal is a quoted string that an expression compares with something.
type literal struct {
	Position
	// Of is "name", for a call's, or a name in [Env].
	Of, Value string
}

// literals returns those of an expression, or none if it does not compile.
func literals(source string) []literal {
	program, err := compileExpr(source, Env{}, new(exprRules))
	if err != nil {
		return nil
	}
	var found literalFinder
	ast.Walk(new(program.Node()), &found)
	return found
}

type literalFinder []literal

func (f *literalFinder) Visit(node *ast.Node) {
	n, ok := (*node).(*ast.BinaryNode)
	if !ok || !slices.Contains([]string{"==", "!=", "in"}, n.Operator) {
		return
	}
	subject, values := n.Left, []ast.Node{n.Right}
	if list, isList := n.Right.(*ast.ArrayNode); isList {
		values = list.Nodes
	} else if _, reversed := n.Left.(*ast.StringNode); reversed && n.Operator != "in" {
		subject, values = n.Right, []ast.Node{n.Left}
	}
	for _, value := range values {
		if text, ok := value.(*ast.StringNode); ok {
			*f = append(*f, literal{Of: subjectName(subject), Value: text.Value})
		}
	}
}

func subjectName(node ast.Node) string {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if n.Value != "name" { // which would be a variable
			return n.Value
		}
	case *ast.MemberNode:
		if field, ok := n.Property.(*ast.StringNode); ok && field.Value == "name" && n.Node.Type() == reflect.TypeFor[EnvCall]() {
			return "name"
		}
	}
	return ""
}

// expr reads an expression and notes its literals.
func (l *loader) expr(v value) string {
	source := compiled(v, "expression", newExpr)
	for _, found := range literals(source) {
		found.Position = v.at
		l.literals = append(l.literals, found)
	}
	return source
}

// CheckLiterals finds the expressions that compare a call's name, or the row's
// id, category or mode, with a string that it is not expected to be. Without
// the server's tools, it passes over names.
func (f *File) CheckLiterals(tools []string) (slips Problems) {
	s := &f.Suite
	known := map[string][]string{"mode": {string(Eager), string(Deferred)}}
	needs := slices.Clone(s.NeedsTools)
	for _, c := range s.Cases {
		known["id"], known["category"] = append(known["id"], c.ID), append(known["category"], c.Category)
		needs = append(needs, c.NeedsTools...)
	}
	if len(tools) > 0 {
		known["name"] = slices.Concat(tools, s.ToolNames())
	}
	for _, l := range f.literals {
		if values := known[l.Of]; values == nil || l.Value == "" || slices.Contains(values, l.Value) || l.Of == "name" && s.covers(needs, l.Value) {
			continue
		}
		owner := map[string]string{"name": "tool", "id": "case", "category": "case", "mode": "row"}[l.Of]
		slips = append(slips, Problem{l.Position, fmt.Sprintf("no %s has the %s %q%s", owner, l.Of, l.Value, suggest(l.Value, known[l.Of]))})
	}
	return slips
}

var placeholder = regexp.MustCompile(`\{\{ *[A-Za-z_]\w* *\}\}`)

// filledIn notes the placeholders in v's text other than mark, which is the one
// that is filled in there.
func (l *loader) filledIn(v value, text, mark string) string {
	for _, found := range slices.Compact(slices.Sorted(slices.Values(placeholder.FindAllString(text, -1)))) {
		if found != mark {
			message := fmt.Sprintf("%s goes to the model as it is; only %s is filled in here", found, mark)
			l.Placeholders = append(l.Placeholders, Problem{v.at, message})
		}
	}
	return text
}

// prompt reads a prompt. A user may well type a template, so only the suite's
// own placeholders are slips there.
func (l *loader) prompt(v value) string {
	text := v.filled()
	for _, mark := range []string{hostToolsMark, refMark} {
		if strings.Contains(text, mark) {
			l.Placeholders = append(l.Placeholders, Problem{v.at, mark + " goes to the model as it is; a prompt has no placeholders"})
		}
	}
	return text
}
