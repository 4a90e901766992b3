// Package blame applies the procedure of package inquiry to two recordings of a
// suite, and reports what it found.
//
// [New] compares the recordings to find the suspects and the edits.
// [Inquiry.Work] gives the runner what it needs to record fresh rows.
// [Inquiry.Report] then holds the inquiry again on the recorded rows, so a live
// run and an offline one print the same report.
package blame

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/tooltape/tooltape/analyze/internal/compare"
	"github.com/tooltape/tooltape/analyze/internal/inquiry"
	"github.com/tooltape/tooltape/analyze/internal/suitereport"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/changes"
)

// An Inquiry is about the cases that fell between two recordings.
type Inquiry struct {
	base, other side
	comparison  *compare.Comparison
	patch       *changes.Patch
	suspects    []suspect
	// id identifies the pair of recordings.
	id string
	// accepted has the ids of the cases whose loss is intended.
	accepted []string
}

// A side is one of the two recordings.
type side struct {
	compare.Side
	manifest cassettes.Manifest
	plan     *plan.Plan
	hash     string
}

// A suspect is a case, in one mode, that fell.
type suspect struct {
	inquiry.Suspect
	// Row is the first of rows, which are its rows in the second recording.
	*suitereport.Row
	rows []*suitereport.Row
}

// New prepares an inquiry. It refuses recordings that eval did not make.
func New(base, other *cassettes.Recording) (*Inquiry, error) {
	q := new(Inquiry)
	if err := q.base.read(base); err != nil {
		return nil, err
	}
	if err := q.other.read(other); err != nil {
		return nil, err
	}
	c, err := compare.New([]*cassettes.Recording{base, other}, compare.Options{})
	if err != nil {
		return nil, errors.New(err.Error()) // This drops any advice about compare's flags.
	}
	q.comparison = c
	q.base.Side, q.other.Side = c.Sides()
	q.id = fmt.Sprintf("%x", sha256.Sum256([]byte(q.base.hash+q.other.hash)))
	q.patch = changes.NewPatch(q.base.plan, q.other.plan, c.SettingChanges())
	for _, fall := range c.Falls() {
		q.suspects = append(q.suspects, q.newSuspect(fall))
	}
	return q, nil
}

func (s *side) read(r *cassettes.Recording) (err error) {
	s.manifest = r.Manifest
	s.plan, err = plan.Of(r.Manifest)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", r.Name, err)
	case s.plan.IsSweep():
		return fmt.Errorf("%s is a sweep, and blame takes two suites that eval recorded; `tooltape compare` compares sweeps", r.Name)
	case s.plan != nil && s.plan.Blame != nil:
		return fmt.Errorf("%s holds an earlier inquiry; name it with --cassette, and give the two recordings that eval made", r.Name)
	case s.plan == nil || s.plan.Suite == nil || len(r.Manifest.Upstreams) == 0:
		return fmt.Errorf("%s was not recorded by eval, so it has no suite from which to build more rows; `tooltape compare` compares such recordings", r.Name)
	case s.plan.Settings.Revision > plan.LatestRevision:
		return fmt.Errorf("%s was recorded by a later release, whose requests this one cannot build; upgrade tooltape", r.Name)
	}
	s.hash, err = contentHash(r)
	return err
}

// contentHash identifies a recording by its plan and its exchanges. It is the
// same for a file, a compressed file, a folder and a pipe, and at any price.
func contentHash(r *cassettes.Recording) (string, error) {
	planJSON, err := sjson.DeleteBytes(r.Manifest.Plan, "settings.price")
	if err != nil {
		return "", err
	}
	var exchanges []string
	for e, err := range r.Exchanges {
		if err != nil {
			return "", err
		}
		content := fmt.Appendf(nil, "%q %q %x %x", e.Case, e.Rep, sha256.Sum256(e.Request.Body), sha256.Sum256(e.Response.Body))
		exchanges = append(exchanges, fmt.Sprintf("%x", sha256.Sum256(content)))
	}
	slices.Sort(exchanges)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, gjson.GetBytes(planJSON, "@ugly").Raw, exchanges))), nil
}

func (q *Inquiry) newSuspect(fall compare.Fall) suspect {
	s := suspect{Suspect: inquiry.Suspect{Base: fall.Base, Other: fall.Other}, Row: fall.Rows[0], rows: fall.Rows}
	for i, edit := range q.patch.Edits {
		if !edit.Affects(s.Row.Row) {
			continue
		}
		s.Edits = append(s.Edits, i)
		if slices.ContainsFunc(fall.Tools, func(tool string) bool { return q.other.Suite.MatchAny(edit.Tools(), tool) }) {
			s.Likely = append(s.Likely, i)
		}
	}
	return s
}

// HasSuspects reports whether any case fell. If none did, there is nothing to record.
func (q *Inquiry) HasSuspects() bool { return len(q.suspects) > 0 }

// Accept lets the loss of some cases through the gate. Each pattern is an id, a
// category or a glob. It has no effect on which rows the inquiry asks for, so one
// recording serves with any patterns.
func (q *Inquiry) Accept(patterns []string) (err error) {
	if len(patterns) > 0 {
		q.accepted, err = q.other.plan.Suite.SelectCases(patterns)
	}
	return err
}
