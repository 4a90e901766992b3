// Package arguments checks a call's arguments against its tool's JSON Schema.
//
// Schemas come from recordings, which are not trusted. A $ref to a file or a
// URL is therefore never loaded.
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
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/wire/schema"
)

// A Checker checks arguments against schemas, and compiles each schema only
// once. Its zero value is ready for use by one goroutine.
type Checker struct {
	compiled map[string]*jsonschema.Schema // The value is nil if the schema does not compile.
}

// Problem returns one line that says how the arguments violate the schema, or
// "" if they satisfy it. A schema that is missing or does not compile is not the
// model's mistake, so then any JSON object is accepted.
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

// Problem is like [Checker.Problem] for a schema that is already compiled. A nil
// schema accepts any JSON object.
func Problem(schema *jsonschema.Schema, arguments string) string {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(arguments))
	if err != nil {
		return "the arguments are not valid JSON"
	}
	if _, isObject := value.(map[string]any); !isObject {
		return "the arguments are not a JSON object"
	}
	if schema == nil {
		return ""
	}
	violation, isInvalid := errors.AsType[*jsonschema.ValidationError](schema.Validate(value))
	if !isInvalid {
		return ""
	}
	reasons := describe(violation)
	if len(reasons) > maxReasons {
		reasons = append(reasons[:maxReasons], fmt.Sprintf("and %d more", len(reasons)-maxReasons))
	}
	return strings.Join(reasons, "; ")
}

// maxReasons is the number of violations that a problem spells out.
const maxReasons = 3

var english = message.NewPrinter(language.English)

// describe returns one line for each specific cause of a failed validation,
// sorted and without repeats. The validator visits properties in random order,
// so sorting keeps reports stable.
func describe(violation *jsonschema.ValidationError) []string {
	var reasons []string
	for _, cause := range schema.Causes(violation) {
		if extra, ok := cause.ErrorKind.(*kind.AdditionalProperties); ok {
			slices.Sort(extra.Properties)
		}
		reason := cause.ErrorKind.LocalizedString(english)
		if len(cause.InstanceLocation) > 0 {
			reason = strings.Join(cause.InstanceLocation, ".") + ": " + reason
		}
		reasons = append(reasons, reason)
	}
	return lists.SortedSet(reasons)
}
