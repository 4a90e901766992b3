//go:build unix

package main

import "fmt"

// raw labels the size of the uncompressed bodies. Other sizes are compared with it.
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

// A target is a goal for one of tooltape's figures. The bound applies to its ratio to
// the baseline's figure, or to the figure itself if there is no baseline.
type target struct {
	label string
	quantity
	subject, baseline string
	bound
}

var targets = []target{
	{"Replay throughput ÷ bare server", replayRate, tooltape, bare, atLeast(0.75)},
	{"Replay through interception ÷ bare TLS server", interceptRate, tooltape, bare, atLeast(0.7)},
	{"Replay through interception ÷ mitmdump's", interceptRate, tooltape, mitmdump, atLeast(5)},
	{launchDelay.name, launchDelay, tooltape, "", atMost(0.03)},
	{"Recording throughput ÷ bare proxy", recordRate, tooltape, bare, atLeast(0.5)},
	{"Recording with the final write, times faster", recordTime, tooltape, goVCR, atLeast(1.5)},
	{"Replay start-up from the store, times faster", startupTime, tooltape, goVCR, atLeast(15)},
	{"Replay start-up from the cassette alone, times faster", startupTime, cassetteOnly, goVCR, atLeast(1.5)},
	{"Peak memory recording ÷ go-vcr's", recordMemory, tooltape, goVCR, atMost(0.03)},
	{"Peak memory replaying from the store ÷ go-vcr's", replayMemory, tooltape, goVCR, atMost(0.15)},
	{"Peak memory replaying from the cassette alone ÷ go-vcr's", replayMemory, cassetteOnly, goVCR, atMost(0.15)},
	{"Store ÷ raw bytes", storeSize, tooltape, raw, atMost(0.1)},
	{"Store of the sweep, which has no random filler, ÷ raw bytes", sweepSize, tooltape, raw, atMost(0.1)},
	{"`.yaml.zst` ÷ raw bytes", fileSize, tooltape, raw, atMost(0.1)},
	{"`report` of a sweep ÷ go-vcr's time to load it", reportTime, tooltape, goVCR, atMost(0.5)},
	{nearMissTime.name, nearMissTime, tooltape, "", atMost(0.5)},
	{farMissTime.name, farMissTime, tooltape, "", atMost(0.5)},
	{imageRecordMemory.name, imageRecordMemory, tooltape, "", atMost(200)},
	{imageReplayMemory.name, imageReplayMemory, tooltape, "", atMost(200)},
	{imageReportMemory.name, imageReportMemory, tooltape, "", atMost(200)},
	{"Store of one conversation ÷ raw bytes", turnsStoreSize, tooltape, raw, atMost(0.01)},
	{"`.yaml.zst` of one conversation ÷ raw bytes", turnsFileSize, tooltape, raw, atMost(0.01)},
	{"CPU time, `report` of one conversation ÷ the first release's", turnsReportCPU, tooltape, firstRelease, atMost(0.333)},
	{"One new case in a folder ÷ a run with nothing new", newCaseTime, tooltape, nothingNew, atMost(3)},
	{"Many misses ÷ the same against a tenth of the exchanges", manyMissesTime, tooltape, smallerTape, atMost(1.5)},
	{oversizedMemory.name, oversizedMemory, tooltape, "", atMost(300)},
}

// ratio returns value ÷ baseline. For a target of the form "at least N times faster",
// it returns baseline ÷ value.
func (t target) ratio(value, baseline float64) float64 {
	if t.least && !t.moreIsBetter {
		return baseline / value
	}
	return value / baseline
}

var targetColumns = []string{"Measure", "tooltape", "Against", "Ratio", "Best peer's ratio", "Target", "Result"}

// row returns the target's table row, or nil if tooltape was not measured.
func (t target) row(f figures) []string {
	name, value := f.best(t.quantity, named(t.subject))
	if name == "" {
		return nil
	}
	if t.baseline == "" {
		return []string{t.label, t.format(value), "", "", "", t.String() + t.unit, t.verdict(value / t.per)}
	}
	name, baseline := f.best(t.quantity, named(t.baseline))
	if name == "" {
		return []string{t.label, t.format(value), "", "", "", t.String(), "needs " + t.baseline}
	}
	peer, peers := f.best(t.quantity, isPeer)
	if peer != "" {
		peer = fmt.Sprintf("%s (%s)", number(t.ratio(peers, baseline)), peer)
	}
	ratio := t.ratio(value, baseline)
	return []string{t.label, t.format(value), fmt.Sprintf("%s (%s)", t.format(baseline), name), number(ratio), peer, t.String(), t.verdict(ratio)}
}

// scaleTargets limit how many times the time or memory a step may take with ten times the
// exchanges.
var scaleTargets = []target{
	{"Recording with the final write", recordTime, tooltape, "", atMost(12)},
	{"Replay start-up from the store", startupTime, tooltape, "", atMost(12)},
	{"Replay start-up from the cassette alone", startupTime, cassetteOnly, "", atMost(12)},
	{"`report` of a sweep", reportTime, tooltape, "", atMost(12)},
	{recordMemory.name, recordMemory, tooltape, "", atMost(2)},
	{imageRecordMemory.name, imageRecordMemory, tooltape, "", atMost(1.5)},
	{imageReplayMemory.name, imageReplayMemory, tooltape, "", atMost(1.5)},
	{imageReportMemory.name, imageReportMemory, tooltape, "", atMost(1.5)},
}

func (t target) scaleRow(small, large figures) []string {
	name, before := small.best(t.quantity, named(t.subject))
	if name == "" {
		return nil
	}
	_, after := large.best(t.quantity, named(t.subject))
	return []string{t.label, t.format(before), t.format(after), number(after / before), t.String(), t.verdict(after / before)}
}
