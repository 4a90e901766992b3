//go:build unix

package main

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if role(os.Args[1:]) != nil {
		main()
		return
	}
	m.Run()
}

func TestRows(t *testing.T) {
	f := figures{
		replayRate:   {tooltape: {900, 100, 800}, bare: {1000}, "go-vcr v4.0.6": {400, 500}, mitmdump: {20}},
		startupTime:  {tooltape: {0.5}, cassetteOnly: {2}, "go-vcr v4.0.6": {9}, "go-vcr v4.0.8": {6}},
		recordMemory: {tooltape: {50e6}, "go-vcr v4.0.6": {1000e6}, "go-vcr v4.0.8": {2000e6}, mitmdump: {40e6}},
		reportTime:   {tooltape: {1}},
		farMissTime:  {tooltape: {0.6}},
	}
	var rows [][]string
	for _, target := range targets {
		rows = append(rows, target.row(f))
	}
	rows = append(rows, scaleTargets[3].scaleRow(f, figures{reportTime: {tooltape: {12.5}}}))
	want := `| Replay throughput ÷ bare server | 800/s | 1,000/s (bare) | 0.800 | 0.450 (go-vcr v4.0.6) | at least 0.75 | met |
| Replay start-up from the store, times faster | 0.500 s | 6.00 s (go-vcr v4.0.8) | 12.0 | 1.00 (go-vcr v4.0.8) | at least 15 | **missed** |
| Replay start-up from the cassette alone, times faster | 2.00 s | 6.00 s (go-vcr v4.0.8) | 3.00 | 1.00 (go-vcr v4.0.8) | at least 1.5 | met |
| Peak memory recording ÷ go-vcr's | 50.0 MB | 1,000 MB (go-vcr v4.0.6) | 0.0500 | 0.0400 (mitmdump) | at most 0.03 | **missed** |
| 'report' of a sweep ÷ go-vcr's time to load it | 1.00 s |  |  |  | at most 0.5 | needs go-vcr |
| Explaining a miss unlike any recording | 0.600 s |  |  |  | at most 0.5 s | **missed** |
| 'report' of a sweep | 1.00 s | 12.5 s | 12.5 | at most 12 | **missed** |

`
	if got := strings.ReplaceAll(table(targetColumns, rows), "`", "'"); !strings.HasSuffix(got, "--- |\n"+want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestSweepLevels(t *testing.T) {
	for _, n := range []int{20, 1632, 1633, 10_000, 100_000} {
		if targets, _, items := sweepLevels(n); targets > 272 || items < n || items > n+n/100+6 {
			t.Errorf("%d items make a sweep of %d, with %d targets", n, items, targets)
		}
	}
}

func TestPeakMemoryIsTheChildsOwn(t *testing.T) {
	ballast := bytes.Repeat([]byte{1}, 200<<20)
	defer runtime.KeepAlive(ballast)
	u, _, err := (&bench{self: os.Args[0]}).measure(t.Context(), []string{"true"}, nil)
	if err != nil || u.PeakBytes < 100<<10 || u.PeakBytes > 150<<20 {
		t.Errorf("true took %d bytes: %v", u.PeakBytes, err)
	}
}

func TestServerIsStoppedAfterAFailure(t *testing.T) {
	failure := errors.New("wrong answer")
	command := []string{"sh", "-c", "echo listening on 127.0.0.1:0; exec sleep 3600"}
	_, _, err := (&bench{self: os.Args[0]}).measure(t.Context(), command, func(string) error { return failure })
	if !errors.Is(err, failure) || !strings.Contains(err.Error(), "killed") {
		t.Errorf("got %v", err)
	}
}

func TestEveryMeasureRuns(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds tooltape")
	}
	var out, log strings.Builder
	if err := run(t.Context(), []string{"-n", "24", "-peers", "none"}, &out, &log); err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	for _, target := range targets {
		if !strings.Contains(out.String(), "| "+target.label+" | ") {
			t.Errorf("no row %q in\n%s", target.label, &out)
		}
	}
}
