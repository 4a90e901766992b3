package schema

import "github.com/santhosh-tekuri/jsonschema/v6"

// Causes returns the most specific errors behind a failed validation, which are
// the leaves of its tree of causes. Their order varies from run to run, because
// the validator visits properties in map order.
func Causes(err *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if len(err.Causes) == 0 {
		return []*jsonschema.ValidationError{err}
	}
	var leaves []*jsonschema.ValidationError
	for _, cause := range err.Causes {
		leaves = append(leaves, Causes(cause)...)
	}
	return leaves
}
