package plan

import (
	"bytes"
	"encoding/json"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/wire"
	"github.com/tooltape/tooltape/internal/wire/schema"
)

// A Revision is a version of the rules by which requests are built from a plan.
//
// Answers are looked up by their requests, so a recording keeps the revision
// that it was made with. To change a request, add a revision, and make the
// change only for that revision and later ones.
type Revision int

const (
	// Revision1 is the first release's. Its plans have no "revision" field.
	Revision1 Revision = iota
	// Revision2 gives every object schema its properties, and keeps every branch
	// of a union at the top of a schema. It reads an MCP server's list past an
	// empty cursor, and leaves out the tools that only an app may see.
	// It mends the calls that it sends back, and answers those in a later choice.
	// It fills in {{instructions}}.
	Revision2

	// LatestRevision is the revision of a new recording.
	LatestRevision = Revision2
)

// SentSchema returns a tool's parameters as requests with these settings carry
// them. A provider rejects a whole request for one bad schema, so this fixes
// what it is known to reject. Everything else stays unchanged and in order.
func (s Settings) SentSchema(parameters json.RawMessage) json.RawMessage {
	limits := providers.OpenAI.Limits
	if s.API == "anthropic" {
		limits = providers.Anthropic.Limits
	}
	if s.Revision >= Revision2 {
		parameters = schema.MergeBranches(parameters)
	}
	parameters = schema.FixRoot(parameters, limits.BannedAtRoot)
	if limits.NeedsItems {
		parameters = schema.AddItems(parameters)
	}
	if s.Revision >= Revision2 {
		parameters = schema.AddProperties(parameters, limits.NeedsProperties)
	}
	return parameters
}

// SystemPrompt returns the system prompt that is sent for a row of the plan's suite.
func (p *Plan) SystemPrompt(r suite.Row) string {
	if p.Settings.Revision >= Revision2 {
		return p.Suite.SystemPrompt(r)
	}
	return p.Suite.SystemThenInstructions(r)
}

// Answerable returns a turn with only the calls that a run with these settings answers.
func (s Settings) Answerable(turn wire.Turn) wire.Turn {
	if s.Revision >= Revision2 {
		return turn
	}
	return turn.FirstChoice()
}

// ToolsSentDifferently returns the names of the plan's tools whose schemas
// another revision would send differently.
func (p *Plan) ToolsSentDifferently(other Revision) (names []string) {
	if other == p.Settings.Revision {
		return nil
	}
	otherSettings := p.Settings
	otherSettings.Revision = other
	for _, tool := range p.tools() {
		if !bytes.Equal(p.Settings.SentSchema(tool.Parameters), otherSettings.SentSchema(tool.Parameters)) {
			names = append(names, tool.Name)
		}
	}
	return lists.SortedSet(names)
}

// BuiltUnlike reports whether a recording with the other settings would have
// different requests for this plan, because of its revision or its cache marks.
func (p *Plan) BuiltUnlike(other Settings) bool {
	return p.Settings.CacheMarks != other.CacheMarks || len(p.ToolsSentDifferently(other.Revision)) > 0
}

// tools returns every tool that the plan's requests can offer.
func (p *Plan) tools() []catalog.Tool {
	switch {
	case p.Suite != nil:
		return append(p.Suite.AllTools(), p.Suite.Crowd.Definitions()...)
	case p.Sweep != nil && p.Sweep.Catalog != nil:
		return sweep.New(p.Sweep.Catalog).AllTools()
	}
	return nil
}
