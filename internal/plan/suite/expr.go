package suite

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"
)

// An Env is one row's conversation, as an expression sees it.
type Env struct {
	Calls []EnvCall `expr:"calls"` // in order, without the provider's tool searches
	Text  string    `expr:"text"`  // all that the assistant wrote, a line break between turns
	// Results holds the text that answered each call, in order.
	Results []string `expr:"results"`
	Usage   EnvUsage `expr:"usage"`

	ID       string `expr:"id"` // of the case
	Category string `expr:"category"`
	Mode     string `expr:"mode"`
}

// An EnvCall is a call of a tool.
type EnvCall struct {
	Name string `expr:"name"`
	// Arguments is as encoding/json decodes it, or nil if it is not a JSON object.
	Arguments map[string]any `expr:"arguments"`
	Turn      int            `expr:"turn"` // from 1
}

// EnvUsage counts the tokens of all of a row's turns.
type EnvUsage struct {
	Input  int `expr:"input"` // cached or not
	Cached int `expr:"cached"`
	Output int `expr:"output"`
}

// An expression may come from someone else's cassette, so its cost is bounded.
const (
	maxExprBytes = 4096
	maxExprNodes = 500
	maxExprWork  = 2_000_000 // values touched, where 32 bytes of text count as one
	maxExprBuilt = 1_000_000 // the machine's own count of what it allocates
)

// builtins read no clock and no file, and take time in step with the size of
// their arguments and results.
var builtins = strings.Fields(`all any none one count filter map find findIndex findLast findLastIndex
	sum min max mean median abs ceil floor round int float string type len first last get take concat flatten
	reverse sort sortBy trim trimPrefix trimSuffix upper lower split join indexOf lastIndexOf hasPrefix hasSuffix
	toJSON fromJSON`)

// An Expr is a compiled condition over an [Env]. It is safe for concurrent use.
type Expr struct {
	source  string
	program *vm.Program
}

// newExpr checks an expression's names and types against [Env].
func newExpr(source string) (*Expr, error) {
	if len(source) > maxExprBytes {
		return nil, fmt.Errorf("the expression is longer than %d bytes", maxExprBytes)
	}
	// Metering hides types, so the expression is first checked as it was written.
	rules := new(exprRules)
	_, err := compileExpr(source, Env{}, rules, expr.AsBool())
	if rules.broken != nil {
		return nil, rules.broken
	} else if err != nil {
		return nil, err
	}
	program, err := compileExpr(source, meteredEnv{}, metering{})
	if err != nil {
		return nil, err
	}
	return &Expr{source, program}, nil
}

func compileExpr(source string, env any, visitor ast.Visitor, options ...expr.Option) (*vm.Program, error) {
	options = append(options, expr.Env(env), expr.Patch(visitor), expr.MaxNodes(maxExprNodes), expr.Optimize(false), expr.DisableAllBuiltins())
	for _, name := range builtins {
		options = append(options, expr.EnableBuiltin(name))
	}
	program, err := expr.Compile(source, options...)
	return program, exprError(err)
}

// String returns the expression as it was written.
func (e *Expr) String() string { return e.source }

// Eval reports whether the expression holds. It fails on an index out of
// range, on a value of the wrong type and on too much work.
func (e *Expr) Eval(env Env) (bool, error) {
	left := meter(maxExprWork)
	machine := vm.VM{MemoryBudget: maxExprBuilt}
	value, err := machine.Run(e.program, meteredEnv{env, left.charge})
	if err != nil {
		return false, exprError(err)
	}
	holds, ok := value.(bool)
	if !ok {
		return false, errors.New("the result is neither true nor false")
	}
	return holds, nil
}

// exprError drops the copy of the source that the library draws under a message.
func exprError(err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return errors.New(strings.NewReplacer("suite.EnvCall", "call", "suite.EnvUsage", "usage",
			"maximum allowed nodes", fmt.Sprint("the limit of ", maxExprNodes, " nodes")).Replace(located.Message))
	}
	return err
}

// exprRules refuses what metering could not bound.
type exprRules struct{ broken error }

func (r *exprRules) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if strings.HasPrefix(n.Value, "$") {
			r.broken = fmt.Errorf("unknown name %s", n.Value)
		}
	case *ast.VariableDeclaratorNode:
		if strings.HasPrefix(n.Name, "$") {
			r.broken = fmt.Errorf("the name %s is reserved", n.Name)
		}
	case *ast.CallNode:
		r.broken = fmt.Errorf("unknown function %s%s", n.Callee, suggest(n.Callee.String(), builtins))
	case *ast.BinaryNode:
		if n.Operator != "matches" {
			return
		}
		if pattern, ok := n.Right.(*ast.StringNode); !ok {
			r.broken = errors.New("the pattern after matches must be a quoted string")
		} else if _, err := compilePattern(pattern.Value); err != nil {
			r.broken = err
		}
	}
}

type meteredEnv struct {
	Env
	Charge func(any) (any, error) `expr:"$charge"`
}

// metering passes through $charge every value that may be large, and the
// result of every step of a loop.
type metering struct{}

func (metering) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		node = &n.Node
	case *ast.IdentifierNode, *ast.PointerNode, *ast.BuiltinNode, *ast.ArrayNode:
	case *ast.BinaryNode:
		if n.Operator != ".." {
			return
		}
	default:
		return
	}
	ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: "$charge"}, Arguments: []ast.Node{*node}})
}

// A meter is the work that an expression may still do.
type meter int

func (m *meter) charge(value any) (any, error) {
	if m.weigh(reflect.ValueOf(value)); *m < 0 {
		return nil, errors.New("the expression does too much work")
	}
	return value, nil
}

func (m *meter) weigh(v reflect.Value) {
	*m--
	switch v.Kind() {
	case reflect.String:
		*m -= meter(v.Len() / 32)
	case reflect.Interface:
		m.weigh(v.Elem())
	case reflect.Slice:
		for i := 0; i < v.Len() && *m >= 0; i++ {
			m.weigh(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			m.weigh(v.Field(i))
		}
	case reflect.Map:
		for entries := v.MapRange(); *m >= 0 && entries.Next(); {
			m.weigh(entries.Key())
			m.weigh(entries.Value())
		}
	}
}
