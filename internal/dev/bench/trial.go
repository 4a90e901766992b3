//go:build unix

package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/tooltape/tooltape/internal/dev/bench/workload"
)

// A trial is the benchmark for one number of exchanges.
type trial struct {
	*bench
	n         int
	exchanges []workload.Exchange
	provider  *workload.Provider
	server    *httptest.Server
	figures   figures
}

func (b *bench) newTrial(n int) *trial {
	t := &trial{bench: b, n: n, exchanges: workload.New(n), figures: figures{}}
	t.provider = workload.NewProvider(t.exchanges)
	t.server = httptest.NewServer(t.provider)
	return t
}

// path returns a path inside this trial's part of the work folder.
func (t *trial) path(names ...string) string {
	return filepath.Join(t.work, strconv.Itoa(t.n), strings.ReplaceAll(filepath.Join(names...), " ", "-"))
}

// produce empties folder and calls write to fill it. It then saves a stamp there, so
// that ensure can tell which program and workload made the contents.
func (t *trial) produce(folder, program string, write func() error) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	syscall.Sync() // or the next contender would wait for these writes
	stamp, err := t.stamp(program)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "stamp"), stamp, 0o666)
}

// ensure calls produce, unless the same program and workload have already filled the
// folder.
func (t *trial) ensure(folder, program string, write func() error) error {
	want, err := t.stamp(program)
	if err != nil {
		return err
	}
	if got, _ := os.ReadFile(filepath.Join(folder, "stamp")); string(got) == string(want) {
		return nil
	}
	return t.produce(folder, program, write)
}

// stamp returns hashes that identify the program's binary and the workload.
func (t *trial) stamp(program string) ([]byte, error) {
	code, err := os.ReadFile(program)
	last := t.exchanges[t.n-1]
	return fmt.Appendf(nil, "%x %x %x\n", sha256.Sum256(code), sha256.Sum256(last.Request), sha256.Sum256(last.Answer)), err
}

// recording returns the path of r's recording of the workload, making it if need be.
func (t *trial) recording(ctx context.Context, r recorder) (string, error) {
	path := t.path(r.name, r.file)
	return path, t.ensure(t.path(r.name), r.program, func() error {
		t.progress("  recording with %s first", r.name)
		_, err := t.pass(ctx, r.record(path, t.server.URL))
		return err
	})
}

// sizeOf returns the bytes in a file, or in all the files of a folder.
func sizeOf(path string) (size float64, err error) {
	err = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += float64(info.Size())
		}
		return err
	})
	return size, err
}
