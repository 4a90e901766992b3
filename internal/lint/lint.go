// Package lint finds mistakes that would spoil an evaluation, without calling a
// model. It checks catalogs, tool lists, suites and the requests in recordings.
//
// [KindOf] detects which of these a file is. The function for that kind returns
// a [Report]. Print it with [Report.Write], then call [Report.Check] to learn
// whether the input passed.
package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// A Severity says whether a finding fails the check.
type Severity string

// The severities that a finding can have.
const (
	Error   Severity = "error"
	Warning Severity = "warning" // fails the check only if it is strict
)

// The ids of the rules, as findings and --disable spell them.
const (
	ruleQualifier       = "qualifier"
	ruleLiteralQuery    = "literal-query"
	ruleImpliedQuery    = "implied-query"
	ruleGiveaway        = "giveaway"
	ruleSimilarityOrder = "similarity-order"

	ruleToolName         = "tool-name"
	ruleToolCount        = "tool-count"
	ruleDuplicateTool    = "duplicate-tool"
	rulePropertyName     = "property-name"
	ruleSchemaRoot       = "schema-root"
	ruleArrayItems       = "array-items"
	ruleObjectProperties = "object-properties"
	ruleInvalidSchema    = "invalid-schema"

	ruleMissingDescription = "missing-description"
	ruleThinDescription    = "thin-description"
	ruleSameDescription    = "same-description"

	ruleBoilerplate          = "boilerplate"
	ruleOrdersModel          = "orders-model"
	ruleMissingTool          = "missing-tool"
	ruleSimilarName          = "similar-name"
	ruleSimilarDescription   = "similar-description"
	ruleUndescribedParameter = "undescribed-parameter"
	ruleUnusedDefs           = "unused-defs"

	ruleUnknownTool   = "unknown-tool"
	ruleUnmeetable    = "unmeetable"
	ruleMissingStub   = "missing-stub"
	ruleUncoveredTool = "uncovered-tool"
	ruleMissingFile   = "missing-file"
	ruleRepeatedName  = "repeated-name"
	ruleAlwaysPasses  = "always-passes"
	ruleUnknownValue  = "unknown-value"
	rulePlaceholder   = "placeholder"

	ruleAPIKey = "api-key"
)

// Rules lists the id of every rule.
var Rules = []string{
	ruleQualifier, ruleLiteralQuery, ruleImpliedQuery, ruleGiveaway, ruleSimilarityOrder,
	ruleToolName, ruleToolCount, ruleDuplicateTool, rulePropertyName, ruleSchemaRoot, ruleArrayItems, ruleObjectProperties, ruleInvalidSchema,
	ruleMissingDescription, ruleThinDescription, ruleSameDescription,
	ruleBoilerplate, ruleOrdersModel, ruleMissingTool, ruleSimilarName, ruleSimilarDescription, ruleUndescribedParameter, ruleUnusedDefs,
	ruleUnknownTool, ruleUnmeetable, ruleMissingStub, ruleUncoveredTool,
	ruleMissingFile, ruleAlwaysPasses, ruleRepeatedName, ruleUnknownValue, rulePlaceholder,
	ruleAPIKey,
}

// Options choose what is checked.
type Options struct {
	// Providers names the providers whose limits apply. If it is empty, all apply.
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

// A Position says where a finding is. Fields that do not apply are empty.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Exchange is the index of an exchange in a recording, as used by `tooltape show`.
	Exchange *int `json:"exchange,omitempty"`
	// Server is set when several lists are linted together, or a client's config is.
	Server string `json:"server,omitempty"`
	Tool   string `json:"tool,omitempty"`
	// Path names a part of a catalog, schema or exchange, such as "properties.city".
	Path string `json:"path,omitempty"`
}

func (p Position) String() string {
	place := ""
	if p.Line > 0 {
		place = fmt.Sprintf("%s:%d", p.File, p.Line)
	} else if p.Exchange != nil {
		place = fmt.Sprint("exchange ", *p.Exchange)
	}
	parts := lists.NonEmpty(place, p.Server, p.Tool, p.Path)
	return cmp.Or(strings.Join(parts, ", "), p.File)
}

// inTool returns p with its Tool set.
func (p Position) inTool(tool string) Position {
	p.Tool = tool
	return p
}

// A Finding is one place where the input breaks a rule.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Position Position `json:"position"`
	Message  string   `json:"message"`

	withheld string // Message without text from the input
}

func (f Finding) String() string { return fmt.Sprintf("%s: %s (%s)", f.Position, f.Message, f.Rule) }

// Withheld is like String, but leaves out all text from the input. Use it for what
// [Catalog] finds in a private catalog, where the path consists only of indexes.
func (f Finding) Withheld() string {
	f.Position.Tool, f.Message = "", f.withheld
	return f.String()
}

type findings []Finding

// add records a finding. If the input may be private, pass each argument that
// comes from it as a [withhold.Text].
func (fs *findings) add(rule string, severity Severity, at Position, format string, args ...any) {
	full, withheld := withhold.Sprintf(format, args...)
	*fs = append(*fs, Finding{rule, severity, at, full, withheld})
}
