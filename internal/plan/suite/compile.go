package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/theory/jsonpath"
)

// A CompiledCheck is a [Check] that is ready to grade with. What the check
// does not set is nil.
type CompiledCheck struct {
	Name            string
	Required        bool
	When, Expr      *Expr
	Refs            *CompiledRefs
	Forbid, Require *CompiledPatterns
}

// CompiledRefs is [Refs] with its path parsed.
type CompiledRefs struct {
	Tool     string
	Argument *jsonpath.Path
}

// CompiledPatterns is [Patterns] compiled.
type CompiledPatterns struct {
	Text      *regexp.Regexp // nil if not set
	Arguments []ToolPattern  // sorted by tool
}

// A ToolPattern is a regular expression over the arguments of a tool.
type ToolPattern struct {
	Tool    string
	Pattern *regexp.Regexp
}

// Compile prepares a check for grading. It cannot fail on a check that [Load]
// gave, but one from a cassette may be damaged.
func (c Check) Compile() (*CompiledCheck, error) {
	compiled := &CompiledCheck{Name: c.Name, Required: c.Required}
	var errs [5]error
	if c.When != "" {
		compiled.When, errs[0] = newExpr(c.When)
	}
	if c.Expr != "" {
		compiled.Expr, errs[1] = newExpr(c.Expr)
	}
	if c.Refs != nil {
		compiled.Refs = &CompiledRefs{Tool: c.Refs.Tool}
		compiled.Refs.Argument, errs[2] = jsonpath.Parse(c.Refs.Argument)
	}
	compiled.Forbid, errs[3] = c.Forbid.compile()
	compiled.Require, errs[4] = c.Require.compile()
	if err := errors.Join(errs[:]...); err != nil {
		return nil, fmt.Errorf("check %s: %w", c.Name, err)
	}
	return compiled, nil
}

func (p *Patterns) compile() (compiled *CompiledPatterns, err error) {
	if p == nil {
		return nil, nil
	}
	compiled = new(CompiledPatterns)
	if p.Text != "" {
		if compiled.Text, err = compilePattern(p.Text); err != nil {
			return nil, err
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(p.Arguments)) {
		pattern, err := compilePattern(p.Arguments[tool])
		if err != nil {
			return nil, err
		}
		compiled.Arguments = append(compiled.Arguments, ToolPattern{tool, pattern})
	}
	return compiled, nil
}

// maxPatternSize bounds the work that matching does for each byte of text.
const maxPatternSize = 10_000

func compilePattern(pattern string) (*regexp.Regexp, error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	if program, err := syntax.Compile(parsed.Simplify()); err != nil || len(program.Inst) > maxPatternSize {
		return nil, errors.New("the pattern is too large; use smaller counts in {n,m}")
	}
	return regexp.Compile(pattern)
}

// CompileSchema prepares a JSON Schema, such as one of [Expect.Arguments]. It
// follows no $ref to a file or a URL.
func CompileSchema(schema json.RawMessage) (*jsonschema.Schema, error) {
	return compileSchema(schema, func(pattern string) (jsonschema.Regexp, error) { return compilePattern(pattern) })
}

// checkParameters checks a schema that only the provider will use. Its
// patterns need not be ones that Go can match.
func checkParameters(schema json.RawMessage) (*jsonschema.Schema, error) {
	return compileSchema(schema, func(string) (jsonschema.Regexp, error) { return regexp.Compile("") })
}

func compileSchema(schema json.RawMessage, patterns jsonschema.RegexpEngine) (*jsonschema.Schema, error) {
	const name = "tooltape:///schema"
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseRegexpEngine(patterns)
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(name)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return nil, errors.New(firstCause(cause))
		}
	}
	if _, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, errors.New("it refers to another document; only a $ref that starts with # is followed")
	}
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), name, ""))
	}
	return compiled, nil
}

// firstCause returns one line from a tree of causes, always the same one.
func firstCause(err *jsonschema.ValidationError) string {
	if len(err.Causes) == 0 {
		return err.Error()
	}
	var causes []string
	for _, cause := range err.Causes {
		causes = append(causes, firstCause(cause))
	}
	return slices.Max(causes)
}
