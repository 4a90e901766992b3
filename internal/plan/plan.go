// Package plan is what the runner writes into a cassette's manifest and the
// analyzer reads back: all that is needed to rebuild a run's requests and to
// grade its answers. Its JSON is part of the cassette format.
package plan

import (
	"encoding/json"
	"fmt"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/wire"
)

// A Plan describes a sweep or a suite.
type Plan struct {
	Settings Settings `json:"settings"`
	// Fingerprint is a hash of all that shapes the requests.
	Fingerprint string `json:"fingerprint"`
	Sweep       *Sweep `json:"sweep,omitempty"`
	Suite       *Suite `json:"suite,omitempty"`
}

// Settings are what sweeps and suites have in common.
type Settings struct {
	API         string          `json:"api"` // chat, responses or anthropic
	Model       string          `json:"model"`
	Temperature *float64        `json:"temperature,omitempty"`
	MaxTokens   int             `json:"max_tokens,omitempty"`
	ExtraBody   json.RawMessage `json:"extra_body,omitempty"`
	Price       *Price          `json:"price,omitempty"`
}

// A Price is what a million tokens cost.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	Cached float64 `json:"cached"`
}

// Cost returns what u costs at this price.
func (p Price) Cost(u wire.Usage) float64 {
	return (float64(u.Prompt-u.Cached)*p.Input + float64(u.Cached)*p.Cached + float64(u.Completion)*p.Output) / 1e6
}

// A Sweep is the catalog and the levels of a sweep.
type Sweep struct {
	// Grids holds the levels of each run that planned new items. The sweep's
	// items are their union.
	Grids []sweep.Levels `json:"grids"`
	// Private catalogs have their text withheld from all output.
	Private       bool             `json:"private,omitempty"`
	CatalogSHA256 string           `json:"catalog_sha256"`
	Catalog       *catalog.Catalog `json:"catalog"`
}

// A Suite is a resolved suite and the rows of it that were planned.
type Suite struct {
	// Selections holds the choice of each run that planned new rows.
	Selections []suite.Selection `json:"selections"`
	MaxTurns   int               `json:"max_turns"`
	suite.Suite
}

// Planned returns the rows of all the runs, in plan order.
func (s *Suite) Planned() []suite.Row { return s.Rows(s.Selections...) }

// Of returns the plan in a manifest, or nil for plain traffic.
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
