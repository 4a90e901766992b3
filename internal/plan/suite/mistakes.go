package suite

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/tooltape/tooltape/internal/wire/schema"
)

// A SchemaMistake is a place where a document is not valid JSON Schema.
type SchemaMistake struct {
	// At holds the keys and indexes that lead to the place.
	At     []string
	Reason string
}

// SchemaMistakes checks a tool's schema against the meta-schema of its draft, and
// compiles it. It returns one mistake for each place, in a fixed order. Regular
// expressions and references to other documents are left to the provider.
func SchemaMistakes(data json.RawMessage) (mistakes []SchemaMistake) {
	_, err := compileDocument(data, anyPattern)
	if _, isRemote := errors.AsType[*jsonschema.LoadURLError](err); err == nil || isRemote {
		return nil
	}
	violation := metaSchemaViolation(err)
	if violation == nil {
		return []SchemaMistake{{Reason: strings.ReplaceAll(err.Error(), schemaURL, "")}}
	}
	english := message.NewPrinter(language.English)
	for _, cause := range schema.Causes(violation) {
		mistakes = append(mistakes, SchemaMistake{At: cause.InstanceLocation, Reason: cause.ErrorKind.LocalizedString(english)})
	}
	// A value that fits none of several forms has a cause for each. The last in
	// alphabetical order is kept, since "value must be one of" says the most.
	slices.SortFunc(mistakes, func(a, b SchemaMistake) int {
		return cmp.Or(slices.Compare(a.At, b.At), strings.Compare(b.Reason, a.Reason))
	})
	return slices.CompactFunc(mistakes, func(a, b SchemaMistake) bool { return slices.Equal(a.At, b.At) })
}

// metaSchemaViolation returns the way in which a schema broke its meta-schema,
// or nil if err is another error of the compiler.
func metaSchemaViolation(err error) *jsonschema.ValidationError {
	invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err)
	if !ok {
		return nil
	}
	violation, _ := errors.AsType[*jsonschema.ValidationError](invalid.Err)
	return violation
}
