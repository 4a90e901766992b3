package suitereport

import (
	"fmt"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// This file has what is needed to set one run beside another.

// CheckSameCrowd returns an error if two recordings ran among different foreign tools.
// It is no error if only one has a crowd, because rows pair only at the same count.
func CheckSameCrowd(name string, crowd suite.Crowd, otherName string, otherCrowd suite.Crowd) error {
	differences := changes.Crowds(crowd, otherCrowd)
	if len(differences) == 0 {
		return nil
	}
	titles := plain.ShortList(lists.Map(differences, changes.Change.Title))
	err := fmt.Errorf("%s and %s ran in different crowds (%s), which alone could change the results", name, otherName, titles)
	return exitcode.WithHint(err, "record both with the same saved tool lists and --seed")
}

// ByCount returns the metrics at each number of tools offered. It is empty if the run has no crowd.
func (run *Run) ByCount() map[int]map[string]result.Metric {
	byCount := map[int]map[string]result.Metric{}
	for _, point := range run.curve(run.measurer()) {
		byCount[point.Count] = point.Metrics
	}
	return byCount
}
