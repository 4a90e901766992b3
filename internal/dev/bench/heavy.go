//go:build unix

package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/bench/workload"
)

// This file measures tooltape alone, on the workloads that strain its memory.

// The baselines that are tooltape itself on an easier job.
const (
	firstRelease = "first release"
	nothingNew   = "nothing new"
	smallerTape  = "a tenth of the exchanges"
)

// scaledDown returns a workload's size, which is full when -n is 10,000.
func (t *trial) scaledDown(full int) int { return max(full*t.n/10_000, 2) }

// sendInOrder starts a server and checks the exchanges over one connection.
func (t *trial) sendInOrder(ctx context.Context, command []string, exchanges []workload.Exchange) (usage, error) {
	return t.withClient(ctx, command, func(c *workload.Client) error {
		for _, e := range exchanges {
			if err := c.Check(e); err != nil {
				return err
			}
		}
		return nil
	})
}

// recordAnew has program record the exchanges, to a cassette in an emptied folder.
func (t *trial) recordAnew(ctx context.Context, program, cassette string, exchanges []workload.Exchange) (usage, error) {
	if err := os.RemoveAll(filepath.Dir(cassette)); err != nil {
		return usage{}, err
	}
	provider := httptest.NewServer(workload.NewProvider(exchanges))
	defer provider.Close()
	return t.sendInOrder(ctx, []string{program, "record", cassette, "--upstream", provider.URL + "/v1"}, exchanges)
}

func (t *trial) images(ctx context.Context) error {
	count := t.scaledDown(120)
	if t.scale {
		count = t.scaledDown(50)
	}
	t.note("The images are %d of %d MB, sent one at a time.", count, workload.ImageBytes/1_000_000)
	program, cassette, exchanges := t.recorders[0].program, t.path("images", "run.yaml"), workload.Images(count)
	defer func() { _ = os.RemoveAll(filepath.Dir(cassette)) }() // A leftover only takes room.
	recorded, err := t.recordAnew(ctx, program, cassette, exchanges)
	if err != nil {
		return err
	}
	replayed, err := t.sendInOrder(ctx, []string{program, "replay", cassette}, exchanges)
	if err != nil {
		return err
	}
	reported, _, err := t.measure(ctx, []string{program, "report", cassette}, nil)
	t.figures.add(imageRecordMemory, tooltape, float64(recorded.PeakBytes))
	t.figures.add(imageReplayMemory, tooltape, float64(replayed.PeakBytes))
	t.figures.add(imageReportMemory, tooltape, float64(reported.PeakBytes))
	return err
}

func (t *trial) conversation(ctx context.Context) error {
	exchanges := workload.Conversation(t.scaledDown(200))
	requests, answers := workload.Bytes(exchanges)
	t.note("The conversation has %d turns, and %s MB of requests.", len(exchanges), number(float64(requests)/1e6))
	program, cassette := t.recorders[0].program, t.path("conversation", "run.yaml.zst")
	if err := t.timeReport(ctx, tooltape, program, cassette, exchanges); err != nil {
		return err
	}
	for q, path := range map[quantity]string{turnsStoreSize: t.path("conversation", ".tooltape"), turnsFileSize: cassette} {
		size, err := sizeOf(path)
		if err != nil {
			return err
		}
		t.figures.add(q, tooltape, size)
		t.figures.add(q, raw, float64(requests+answers))
	}
	if t.first == "" {
		return nil
	}
	return t.timeReport(ctx, firstRelease, t.first, cassette, exchanges)
}

// timeReport records one conversation with program, and takes the CPU time of its report.
func (t *trial) timeReport(ctx context.Context, name, program, cassette string, exchanges []workload.Exchange) error {
	if _, err := t.recordAnew(ctx, program, cassette, exchanges); err != nil {
		return err
	}
	u, report, err := t.measure(ctx, []string{program, "report", cassette, "--format", "json"}, nil)
	if err == nil && !strings.Contains(report, `"conversations": 1,`) {
		err = fmt.Errorf("the report does not find one conversation in %s: %.500s", cassette, report)
	}
	t.figures.add(turnsReportCPU, name, u.CPU.Seconds())
	return err
}

// folder times two runs on a folder of cases: one that adds nothing, and one that adds a case.
func (t *trial) folder(ctx context.Context) error {
	cases := t.scaledDown(5000)
	recording := workload.Recording(t.exchanges[:cases])
	untagged := recording.Exchanges
	recording.Manifest.Upstreams[0].URL = t.server.URL + "/v1"
	recording.Exchanges = func(yield func(*cassettes.Exchange, error) bool) {
		id := 0
		for e, err := range untagged {
			e.Case = "case " + strconv.Itoa(2*id)
			id++
			if !yield(e, err) {
				return
			}
		}
	}
	folder := t.path("folder", "cases") + "/"
	if err := t.produce(t.path("folder"), t.self, func() error { return cassettes.Write(folder, recording) }); err != nil {
		return err
	}
	run := func(caseID string) (seconds float64, err error) {
		u, err := t.withClient(ctx, t.recorders[0].record(folder, t.server.URL), func(c *workload.Client) error {
			c.Tag(caseID)
			return c.Check(t.exchanges[0])
		})
		return u.End.Sub(u.Start).Seconds(), err
	}
	if _, err := run("case 0"); err != nil { // this copies the folder into the store
		return err
	}
	unchanged, err := run("case 0")
	if err != nil {
		return err
	}
	added, err := run("case 5") // its file comes about halfway through the folder
	t.figures.add(newCaseTime, nothingNew, unchanged)
	t.figures.add(newCaseTime, tooltape, added)
	return err
}

// misses times the same requests, none of them recorded, against a tape and a tenth of it.
func (t *trial) misses(ctx context.Context) error {
	few := t.scaledDown(200)
	program, cassette := t.recorders[0].program, t.path("misses", "run.yaml")
	for name, size := range map[string]int{smallerTape: few, tooltape: 10 * few} {
		if _, err := t.recordAnew(ctx, program, cassette, t.exchanges[:size]); err != nil {
			return err
		}
		missed := 0
		_, err := t.withClient(ctx, []string{program, "replay", cassette}, func(c *workload.Client) error {
			start := time.Now()
			for _, e := range t.exchanges[:few] {
				status, answer, err := c.Post(e.Reworded())
				if status != http.StatusUnprocessableEntity || !strings.Contains(string(answer), "differs in 1 place") {
					return fmt.Errorf("want a miss with one difference, got %d, %v: %.500s", status, err, answer) //nolint:errorlint // it may be nil
				}
				missed++
			}
			t.figures.add(manyMissesTime, name, time.Since(start).Seconds())
			return nil
		})
		if missed < few { // after a miss tooltape exits non-zero, so that error is expected
			return err
		}
	}
	return nil
}

func (t *trial) oversized(ctx context.Context) error {
	cassette := t.path("oversized", "run.yaml.zst")
	if err := t.produce(filepath.Dir(cassette), t.self, func() error { return os.WriteFile(cassette, workload.Oversized(), 0o666) }); err != nil {
		return err
	}
	// The shell turns the refusal into the success that measure wants. Its usage includes its child's.
	u, text, err := t.measure(ctx, []string{"sh", "-c", `! "$0" report "$1"`, t.recorders[0].program, cassette}, nil)
	if err == nil && !strings.Contains(text, "over the limit") {
		err = fmt.Errorf("%s was not refused for its size: %s", cassette, text)
	}
	t.figures.add(oversizedMemory, tooltape, float64(u.PeakBytes))
	return err
}
