package analyze

import (
	"io"

	"github.com/tooltape/tooltape/analyze/internal/compare"
	"github.com/tooltape/tooltape/cassettes"
)

// CompareOptions change how recordings are compared. The zero value grades
// them all by the last one's suite, or by the catalog that they share.
type CompareOptions struct {
	// Suite is the path of a suite to grade by instead. Recordings that were not
	// made by eval or sweep need one.
	Suite string
	// Metrics are those that get a verdict: by default pass for suites, and
	// both headline rates for sweeps.
	Metrics []string
	// AcrossModels allows recordings of different models or providers.
	AcrossModels bool
	// Reveal shows the text that a comparison on a private catalog withholds.
	Reveal bool
	// Gate opens the report with what [Comparison.Gate] finds. Strict makes
	// that fail also on a case that went from always passing to never.
	Gate, Strict bool
}

// A Comparison is recordings paired with a base, and a verdict on each.
type Comparison struct {
	comparison *compare.Comparison
	strict     bool
}

// Compare holds each recording after the first against the first. It sends
// nothing and writes nothing.
func Compare(recordings []*cassettes.Recording, o CompareOptions) (*Comparison, error) {
	c, err := compare.New(recordings, compare.Options(o))
	if err != nil {
		return nil, err
	}
	return &Comparison{c, o.Strict}, nil
}

// Write writes the comparison as "text", "markdown", "html" or "json".
func (c *Comparison) Write(w io.Writer, format string) error {
	return c.comparison.Report().Write(w, format)
}

// Gate returns an error if a verdict is "regressed" or a planned row has no answer.
func (c *Comparison) Gate() error { return c.comparison.Gate(c.strict) }
