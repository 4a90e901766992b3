//go:build unix

package main

import "fmt"

// raw is the size of the bodies, which sizes are compared with.
const raw = "raw bodies"

// A bound is what a ratio must reach or stay within.
type bound struct {
	limit float64
	least bool
}

func atLeast(limit float64) bound { return bound{limit, true} }
func atMost(limit float64) bound  { return bound{limit, false} }

func (b bound) String() string {
	if b.least {
		return fmt.Sprint("at least ", b.limit)
	}
	return fmt.Sprint("at most ", b.limit)
}

func (b bound) verdict(ratio float64) string {
	if b.least && ratio >= b.limit || !b.least && ratio <= b.limit {
		return "met"
	}
	return "**missed**"
}

// A target compares one of tooltape's figures with a yardstick's. With no
// yardstick, the bound is on the figure itself.
type target struct {
	label string
	quantity
	subject, yardstick string
	bound
}

var targets = []target{
	{"Replay throughput ÷ bare server", replayRate, tooltape, bare, atLeast(0.75)},
	{"Recording throughput ÷ bare proxy", recordRate, tooltape, bare, atLeast(0.5)},
	{"Recording with the final write, times faster", recordTime, tooltape, goVCR, atLeast(1.5)},
	{"Replay start-up from the store, times faster", startupTime, tooltape, goVCR, atLeast(15)},
	{"Replay start-up from the cassette alone, times faster", startupTime, alone, goVCR, atLeast(1.5)},
	{"Peak memory recording ÷ go-vcr's", recordMemory, tooltape, goVCR, atMost(0.05)},
	{"Peak memory replaying from the store ÷ go-vcr's", replayMemory, tooltape, goVCR, atMost(0.15)},
	{"Peak memory replaying from the cassette alone ÷ go-vcr's", replayMemory, alone, goVCR, atMost(0.15)},
	{"Store ÷ raw bytes", storeSize, tooltape, raw, atMost(0.1)},
	{"Store of the sweep, which has no random filler, ÷ raw bytes", sweepSize, tooltape, raw, atMost(0.1)},
	{"`.yaml.zst` ÷ raw bytes", fileSize, tooltape, raw, atMost(0.1)},
	{"`report` of a sweep ÷ go-vcr's time to load it", reportTime, tooltape, goVCR, atMost(0.5)},
	{nearMissTime.name, nearMissTime, tooltape, "", atMost(0.5)},
	{farMissTime.name, farMissTime, tooltape, "", atMost(0.5)},
}

// ratio is value ÷ yardstick, except that a time which must be "at least" so
// good is given as how many times faster it is.
func (t target) ratio(value, yardstick float64) float64 {
	if t.least && !t.moreIsBetter {
		return yardstick / value
	}
	return value / yardstick
}

var targetColumns = []string{"Measure", "tooltape", "Against", "Ratio", "Best peer's ratio", "Target", "Result"}

// row returns nil if tooltape's figure was not taken.
func (t target) row(f figures) []string {
	name, value := f.best(t.quantity, named(t.subject))
	if name == "" {
		return nil
	}
	if t.yardstick == "" {
		return []string{t.label, t.format(value), "", "", "", t.String() + t.unit, t.verdict(value)}
	}
	name, yardstick := f.best(t.quantity, named(t.yardstick))
	if name == "" {
		return []string{t.label, t.format(value), "", "", "", t.String(), "needs " + t.yardstick}
	}
	peer, peers := f.best(t.quantity, isPeer)
	if peer != "" {
		peer = fmt.Sprintf("%s (%s)", number(t.ratio(peers, yardstick)), peer)
	}
	ratio := t.ratio(value, yardstick)
	return []string{t.label, t.format(value), fmt.Sprintf("%s (%s)", t.format(yardstick), name), number(ratio), peer, t.String(), t.verdict(ratio)}
}

// scaleTargets bound a time at ten times the size, divided by that at the size.
var scaleTargets = []target{
	{"Recording with the final write", recordTime, tooltape, "", atMost(12)},
	{"Replay start-up from the store", startupTime, tooltape, "", atMost(12)},
	{"Replay start-up from the cassette alone", startupTime, alone, "", atMost(12)},
	{"`report` of a sweep", reportTime, tooltape, "", atMost(12)},
}

func (t target) scaleRow(small, large figures) []string {
	name, before := small.best(t.quantity, named(t.subject))
	if name == "" {
		return nil
	}
	_, after := large.best(t.quantity, named(t.subject))
	return []string{t.label, t.format(before), t.format(after), number(after / before), t.String(), t.verdict(after / before)}
}
