// Package lint finds what would spoil an evaluation before it is paid for: in
// a catalog, a tool list, a suite or the requests of a recording.
//
// [KindOf] tells what a file is. The function for that kind returns a [Report],
// which is written and then checked.
package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// A Severity says whether a finding fails the check.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning" // fails only a strict check
)

// The rules' ids.
const (
	ruleQualifier       = "qualifier"
	ruleLiteralQuery    = "literal-query"
	ruleImpliedQuery    = "implied-query"
	ruleGiveaway        = "giveaway"
	ruleSimilarityOrder = "similarity-order"

	ruleToolName      = "tool-name"
	ruleToolCount     = "tool-count"
	ruleDuplicateTool = "duplicate-tool"
	rulePropertyName  = "property-name"
	ruleSchemaRoot    = "schema-root"
	ruleArrayItems    = "array-items"
	ruleInvalidSchema = "invalid-schema"

	ruleMissingDescription = "missing-description"
	ruleThinDescription    = "thin-description"
	ruleSameDescription    = "same-description"

	ruleUnknownTool   = "unknown-tool"
	ruleUnmeetable    = "unmeetable"
	ruleMissingStub   = "missing-stub"
	ruleUncoveredTool = "uncovered-tool"
	ruleMissingFile   = "missing-file"
	ruleAlwaysPasses  = "always-passes"
	ruleUnknownValue  = "unknown-value"
	rulePlaceholder   = "placeholder"

	ruleAPIKey = "api-key"
)

// Rules lists the id of every rule.
var Rules = []string{
	ruleQualifier, ruleLiteralQuery, ruleImpliedQuery, ruleGiveaway, ruleSimilarityOrder,
	ruleToolName, ruleToolCount, ruleDuplicateTool, rulePropertyName, ruleSchemaRoot, ruleArrayItems, ruleInvalidSchema,
	ruleMissingDescription, ruleThinDescription, ruleSameDescription,
	ruleUnknownTool, ruleUnmeetable, ruleMissingStub, ruleUncoveredTool,
	ruleMissingFile, ruleAlwaysPasses, ruleUnknownValue, rulePlaceholder,
	ruleAPIKey,
}

// Options choose what is checked.
type Options struct {
	// Providers are the ones whose limits apply; with none, all do.
	Providers []string
	// Disable lists the rules to leave out.
	Disable []string
}

// Check returns an error if o names a provider or rule that does not exist.
func (o Options) Check() error {
	for _, id := range o.Providers {
		if !slices.Contains(Providers, id) {
			return fmt.Errorf("--provider %s: choose from %s", id, strings.Join(Providers, ", "))
		}
	}
	for _, id := range o.Disable {
		if !slices.Contains(Rules, id) {
			return fmt.Errorf("--disable %s: there is no such rule; choose from\n%s", id, plain.Wrap(strings.Join(Rules, ", "), plain.Width))
		}
	}
	return nil
}

// A Position is where a finding is. What does not apply is empty.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Exchange is an index into a recording, as `tooltape show` takes it.
	Exchange *int   `json:"exchange,omitempty"`
	Tool     string `json:"tool,omitempty"`
	// Path leads to a part of a catalog, a schema or an exchange.
	Path string `json:"path,omitempty"`
}

func (p Position) String() string {
	var parts []string
	if p.Line > 0 {
		parts = append(parts, fmt.Sprintf("%s:%d", p.File, p.Line))
	} else if p.Exchange != nil {
		parts = append(parts, fmt.Sprint("exchange ", *p.Exchange))
	}
	for _, part := range []string{p.Tool, p.Path} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return p.File
	}
	return strings.Join(parts, ", ")
}

// A Finding is one breach of one rule.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Position Position `json:"position"`
	Message  string   `json:"message"`

	withheld string // Message without text from the input
}

func (f Finding) String() string { return fmt.Sprintf("%s: %s (%s)", f.Position, f.Message, f.Rule) }

// Withheld is String for a finding of [Catalog] on a private catalog. It gives
// the place by numbers alone.
func (f Finding) Withheld() string {
	f.Position.Tool, f.Message = "", f.withheld
	return f.String()
}

type findings []Finding

// add notes a finding. Arguments that come from the input must be a [withhold.Text].
func (fs *findings) add(rule string, severity Severity, at Position, format string, args ...any) {
	full, withheld := withhold.Sprintf(format, args...)
	*fs = append(*fs, Finding{rule, severity, at, full, withheld})
}
