package analyze

import (
	"errors"
	"io"

	"github.com/tooltape/tooltape/analyze/internal/compare"
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
)

// CompareOptions change how recordings are compared. The zero value grades
// them all by the last one's suite, or by the catalog that they share.
type CompareOptions struct {
	// Suite is the path of a suite to grade by, in place of the recorded one.
	// Without it, recordings that were not made by eval or sweep are not graded.
	Suite string
	// Metrics names the metrics that get a verdict. The default is pass for
	// suites, and both headline rates for sweeps.
	Metrics []string
	// AcrossModels allows recordings of different models or providers.
	AcrossModels bool
	// Reveal shows a private catalog's text, which comparisons otherwise leave out.
	Reveal bool
	// Gate starts the report with the result of [Comparison.Gate]. Strict makes
	// the gate also fail if a case went from always passing to never passing.
	Gate, Strict bool
}

// A Comparison says how each of several recordings did against a base recording.
type Comparison struct {
	report     *result.Report
	comparison *compare.Comparison // nil for plain traffic
	strict     bool
}

// Compare compares each recording after the first with the first, which is the
// base. It sends nothing and writes nothing.
//
// Two recordings of plain traffic, with no suite, get no verdicts. Their comparison
// lists the conversations that differ, and the edits to prompts and tools.
func Compare(recordings []*cassettes.Recording, o CompareOptions) (*Comparison, error) {
	return compareWithPrices(recordings, o, plan.Prices{})
}

// compareWithPrices is [Compare] with the tooltape command's prices for plain traffic.
func compareWithPrices(recordings []*cassettes.Recording, o CompareOptions, prices plan.Prices) (*Comparison, error) {
	if isPlainTraffic(recordings, o) {
		return compareTraffic(recordings, o, prices)
	}
	if prices.Given() {
		err := errors.New("a graded comparison uses the prices that were recorded")
		return nil, exitcode.WithHint(err, "leave out --price and --prices, or give them to `tooltape report`")
	}
	c, err := compare.New(recordings, compare.Options(o))
	if err != nil {
		return nil, err
	}
	return &Comparison{c.Report(), c, o.Strict}, nil
}

// Write writes the comparison as "text", "markdown", "html" or "json".
func (c *Comparison) Write(w io.Writer, format string) error {
	return c.report.Write(w, format)
}

// Gate returns an error that matches [ErrCheckFailed] if a verdict is
// "regressed", a planned row has no answer, or a judged metric has nothing to
// compare. For plain traffic, which was not graded, it always returns another error.
func (c *Comparison) Gate() error {
	if c.comparison == nil {
		return needsSuite("there is nothing for the gate to judge")
	}
	return c.comparison.Gate(c.strict)
}

// A Verdict says how one recording did against the base on one metric. Its
// fields encode to the same JSON as in a comparison. Fields may be added to it.
type Verdict struct {
	Recording string `json:"recording"`
	Metric    string `json:"metric"`
	// Verdict is "regressed", "improved" or "inconclusive".
	Verdict string `json:"verdict"`
	// P is the one-sided p-value. PAdjusted is P after Holm's correction for
	// testing several verdicts at once, and it decides the verdict.
	P         float64 `json:"p"`
	PAdjusted float64 `json:"p_adjusted"`
	// Difference is this recording's rate minus the base's, and Low and High bound
	// its 95% interval. They are nil if no case has trials in both recordings.
	Difference *float64 `json:"difference"`
	Low        *float64 `json:"low"`
	High       *float64 `json:"high"`
	// Base and Other count each recording's trials in the cases that both have.
	Base  Count `json:"base"`
	Other Count `json:"other"`
	// SmallestDrop is the fewest failed trials that could have given "regressed"
	// if everything else had passed. It is 0 if no number could have.
	SmallestDrop int `json:"smallest_drop"`
	// Broken names the cases that went from always passing to never passing.
	Broken []string `json:"broken"`

	_ struct{}
}

// A Count is K successes in N trials.
type Count struct {
	K int `json:"k"`
	N int `json:"n"`
}

// Verdicts returns a verdict for each recording after the base and each judged
// metric, as the comparison's JSON has them under "comparisons".
//
// Verdicts leave out planned rows that have no answer. [Comparison.Gate] fails on those too.
func (c *Comparison) Verdicts() []Verdict {
	if c.comparison == nil {
		return nil
	}
	var verdicts []Verdict
	for _, v := range c.comparison.Verdicts() {
		verdicts = append(verdicts, Verdict{
			Recording:    v.Recording,
			Metric:       v.Metric,
			Verdict:      string(v.Verdict),
			P:            v.P,
			PAdjusted:    v.Adjusted,
			Difference:   clone(v.Difference),
			Low:          clone(v.Low),
			High:         clone(v.High),
			Base:         Count(v.Base),
			Other:        Count(v.Other),
			SmallestDrop: v.SmallestDrop,
			Broken:       append([]string{}, v.Broken...),
		})
	}
	return verdicts
}
