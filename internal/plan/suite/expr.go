package suite

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"
)

// An Env holds the variables that an expression can use. They describe one row.
type Env struct {
	Calls []EnvCall `expr:"calls"` // in order, without the provider's tool searches
	Text  string    `expr:"text"`  // everything that the assistant wrote, with a newline between turns
	// Results holds the text that answered each call, in order.
	Results []string `expr:"results"`
	Usage   EnvUsage `expr:"usage"`
	// Found names the tools that the provider's tool searches found.
	Found []string `expr:"found"`

	ID       string `expr:"id"` // the case's id
	Category string `expr:"category"`
	Mode     string `expr:"mode"`
}

// An EnvCall is one tool call that the model made.
type EnvCall struct {
	Name string `expr:"name"`
	// Arguments holds the decoded arguments. It is nil if they are not a JSON object.
	Arguments map[string]any `expr:"arguments"`
	Turn      int            `expr:"turn"` // from 1
}

// EnvUsage counts the tokens of all of a row's turns.
type EnvUsage struct {
	Input  int `expr:"input"` // including the cached tokens
	Cached int `expr:"cached"`
	Output int `expr:"output"`
	// Unknown means that a turn came without counts. An expression that reads the usage then fails.
	Unknown bool `expr:"-"`
}

// An expression may come from someone else's cassette, so these limit what it can cost.
const (
	maxExprBytes       = 4096
	maxExprNodes       = 500
	maxExprWork        = 2_000_000 // values read, counting each 32 bytes of text as a value
	maxExprAllocations = 1_000_000 // allocations, as the expr library counts them
)

// builtins lists the functions that an expression may call. None of them reads
// the clock or a file, and the time that each takes grows in proportion to the
// size of its arguments and result.
var builtins = strings.Fields(`all any none one count filter map find findIndex findLast findLastIndex
	sum min max mean median abs ceil floor round int float string type len first last get take concat flatten
	reverse sort sortBy trim trimPrefix trimSuffix upper lower split join indexOf lastIndexOf hasPrefix hasSuffix
	toJSON fromJSON`)

// An Expr is a compiled condition over an [Env]. It is safe for concurrent use.
type Expr struct {
	source  string
	program *vm.Program
}

// newExpr compiles an expression, and checks its names and types against [Env].
func newExpr(source string) (*Expr, error) {
	if len(source) > maxExprBytes {
		return nil, fmt.Errorf("the expression is longer than %d bytes", maxExprBytes)
	}
	// Compile twice. The calls that count work hide the types of values from the
	// type checker, so the first pass checks the expression without them.
	validator := new(exprValidator)
	_, err := compileExpr(source, Env{}, validator, expr.AsBool())
	if err := cmp.Or(validator.err, err); err != nil {
		return nil, err
	}
	program, err := compileExpr(source, budgetedEnv{}, chargeInserter{})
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

// Eval reports whether the expression is true. It returns an error if an index is
// out of range, a value has the wrong type, or the expression does too much work.
func (e *Expr) Eval(env Env) (bool, error) {
	budget := workBudget(maxExprWork)
	machine := vm.VM{MemoryBudget: maxExprAllocations}
	value, err := machine.Run(e.program, budgetedEnv{env, budget.charge})
	if err != nil {
		return false, exprError(err)
	}
	result, ok := value.(bool)
	if !ok {
		return false, errors.New("the result is neither true nor false")
	}
	return result, nil
}

// exprError rewords an error of the expr library for the user. It replaces Go type
// names, and drops the copy of the source that the library prints under the message.
func exprError(err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return errors.New(strings.NewReplacer("suite.EnvCall", "call", "suite.EnvUsage", "usage",
			"maximum allowed nodes", fmt.Sprint("the limit of ", maxExprNodes, " nodes")).Replace(located.Message))
	}
	return err
}
