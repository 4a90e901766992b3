package tape

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/bench/workload"
)

// Entries from before there was a dictionary, requests packed with all of it and
// answers packed with its end are all read with the one that was saved.
func TestASavedDictionaryUnpacksEveryEntry(t *testing.T) {
	var exchanges []*cassettes.Exchange
	var entries []*Entry
	codec := new(Codec)
	for e, err := range workload.Recording(workload.New(3 * sampledRequests)).Exchanges {
		if err != nil {
			t.Fatal(err)
		}
		exchanges, entries = append(exchanges, e), append(entries, codec.Pack(e, Keys{}))
	}
	first, last := entries[0], entries[len(entries)-1]
	if len(last.PackedRequest) >= len(first.PackedRequest)/2 || len(last.PackedResponse) >= len(first.PackedResponse) {
		t.Error("the dictionary saves too little")
	}
	reopened, err := NewCodec(codec.Dictionary())
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range entries {
		e.Codec = reopened
		got, err := e.Exchange()
		if diff := cmp.Diff(exchanges[i], got); err != nil || diff != "" {
			t.Fatalf("exchange %d: %v\n%.500s", i, err, diff)
		}
	}
}
