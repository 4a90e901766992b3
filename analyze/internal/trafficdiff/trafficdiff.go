// Package trafficdiff says how two recordings of plain traffic differ, for someone who
// reviews a changed cassette. It grades nothing.
//
// It reads each recording (side.go), pairs their conversations (pair.go), compares
// each pair (difference.go), and lists each distinct edit once (edits.go). Traffic that
// is in no conversation is only counted (other.go).
package trafficdiff

import (
	"slices"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/plan"
)

// A diff is how a recording differs from the base.
type diff struct {
	base, other *side

	added, removed []*thread
	changed        []*difference
	// recordedAgain counts the conversations that read the same, but whose bytes
	// differ, as ids do in a new answer. Those that are unchanged have the same bytes.
	recordedAgain, unchanged int
	// olderVersions counts the added conversations that begin like one that is still there.
	olderVersions int

	edits    *editList
	requests []*requestGroup
}

// Report compares a recording with the base. The labels name the two in the report.
func Report(base, other *cassettes.Recording, labels []string, prices plan.Prices) (*result.Report, error) {
	rules, err := match.NewRules(slices.Concat(base.Manifest.Ignore, other.Manifest.Ignore), slices.Concat(base.Manifest.Mask, other.Manifest.Mask))
	if err != nil {
		return nil, err
	}
	d := &diff{edits: newEditList()}
	if d.base, err = readSide(base, labels[0], rules, prices); err != nil {
		return nil, err
	}
	if d.other, err = readSide(other, labels[1], rules, prices); err != nil {
		return nil, err
	}
	d.compareConversations()
	d.requests = compareOtherRequests(d.base, d.other)
	return &result.Report{Page: d.page, JSON: d.json}, nil
}

func (d *diff) compareConversations() {
	pair(d.base.threads, d.other.threads)
	kept := map[digest]bool{} // the beginnings of the conversations that have the same bytes
	for _, t := range d.other.threads {
		switch {
		case t.partner == nil:
			d.added = append(d.added, t)
		case t.bytes == t.partner.bytes:
			d.unchanged++
			kept[t.beginning()] = true
		default:
			if found := compareThreads(t.partner, t, d.edits); found.isEmpty() {
				d.recordedAgain++
			} else {
				d.changed = append(d.changed, found)
			}
		}
	}
	for _, t := range d.base.threads {
		if t.partner == nil {
			d.removed = append(d.removed, t)
		}
	}
	for _, t := range d.added {
		if kept[t.beginning()] {
			d.olderVersions++
		}
	}
	slices.SortStableFunc(d.changed, func(a, b *difference) int { return a.rank() - b.rank() })
	d.edits.sort()
}
