package cassettes_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/bench/workload"
	"github.com/tooltape/tooltape/internal/parallel"
)

func TestAFileThatExpandsPastTheLimitIsNeverHeld(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.yaml.zst")
	if err := os.WriteFile(path, workload.Oversized(), 0o644); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r, err := cassettes.Open(path)
	if err == nil {
		_, err = parallel.Collect(r.Exchanges)
	}
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), "over the limit of 1 GiB") {
		t.Errorf("got %v, want a refusal", err)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 300e6 {
		t.Errorf("allocated %d bytes", allocated)
	}
}

func TestALargeInteractionUnderTheLimitIsRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.yaml.zst")
	body := bytes.Repeat([]byte("a"), 18<<20)
	if err := cassettes.Write(path, workload.Recording([]workload.Exchange{{Request: body}, {Request: []byte("b")}})); err != nil {
		t.Fatal(err)
	}
	r, err := cassettes.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := parallel.Collect(r.Exchanges); err != nil || len(got) != 2 || !bytes.Equal(got[0].Request.Body, body) {
		t.Errorf("got %d exchanges, %v", len(got), err)
	}
}
