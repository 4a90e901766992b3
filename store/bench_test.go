package store_test

import (
	"path/filepath"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/bench/workload"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/store"
)

// These are for profiling. An operation is a whole recording, and the bytes are
// those of its bodies. internal/dev/bench takes the published figures.
const benchExchanges = 2_000

// BenchmarkLoad is what replay does before it listens.
func BenchmarkLoad(b *testing.B) {
	t, size := packedWorkload(b)
	path := filepath.Join(b.TempDir(), "run.yaml")
	take, err := store.Store{}.Begin(path, store.Extend)
	if err != nil {
		b.Fatal(err)
	}
	if err := take.Save(t); err != nil {
		b.Fatal(err)
	}
	take.Close()
	load := func(storePath string) func(*testing.B) {
		return func(b *testing.B) {
			b.SetBytes(size)
			b.ReportAllocs()
			reader := store.Store{Path: storePath, Warn: func(message string) { b.Error(message) }}
			for b.Loop() {
				if t, err := reader.Load(path); err != nil || len(t.Tape().Entries) != benchExchanges {
					b.Fatalf("the recording did not load whole: %v", err)
				}
			}
		}
	}
	b.Run("store", load(""))
	b.Run("cassette alone", load(filepath.Join(b.TempDir(), "none.db")))
}

// BenchmarkWrite is the writing of the cassette that ends a recording run.
func BenchmarkWrite(b *testing.B) {
	t, size := packedWorkload(b)
	for _, name := range []string{"run.yaml", "run.yaml.zst"} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			b.ReportAllocs()
			path := filepath.Join(b.TempDir(), name)
			for b.Loop() {
				if err := cassettes.Write(path, t.Recording()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func packedWorkload(b *testing.B) (*tape.Tape, int64) {
	exchanges := workload.New(benchExchanges)
	t, err := tape.Load(workload.Recording(exchanges))
	if err != nil {
		b.Fatal(err)
	}
	requests, answers := workload.Bytes(exchanges)
	return t, int64(requests + answers)
}
