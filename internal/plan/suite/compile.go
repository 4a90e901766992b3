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

	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/wire/schema"
)

// A CompiledCheck is a [Check] that is ready for grading. The parts that the
// check does not set are nil.
type CompiledCheck struct {
	Name            string
	Required        bool
	When, Expr      *Expr
	Refs            *CompiledRefs
	Forbid, Require *CompiledPatterns
}

// CompiledRefs is a [Refs] whose JSONPath has been parsed.
type CompiledRefs struct {
	Tool     string
	Argument *jsonpath.Path
}

// CompiledPatterns is a [Patterns] whose regular expressions have been compiled.
type CompiledPatterns struct {
	Text      *regexp.Regexp // nil if not set
	Arguments []ToolPattern  // sorted by tool
}

// A ToolPattern is a regular expression to search for in the arguments of a tool's calls.
type ToolPattern struct {
	Tool    string
	Pattern *regexp.Regexp
}

// Compile prepares a check for grading. It always succeeds for a check that came
// from [Load], but a check from a damaged cassette can fail.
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
		compiled.Text, err = compilePattern(p.Text)
		if err != nil {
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

// maxPatternSize limits the instructions in a compiled pattern, and with them the
// work that matching does for each byte of text.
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

// CompileSchema prepares a JSON Schema for validating arguments. It returns an
// error for a $ref to a file or a URL, and never loads one.
func CompileSchema(data json.RawMessage) (*jsonschema.Schema, error) {
	return compileSchema(data, func(pattern string) (jsonschema.Regexp, error) { return compilePattern(pattern) })
}

// compileIgnoringPatterns compiles a schema that only the provider will use.
// The provider may accept regular expressions that Go does not, so they are not checked.
func compileIgnoringPatterns(data json.RawMessage) (*jsonschema.Schema, error) {
	return compileSchema(data, anyPattern)
}

func anyPattern(string) (jsonschema.Regexp, error) { return regexp.Compile("") }

// schemaURL is the name by which the compiler knows a schema.
const schemaURL = "tooltape:///schema"

// compileDocument returns the compiler's own errors.
func compileDocument(data json.RawMessage, patterns jsonschema.RegexpEngine) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseRegexpEngine(patterns)
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}
	return compiler.Compile(schemaURL)
}

// compileSchema words the compiler's errors for the user.
func compileSchema(data json.RawMessage, patterns jsonschema.RegexpEngine) (*jsonschema.Schema, error) {
	compiled, err := compileDocument(data, patterns)
	if violation := metaSchemaViolation(err); violation != nil {
		return nil, errors.New(oneCause(violation))
	}
	if _, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, errors.New("it refers to another document; only a $ref that starts with # is followed")
	}
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), schemaURL, ""))
	}
	return compiled, nil
}

// oneCause describes one of the causes of a validation error. It picks the last in
// alphabetical order, so that the same schema always gets the same message.
func oneCause(err *jsonschema.ValidationError) string {
	causes := lists.Map(schema.Causes(err), (*jsonschema.ValidationError).Error)
	return slices.Max(causes)
}
