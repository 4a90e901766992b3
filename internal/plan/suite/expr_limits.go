package suite

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// The expr library limits memory but not time. To limit time, each expression is
// rewritten so that its values pass through a function called $charge, which
// subtracts their size from a budget and fails when the budget runs out.

// An exprValidator rejects the syntax that could get around the budget.
type exprValidator struct{ err error }

func (v *exprValidator) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if strings.HasPrefix(n.Value, "$") {
			v.err = fmt.Errorf("unknown name %s", n.Value)
		}
	case *ast.VariableDeclaratorNode:
		if strings.HasPrefix(n.Name, "$") {
			v.err = fmt.Errorf("the name %s is reserved", n.Name)
		}
	case *ast.CallNode: // a call of an allowed function is a BuiltinNode
		v.err = fmt.Errorf("unknown function %s%s", n.Callee, didYouMean(n.Callee.String(), builtins))
	case *ast.BinaryNode:
		if n.Operator != "matches" {
			return
		}
		if pattern, ok := n.Right.(*ast.StringNode); !ok {
			v.err = errors.New("the pattern after matches must be a quoted string")
		} else if _, err := compilePattern(pattern.Value); err != nil {
			v.err = err
		}
	}
}

// A budgetedEnv is an [Env] that also has the $charge function.
type budgetedEnv struct {
	Env
	Charge func(any) (any, error) `expr:"$charge"`
}

// A chargeInserter wraps a call of $charge around every value that may be large,
// and around the result of every step of a loop.
type chargeInserter struct{}

func (chargeInserter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.PredicateNode: // the body of a loop
		node = &n.Node
	case *ast.IdentifierNode, *ast.PointerNode, *ast.BuiltinNode, *ast.ArrayNode:
	case *ast.BinaryNode:
		if n.Operator != ".." { // a range, such as 1..1000, builds a list
			return
		}
	default:
		return
	}
	ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: "$charge"}, Arguments: []ast.Node{*node}})
}

// A workBudget is the amount of work that an expression may still do.
type workBudget int

// charge subtracts the size of a value from the budget, and returns the value unchanged.
// Every variable that an expression reads passes through here, so it also refuses unknown usage.
func (b *workBudget) charge(value any) (any, error) {
	if usage, isUsage := value.(EnvUsage); isUsage && usage.Unknown {
		return nil, errors.New("usage is unknown, because the provider reported no token counts")
	}
	b.subtract(reflect.ValueOf(value))
	if *b < 0 {
		return nil, errors.New("the expression does too much work")
	}
	return value, nil
}

func (b *workBudget) subtract(v reflect.Value) {
	*b--
	switch v.Kind() {
	case reflect.String:
		*b -= workBudget(v.Len() / 32)
	case reflect.Interface:
		b.subtract(v.Elem())
	case reflect.Slice:
		for i := 0; i < v.Len() && *b >= 0; i++ {
			b.subtract(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			b.subtract(v.Field(i))
		}
	case reflect.Map:
		for entries := v.MapRange(); *b >= 0 && entries.Next(); {
			b.subtract(entries.Key())
			b.subtract(entries.Value())
		}
	}
}
