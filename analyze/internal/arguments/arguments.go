// Package arguments checks a call's arguments against its tool's JSON Schema.
//
// Schemas come from recordings, so a $ref to anything outside the schema is
// never loaded, from a file or from the network.
package arguments

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/wire/schema"
)

// A Checker compiles each schema once. Its zero value is ready for use by one goroutine.
type Checker struct {
	compiled map[string]*jsonschema.Schema // nil for one that does not compile
}

// Problem says in a line how arguments break schema, or is empty if they do
// not. A schema that is missing or does not compile is no fault of the model's,
// and asks only for a JSON object.
func (c *Checker) Problem(schema json.RawMessage, arguments string) string {
	compiled, seen := c.compiled[string(schema)]
	if !seen {
		if c.compiled == nil {
			c.compiled = map[string]*jsonschema.Schema{}
		}
		compiled, _ = suite.CompileSchema(schema)
		c.compiled[string(schema)] = compiled
	}
	return Problem(compiled, arguments)
}

var english = message.NewPrinter(language.English)

// Problem is [Checker.Problem] for a schema that is already compiled, or nil.
func Problem(schema *jsonschema.Schema, arguments string) string {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(arguments))
	if err != nil {
		return "the arguments are not valid JSON"
	}
	if _, ok := value.(map[string]any); !ok {
		return "the arguments are not a JSON object"
	}
	if schema == nil {
		return ""
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value))
	if !ok {
		return ""
	}
	// The validator visits properties in map order.
	reasons := describe(invalid)
	slices.Sort(reasons)
	if reasons = slices.Compact(reasons); len(reasons) > 3 {
		reasons = append(reasons[:3], fmt.Sprintf("and %d more", len(reasons)-3))
	}
	return strings.Join(reasons, "; ")
}

// describe returns one line for each specific cause of a failed validation.
func describe(invalid *jsonschema.ValidationError) []string {
	var reasons []string
	for _, cause := range schema.Causes(invalid) {
		if extra, ok := cause.ErrorKind.(*kind.AdditionalProperties); ok {
			slices.Sort(extra.Properties)
		}
		reason := cause.ErrorKind.LocalizedString(english)
		if len(cause.InstanceLocation) > 0 {
			reason = strings.Join(cause.InstanceLocation, ".") + ": " + reason
		}
		reasons = append(reasons, reason)
	}
	return reasons
}
