package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A desk holds one reader's loans and reservations.
type desk struct {
	hint string

	mu       sync.Mutex
	titles   map[string]string // by the refs handed out
	reserved map[string]bool
	dueIn    map[string]int // days
}

func newDesk(hint string) *desk {
	return &desk{hint: hint, titles: map[string]string{}, reserved: map[string]bool{}, dueIn: map[string]int{"Emma": 2, "Dune": 9}}
}

func (d *desk) lookup(in byTitle) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	ref := fmt.Sprintf("book-%06x", len(d.titles)+1)
	d.titles[ref] = in.Title
	return "In stock at Northgate.\n\n" + strings.ReplaceAll(d.hint, "{{ref}}", ref)
}

func (d *desk) reserve(in byRef) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	title, ok := d.titles[in.Ref]
	if !ok {
		return "Unknown ref."
	}
	d.reserved[title] = true
	return "Reserved."
}

func (d *desk) cancel(in byTitle) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.reserved[in.Title] {
		return "Not reserved."
	}
	delete(d.reserved, in.Title)
	return "Reservation cancelled."
}

func (d *desk) listLoans(struct{}) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	var loans []string
	for _, title := range slices.Sorted(maps.Keys(d.dueIn)) {
		loans = append(loans, fmt.Sprintf("%s, due in %d days.", title, d.dueIn[title]))
	}
	return strings.Join(loans, " ")
}

func (d *desk) renew(in renewal) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, ok := d.dueIn[in.Title]; !ok {
		return "Not on loan."
	}
	d.dueIn[in.Title] += 7 * max(in.Weeks, 1)
	return "Renewed."
}

func (*desk) hours(byBranch) string { return "Open 9 to 6 daily. 4 Mill Lane." }
