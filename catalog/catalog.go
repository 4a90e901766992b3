// Package catalog reads the tools that a model is offered.
//
// A [Catalog] groups tools into families of look-alikes, and gives each tool the
// requests for which it is the right choice. Use [Builtin] or [Load] to get one.
// [LoadTools] reads a plain list of tools.
package catalog

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// A Tool is a function that a model may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Parameters is a JSON Schema for the arguments.
	Parameters json.RawMessage `json:"parameters,omitempty"`
}

// A Catalog is the set of tools from which a sweep builds its tool lists.
type Catalog struct {
	Version string   `json:"version"`
	Domains []Domain `json:"domains"`
}

// A Domain groups the families of one subject, such as banking.
type Domain struct {
	ID       string   `json:"id"`
	Families []Family `json:"families"`
}

// A Family groups tools that do the same job and differ in one detail, such as
// booking an economy seat and booking a business seat.
type Family struct {
	ID string `json:"id"`
	// DescriptionTerse describes the job without telling the variants apart.
	DescriptionTerse string    `json:"description_terse,omitempty"`
	Variants         []Variant `json:"variants"`
}

// A Variant is one tool of a family, with requests that only this tool can serve.
type Variant struct {
	Name string `json:"name"`
	// Qualifier is the detail that sets this variant apart, such as "economy".
	Qualifier   string `json:"qualifier"`
	Description string `json:"description"`
	// Parameters maps each parameter's name to its JSON Schema.
	Parameters json.RawMessage `json:"parameters"`
	Required   []string        `json:"required"`
	// Query is a request that states the qualifier.
	Query string `json:"query"`
	// QueryArguments is a JSON object with the arguments of the call that answers
	// Query. It may be nil. A sweep sends it in earlier calls, and never grades by it.
	QueryArguments json.RawMessage `json:"query_arguments,omitempty"`
	// QueryImplied is a request from which the model must infer the qualifier.
	QueryImplied string `json:"query_implied,omitempty"`
}

// SHA256 returns a hash of the catalog's content in hexadecimal. The order of
// tools and parameters affects the hash. The file's format and layout do not.
func (c *Catalog) SHA256() string {
	// Marshal fails only on parameters that are not JSON, which Load never returns.
	data, _ := json.Marshal(c)
	content := jsontext.Value(data)
	_ = content.Format() // so that equal strings are escaped in the same way
	return fmt.Sprintf("%x", sha256.Sum256(content))
}
