// Package catalog holds what a model is offered: tools, and catalogs of tools
// in families of look-alikes, each with the requests that should select it.
package catalog

import "encoding/json"

// A Tool is a function that a model may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Parameters is a JSON Schema for the arguments.
	Parameters json.RawMessage `json:"parameters,omitempty"`
}

// A Catalog is the pool from which a sweep draws its tool lists.
type Catalog struct {
	Version string   `json:"version"`
	Domains []Domain `json:"domains"`
}

// A Domain is a subject, such as banking. Its families are related.
type Domain struct {
	ID       string   `json:"id"`
	Families []Family `json:"families"`
}

// A Family is a job, done by variants that differ in one qualifier.
type Family struct {
	ID               string    `json:"id"`
	DescriptionTerse string    `json:"description_terse,omitempty"`
	Variants         []Variant `json:"variants"`
}

// A Variant is a tool, with the requests to which it is the only right answer.
type Variant struct {
	Name        string `json:"name"`
	Qualifier   string `json:"qualifier"`
	Description string `json:"description"`
	// Parameters is the properties map of a JSON Schema.
	Parameters json.RawMessage `json:"parameters"`
	Required   []string        `json:"required"`
	// Query names the qualifier; QueryImplied leaves it to be inferred.
	Query        string `json:"query"`
	QueryImplied string `json:"query_implied,omitempty"`
}
