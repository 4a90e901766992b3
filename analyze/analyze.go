// Package analyze grades recordings offline and writes reports on them.
//
// Every figure is worked out afresh from the recorded exchanges, so the same
// recording and options give the same bytes. Open a recording with package
// cassettes, pass it to [Grade], then call [Report.Write] or [Report.Check].
package analyze

import (
	"errors"
	"io"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/analyze/internal/sweepreport"
	"github.com/tooltape/tooltape/analyze/internal/trafficreport"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// Options change how a recording is graded. The zero value grades it by the
// suite or catalog with which it was recorded.
type Options struct {
	// Suite is the path of a suite to grade by instead.
	Suite string
	// Catalog is the path of a catalog to grade a sweep by instead.
	Catalog string
	// Price replaces the recorded price, if there is one.
	Price *Price
	// Reveal shows the text that a report on a private catalog withholds.
	Reveal bool
	// Partial lets [Report.Check] pass though some of a suite's cases were never run.
	Partial bool
}

// A Price is what a million tokens cost: of input, of output, and of input
// read from the provider's cache.
type Price struct{ Input, Output, Cached float64 }

// price returns the price to report with, or nil. The plan may be nil.
func (o Options) price(p *plan.Plan) *plan.Price {
	if o.Price == nil && p != nil {
		return p.Settings.Price
	}
	return (*plan.Price)(o.Price)
}

// A Report is a graded sweep or suite, or a summary of plain traffic.
type Report struct{ result *result.Report }

// Grade reads a recording and grades it. It sends nothing and writes nothing.
func Grade(r *cassettes.Recording, o Options) (*Report, error) {
	p, err := plan.Of(r.Manifest)
	if err != nil {
		return nil, err
	}
	graded, err := grade(r, p, o)
	if err != nil {
		return nil, err
	}
	return &Report{graded}, nil
}

func grade(r *cassettes.Recording, p *plan.Plan, o Options) (*result.Report, error) {
	isSweep := p != nil && p.Sweep != nil
	switch {
	case isSweep && o.Suite != "":
		return nil, errors.New("--suite: this recording is a sweep, which is graded by a catalog; leave out --suite")
	case !isSweep && o.Catalog != "":
		return nil, errors.New("--catalog: this recording is not a sweep; leave out --catalog, or grade it with --suite")
	case isSweep:
		sweep, err := gradeSweep(r, p, o)
		if err != nil {
			return nil, err
		}
		return sweep.Report(), nil
	case p == nil && o.Suite == "":
		return trafficreport.Report(r, o.price(p))
	}
	run, regrading, err := suitereport.Grade(r, p, o.Suite)
	if err != nil {
		return nil, err
	}
	return suitereport.Report(run, regrading, o.price(p), o.Partial), nil
}

func gradeSweep(r *cassettes.Recording, p *plan.Plan, o Options) (*sweepreport.Sweep, error) {
	options := sweepreport.Options{Price: o.price(p), Reveal: o.Reveal}
	if o.Catalog != "" {
		var err error
		if options.Catalog, err = catalog.Load(o.Catalog); err != nil {
			if p.Sweep.Private && !o.Reveal {
				err = withhold.Error(err)
			}
			return nil, err
		}
	}
	return sweepreport.Grade(r, p, options)
}

// Write writes the report as "text", "markdown", "html", "json", "csv" or
// "junit". Text is coloured only if w is a terminal and NO_COLOR is not set.
func (r *Report) Write(w io.Writer, format string) error { return r.result.Write(w, format) }

// Check returns an error if a metric's rate is below the fraction that min
// gives for its name, or if it is given any while planned work has no grade.
func (r *Report) Check(min map[string]float64) error { return r.result.Check(min) }
