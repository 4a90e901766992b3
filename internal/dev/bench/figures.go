//go:build unix

package main

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// A quantity is something that the benchmark measures, such as peak memory.
type quantity struct {
	name, unit   string
	per          float64 // divides a value for printing: 1e6 turns bytes into MB
	moreIsBetter bool
}

var (
	replayRate    = quantity{"Replay throughput", "/s", 1, true}
	interceptRate = quantity{"Replay throughput over TLS", "/s", 1, true}
	launchTime    = quantity{"`replay CASSETTE -- true`", " s", 1, false}
	launchDelay   = quantity{"`replay CASSETTE -- true`, later than the first release", " s", 1, false}
	replayCount   = quantity{"Requests replayed", "", 1, true}
	recordRate    = quantity{"Recording throughput", "/s", 1, true}
	recordTime    = quantity{"Recording with the final write", " s", 1, false}
	startupTime   = quantity{"Replay start-up", " s", 1, false}
	recordMemory  = quantity{"Peak memory, recording", " MB", 1e6, false}
	replayMemory  = quantity{"Peak memory, replaying", " MB", 1e6, false}
	storeSize     = quantity{"Store, or a peer's file", " MB", 1e6, false}
	sweepSize     = quantity{"Store of the sweep", " MB", 1e6, false}
	fileSize      = quantity{"`.yaml.zst`, or a peer's file", " MB", 1e6, false}
	reportTime    = quantity{"`report`, or go-vcr's load", " s", 1, false}
	nearMissTime  = quantity{"Explaining a miss, one word changed", " s", 1, false}
	farMissTime   = quantity{"Explaining a miss unlike any recording", " s", 1, false}

	recordCPU         = quantity{"CPU time, recording with the final write", " s", 1, false}
	replayCPU         = quantity{"CPU time, replaying", " s", 1, false}
	imageRecordMemory = quantity{"Peak memory, recording images", " MB", 1e6, false}
	imageReplayMemory = quantity{"Peak memory, replaying images", " MB", 1e6, false}
	imageReportMemory = quantity{"Peak memory, `report` of images", " MB", 1e6, false}
	turnsStoreSize    = quantity{"Store of one conversation", " MB", 1e6, false}
	turnsFileSize     = quantity{"`.yaml.zst` of one conversation", " MB", 1e6, false}
	turnsReportCPU    = quantity{"CPU time, `report` of one conversation", " s", 1, false}
	newCaseTime       = quantity{"One new case in a folder", " s", 1, false}
	manyMissesTime    = quantity{"Many misses", " s", 1, false}
	oversizedMemory   = quantity{"Peak memory, refusing a `.zst` that expands past the limit", " MB", 1e6, false}

	quantities = []quantity{
		replayRate, replayCount, interceptRate, launchTime, launchDelay,
		recordRate, recordTime, startupTime, recordMemory, replayMemory,
		storeSize, sweepSize, fileSize, reportTime, nearMissTime, farMissTime, recordCPU, replayCPU,
		imageRecordMemory, imageReplayMemory, imageReportMemory, turnsStoreSize, turnsFileSize, turnsReportCPU,
		newCaseTime, manyMissesTime, oversizedMemory,
	}
)

func (q quantity) format(value float64) string {
	if q.unit == "" { // a count
		return plain.Number(int(value))
	}
	return number(value/q.per) + q.unit
}

// number formats x with three significant digits, or as a whole number if x is 100 or
// more.
func number(x float64) string {
	if x >= 99.95 || x == 0 {
		return plain.Number(int(math.Round(x)))
	}
	return strconv.FormatFloat(x, 'f', 2-int(math.Floor(math.Log10(x))), 64)
}

// figures holds each round's value, by quantity and contender.
type figures map[quantity]map[string][]float64

func (f figures) add(q quantity, name string, value float64) {
	if f[q] == nil {
		f[q] = map[string][]float64{}
	}
	f[q][name] = append(f[q][name], value)
}

// best returns the contender with the best median, among those that include accepts.
// The name is empty if none of them was measured.
func (f figures) best(q quantity, include func(name string) bool) (name string, value float64) {
	for _, other := range slices.Sorted(maps.Keys(f[q])) {
		if v := median(f[q][other]); include(other) && (name == "" || v != value && v > value == q.moreIsBetter) {
			name, value = other, v
		}
	}
	return name, value
}

// named returns a filter that accepts one contender. "go-vcr" accepts every version of
// go-vcr.
func named(want string) func(string) bool {
	return func(name string) bool { return name == want || strings.HasPrefix(name, want+" v") }
}

func isPeer(name string) bool { return named(goVCR)(name) || name == mitmdump }

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
