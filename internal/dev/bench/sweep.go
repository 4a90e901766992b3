//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/bench/workload"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// sweepLevels returns the numbers of targets and trials that give a sweep at least n
// items, and the exact number of items.
func sweepLevels(n int) (targets, trials, items int) {
	const cells, maxTargets = 6, 272 // 3 tiers × 2 cues; the targets in the built-in catalog
	trials = (n-1)/(cells*maxTargets) + 1
	targets = (n-1)/(cells*trials) + 1
	return targets, trials, cells * targets * trials
}

// report times the grading of a sweep, and go-vcr's loading of the same file.
func (t *trial) report(ctx context.Context) error {
	program, cassette, result := t.recorders[0].program, t.path("sweep", "sweep.yaml"), t.path("sweep", "report.json")
	targets, trials, items := sweepLevels(t.n)
	t.note("The report is of a sweep with %s.", plain.Count(items, "item"))
	err := t.ensure(t.path("sweep"), program, func() error {
		t.progress("  recording a sweep first")
		provider := httptest.NewServer(workload.NewSweepProvider())
		defer provider.Close()
		_, _, err := t.measure(ctx, []string{
			program, "sweep", cassette, "--upstream", provider.URL + "/v1", "--model", workload.Model,
			"--counts", strconv.Itoa(workload.Tools), "--limit", strconv.Itoa(targets), "--trials", strconv.Itoa(trials),
			"--parallel", strconv.Itoa(workload.Connections),
		}, nil)
		return err
	})
	if err != nil {
		return err
	}

	u, _, err := t.measure(ctx, []string{program, "report", cassette, "-o", result}, nil)
	if err != nil {
		return err
	}
	if err := checkReport(result, items); err != nil {
		return err
	}
	t.figures.add(reportTime, tooltape, u.End.Sub(u.Start).Seconds())
	if err := t.measureSweepSize(cassette); err != nil {
		return err
	}

	for _, r := range t.recorders {
		if !strings.HasPrefix(r.name, goVCR) {
			continue
		}
		_, text, err := t.measure(ctx, []string{r.program, "load", cassette}, nil)
		if err != nil {
			return err
		}
		var loaded int
		var seconds float64
		if _, err := fmt.Sscan(text, &loaded, &seconds); err != nil || loaded != items {
			return fmt.Errorf("%s did not load the %d exchanges of %s: %s", r.name, items, cassette, text)
		}
		t.figures.add(reportTime, r.name, seconds)
	}
	return nil
}

// measureSweepSize records the size of the sweep's store and of its raw bodies. It does
// nothing unless the "size" measure has run.
func (t *trial) measureSweepSize(cassette string) error {
	if t.figures[storeSize] == nil {
		return nil
	}
	recording, err := cassettes.Open(cassette)
	if err != nil {
		return err
	}
	bodies := 0
	for e, err := range recording.Exchanges {
		if err != nil {
			return err
		}
		bodies += len(e.Request.Body) + len(e.Response.Body)
	}
	size, err := sizeOf(t.path("sweep", ".tooltape"))
	t.figures.add(sweepSize, raw, float64(bodies))
	t.figures.add(sweepSize, tooltape, size)
	return err
}

// checkReport fails unless the report found a call in every item.
func checkReport(path string, items int) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var report struct{ Metrics map[string]struct{ K int } }
	if err := json.Unmarshal(text, &report); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if calls := report.Metrics["call_rate"].K; calls != items {
		return fmt.Errorf("%s counts %d calls in a sweep that has %d", path, calls, items)
	}
	return nil
}
