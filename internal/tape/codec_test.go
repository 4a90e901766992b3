package tape

import (
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/bench/workload"
	"github.com/tooltape/tooltape/internal/parallel"
)

// stored returns the entries as a store would give them back, and their packed size.
func stored(t *testing.T, entries []*Entry) (restored []*Entry, size int) {
	t.Helper()
	compacted, err := Compact(entries, nil)
	if err != nil {
		t.Fatal(err)
	}
	codec, err := NewCodec(compacted.Dictionary)
	if err != nil {
		t.Fatal(err)
	}
	copies := map[*Entry]*Entry{}
	for i, e := range entries {
		packed, base, err := compacted.Packed(i, Packed{})
		if err != nil {
			t.Fatal(err)
		}
		copies[e] = codec.Restore(e.Summary, e.Keys, packed)
		copies[e].Base = copies[base]
		restored, size = append(restored, copies[e]), size+len(packed.Request)+len(packed.Response)
	}
	return restored, size
}

// checkPacking checks that exchanges come back whole from both forms, and that the
// hard one is at most maxRatio of their size.
func checkPacking(t *testing.T, exchanges []workload.Exchange, maxRatio float64) {
	t.Helper()
	want, _ := parallel.Collect(workload.Recording(exchanges).Exchanges)
	quick, err := Load(workload.Recording(exchanges))
	if err != nil {
		t.Fatal(err)
	}
	hard, size := stored(t, quick.Entries)
	for _, entries := range [][]*Entry{quick.Entries, hard} {
		for i, e := range entries {
			if got, err := e.Exchange(); err != nil || !reflect.DeepEqual(got, want[i]) {
				t.Fatalf("exchange %d came back changed: %v", i, err)
			}
		}
	}
	requests, answers := workload.Bytes(exchanges)
	if ratio := float64(size) / float64(requests+answers); ratio > maxRatio {
		t.Errorf("packed to %.3f of the size, want at most %v", ratio, maxRatio)
	}
}

func TestADictionaryPacksSimilarRequests(t *testing.T) { checkPacking(t, workload.New(150), 0.12) }

func TestPackingNeedsNoTemporaryFolder(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	checkPacking(t, workload.New(150), 0.12)
}

// Three conversations are interleaved. Each turn adds random text, and some also
// change a byte of the history, as a harness that trims old results does.
func TestATurnIsPackedAgainstTheOneBefore(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	noise := func(n int) []byte {
		text := make([]byte, n)
		_, _ = random.Read(text)
		return text
	}
	var histories [3][]byte
	var exchanges []workload.Exchange
	tools := noise(700)
	for turn := range 180 {
		history := append(histories[turn%3], noise(1000)...)
		if turn%7 == 0 {
			history[len(history)*9/10]++
		}
		histories[turn%3] = history
		exchanges = append(exchanges, workload.Exchange{Request: slices.Concat(history, tools), Answer: []byte("ok")})
	}
	checkPacking(t, exchanges, 0.1)
}
