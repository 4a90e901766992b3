// Package analyze grades recordings offline and writes reports on them.
//
// Every figure is computed from the recorded exchanges, so the same recording
// and options always give the same report. Open a recording with package
// cassettes and pass it to [Grade]. Then call [Report.Write] for a document,
// [Report.Metrics] for the numbers, or [Report.Check] to test them against
// thresholds. [Compare] tests whether one recording is worse than another.
package analyze

import (
	"errors"
	"io"

	"github.com/tooltape/tooltape/analyze/internal/leaderboard"
	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/analyze/internal/sweepreport"
	"github.com/tooltape/tooltape/analyze/internal/trafficreport"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// ErrCheckFailed matches, under [errors.Is], the error that [Report.Check] or
// [Comparison.Gate] returns when the results are not good enough. Any other
// error means that the results could not be judged, for example because a
// threshold names an unknown metric.
var ErrCheckFailed = exitcode.ErrCheck

// Options change how a recording is graded. The zero value grades it by the
// suite or catalog with which it was recorded.
type Options struct {
	// Suite is the path of a suite to grade by, in place of the recorded one.
	Suite string
	// Catalog is the path of a catalog to grade a sweep by, in place of the recorded one.
	Catalog string
	// Price is used for costs, in place of any recorded price.
	Price *Price
	// Reveal shows a private catalog's text, which reports otherwise leave out.
	Reveal bool
	// Partial lets [Report.Check] pass even if some of a suite's cases were never run.
	Partial bool
}

// A Price is the cost in dollars of a million tokens: of input, of output, and
// of input read from the provider's cache. Input that is written to the cache
// costs 1.25 times Input. A cost that the provider reported wins over a price.
type Price struct{ Input, Output, Cached float64 }

// A Report is a graded sweep or suite, or a summary of ungraded traffic.
type Report struct {
	result *result.Report
	name   string // of the recording
	// graded is what a [Leaderboard] ranks. It is nil if nothing was graded.
	graded *leaderboard.Graded
}

// Grade reads a recording and grades it. It sends nothing and writes nothing.
func Grade(r *cassettes.Recording, o Options) (*Report, error) {
	var prices plan.Prices
	if p := o.Price; p != nil {
		prices = plan.OnePrice(&plan.Price{Input: p.Input, Output: p.Output, Cached: p.Cached})
	}
	return gradeWithPrices(r, o, prices)
}

// gradeWithPrices is [Grade] with the tooltape command's prices for each model,
// in place of [Options.Price].
func gradeWithPrices(r *cassettes.Recording, o Options, prices plan.Prices) (*Report, error) {
	p, err := plan.Of(r.Manifest)
	if p != nil && !prices.Given() {
		prices = plan.OnePrice(p.Settings.Price)
	}
	if p != nil { // Reports show the extra body, in which an older plan may hold a credential.
		p.Settings.ExtraBody = scrub.WithoutFields(p.Settings.ExtraBody)
	}
	switch {
	case err != nil:
		return nil, err
	case p.IsSweep() && o.Suite != "":
		err := errors.New("this recording is a sweep, which is graded by a catalog and not by a suite")
		return nil, exitcode.WithHint(err, "leave out --suite")
	case !p.IsSweep() && o.Catalog != "":
		err := errors.New("this recording is not a sweep, so a catalog cannot grade it")
		return nil, exitcode.WithHint(err, "leave out --catalog, or grade it with --suite")
	case p.IsSweep():
		sweep, err := gradeSweep(r, p, o, prices)
		if err != nil {
			return nil, err
		}
		return &Report{sweep.Report(), r.Name, &leaderboard.Graded{Sweep: sweep}}, nil
	case p == nil && o.Suite == "":
		summary, err := trafficreport.Report(r, prices)
		if err != nil {
			return nil, err
		}
		return &Report{result: summary, name: r.Name}, nil
	}
	run, err := suitereport.Grade(r, p, o.Suite)
	if err != nil {
		return nil, err
	}
	return &Report{run.Report(prices, o.Partial), r.Name, &leaderboard.Graded{Suite: run, Prices: prices}}, nil
}

func gradeSweep(r *cassettes.Recording, p *plan.Plan, o Options, prices plan.Prices) (*sweepreport.Sweep, error) {
	options := sweepreport.Options{Prices: prices, Reveal: o.Reveal}
	if o.Catalog != "" {
		var err error
		options.Catalog, err = catalog.Load(o.Catalog)
		switch {
		case err != nil && p.Sweep.Private && !o.Reveal:
			return nil, withhold.Error(err) // The error may quote the private catalog.
		case err != nil:
			return nil, err
		}
	}
	return sweepreport.Grade(r, p, options)
}

// Write writes the report as "text", "markdown", "html", "json", "csv" or
// "junit". Text is coloured only if w is a terminal and NO_COLOR is not set.
func (r *Report) Write(w io.Writer, format string) error { return r.result.Write(w, format) }

// A Metric is a rate of K successes in N trials. It encodes to the same JSON as
// a metric in a report. Fields may be added to it.
type Metric struct {
	K int `json:"k"`
	N int `json:"n"`
	// Low and High bound the rate's 95% interval. They are nil if N is 0.
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
	// Note is a caveat to show beside the rate, if there is one.
	Note string `json:"note,omitempty"`

	_ struct{}
}

// Metrics returns the report's metrics by name, as its JSON has them under
// "metrics". Ungraded traffic has none.
//
// Rates leave out planned work that has no grade, so a good rate does not show
// that a run was complete. [Report.Check] tests both.
func (r *Report) Metrics() map[string]Metric {
	metrics := map[string]Metric{}
	for name, m := range r.result.Metrics {
		metrics[name] = Metric{K: m.K, N: m.N, Low: clone(m.Low), High: clone(m.High), Note: m.Note}
	}
	return metrics
}

// clone copies an optional number, so that a caller cannot change a report through it.
func clone(number *float64) *float64 {
	if number == nil {
		return nil
	}
	return new(*number)
}

// Check tests the report against thresholds. The map gives the lowest allowed
// rate of each metric, from 0 to 1. The error matches [ErrCheckFailed] if a rate
// is lower, or if some planned work has no grade. With no thresholds, Check
// returns nil. A threshold that is NaN is an error.
func (r *Report) Check(min map[string]float64) error { return r.result.Check(min) }

// CheckCases is like [Report.Check], but every case must meet each threshold by
// itself, in each mode. In a sweep, every target must.
func (r *Report) CheckCases(min map[string]float64) error { return r.result.CheckCases(min) }
