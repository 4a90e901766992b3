// Package plan describes a sweep or a suite fully enough to rebuild its requests
// and grade its answers. The runner writes a plan into the cassette's manifest,
// and the analyzer reads it back. Its JSON is part of the cassette format.
package plan

import (
	"encoding/json"
	"fmt"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/plan/sweep"
)

// A Plan describes a sweep, a suite or an inquiry. Only one of Sweep, Suite and Blame is set.
type Plan struct {
	Settings Settings `json:"settings"`
	// Fingerprint is a hash of everything that the requests are built from.
	Fingerprint string `json:"fingerprint"`
	Sweep       *Sweep `json:"sweep,omitempty"`
	Suite       *Suite `json:"suite,omitempty"`
	Blame       *Blame `json:"blame,omitempty"`
}

// Settings say which model is called, how, and at what price.
type Settings struct {
	API         string          `json:"api"` // chat, responses or anthropic
	Model       string          `json:"model"`
	Temperature *float64        `json:"temperature,omitempty"`
	MaxTokens   int             `json:"max_tokens,omitempty"`
	ExtraBody   json.RawMessage `json:"extra_body,omitempty"`
	Price       *Price          `json:"price,omitempty"`
	// System is a sweep's system prompt. A suite has its own.
	System string `json:"system,omitempty"`
	// APIVersion is the api-version parameter of an Azure URL. It is part of every request.
	APIVersion string `json:"api_version,omitempty"`
	// Revision says by which rules the requests are built.
	Revision Revision `json:"revision,omitempty"`
	// CacheMarks is true if the requests carry the cache fields of OpenAI's own API.
	CacheMarks bool `json:"cache_marks,omitempty"`
}

// A Sweep is the plan of a sweep. It holds the catalog and the levels to run.
type Sweep struct {
	// Grids holds the levels of each run that added items. The sweep has every
	// item that is in any of the grids.
	Grids []sweep.Levels `json:"grids"`
	// Private is true if the catalog's text must be kept out of all output.
	Private       bool             `json:"private,omitempty"`
	CatalogSHA256 string           `json:"catalog_sha256"`
	Catalog       *catalog.Catalog `json:"catalog"`
}

// A Suite is the plan of an eval. It holds the user's suite, with the server's tools
// filled in, and says which rows to run.
type Suite struct {
	// Selections holds the cases, modes and reps of each run that added rows.
	Selections []suite.Selection `json:"selections"`
	MaxTurns   int               `json:"max_turns"`
	suite.Suite
}

// Planned returns every row that any run selected, in the order they are saved.
func (s *Suite) Planned() []suite.Row { return s.Rows(s.Selections...) }

// Of returns the plan in a manifest. It returns nil if the recording was not made
// by sweep or eval, and so has no plan.
func Of(m cassettes.Manifest) (*Plan, error) {
	if len(m.Plan) == 0 {
		return nil, nil
	}
	p := new(Plan)
	err := json.Unmarshal(m.Plan, p)
	if err == nil && p.Suite != nil {
		err = p.Suite.CheckSize(p.Suite.Selections...)
	}
	if err != nil {
		return nil, fmt.Errorf("the plan in the manifest is damaged: %w", err)
	}
	return p, nil
}

// IsSweep reports whether the plan is for a sweep. A nil plan is not.
func (p *Plan) IsSweep() bool { return p != nil && p.Sweep != nil }
