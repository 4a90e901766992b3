package tape

import (
	"bytes"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
)

var testEncoder = newEncoder(zstd.SpeedFastest)

// packAgainst returns a message in the delta form.
func packAgainst(message, base []byte) []byte {
	d := deltaOf(message, base)
	return testEncoder.EncodeAll(message[d.head:d.head+d.middle], d.appendSizes(nil))
}

// FuzzDeltas packs each line against the one before, and checks that all come back.
func FuzzDeltas(f *testing.F) {
	f.Add([]byte("[a]t\n[a,b]t\n[a,b,c]t\n[x,b,c]t\n\n[x]\n[x]"))
	f.Add([]byte("ab\naab\naabb\naaxbb\naaxybb\naxyb\naxyzb\naxyzzb\naxyzzzb\naxyzzzzb\naxyzzzzzb"))
	f.Fuzz(func(t *testing.T, text []byte) {
		turns := bytes.SplitN(text, []byte("\n"), 4*longWalk)
		var codec Codec
		entries := []*Entry{codec.Restore(Summary{}, Keys{}, Packed{Request: testEncoder.EncodeAll(turns[0], nil)})}
		for i, base := range turns[:len(turns)-1] {
			e := codec.Restore(Summary{}, Keys{}, Packed{Request: packAgainst(turns[i+1], base)})
			e.Base = entries[i]
			entries = append(entries, e)
		}
		check := func(i int) {
			if got, err := entries[i].requestMessage(nil); err != nil || !bytes.Equal(got, turns[i]) {
				t.Fatalf("turn %d came back as %q, %v; want %q", i, got, err, turns[i])
			}
		}
		// The order matters, because reading a late turn leaves a shortcut.
		for i := range entries {
			check(i)
		}
		for i := range slices.Backward(entries) {
			check(i)
		}
	})
}

// FuzzUnpack reads any bytes as a stored request and its base. They are either
// reported as damaged, or give a request that shows nothing of the buffer's old content.
func FuzzUnpack(f *testing.F) {
	header := appendHeader(nil, http.Header{"Accept": {"a", "b"}})
	first, second := slices.Concat(header, []byte("[1]")), slices.Concat(header, []byte("[1,2]"))
	f.Add(slices.Concat([]byte{quickForm}, header, s2.Encode(nil, []byte("[1]"))), []byte{})
	f.Add(testEncoder.EncodeAll(first, nil), []byte{})
	f.Add(packAgainst(second, first), testEncoder.EncodeAll(first, nil))
	f.Add(packAgainst(second, first), packAgainst(first, nil))
	f.Fuzz(func(t *testing.T, packed, base []byte) {
		if max(claimedSize(packed), claimedSize(base)) > 1<<16 {
			t.Skip("setting aside that much memory would slow the search")
		}
		var codec Codec
		e := codec.Restore(Summary{}, Keys{}, Packed{Request: packed})
		e.Base = codec.Restore(Summary{}, Keys{}, Packed{Request: base})
		want, err := e.Request(nil)
		if err != nil {
			if !errors.Is(err, errDamaged) {
				t.Errorf("the error does not say what to do: %v", err)
			}
			return
		}
		used := []byte(strings.Repeat("x", 1<<16))
		if got, err := e.Request(used); err != nil || !bytes.Equal(got.Body, want.Body) {
			t.Errorf("in a used buffer the body is %q, %v; want %q", got.Body, err, want.Body)
		}
	})
}

// claimedSize returns how large a packed message says that it is.
func claimedSize(packed []byte) (size uint64) {
	if rest, ok := bytes.CutPrefix(packed, []byte{quickForm}); ok {
		block, _ := cutHeader(rest, func(_, _ []byte) {})
		n, _ := s2.DecodedLen(block)
		return uint64(n)
	}
	if d, ok := parseDelta(packed); ok {
		size, packed = uint64(d.size()), d.frame
	}
	var frame zstd.Header
	_ = frame.Decode(packed) // a damaged frame claims nothing
	return max(size, frame.FrameContentSize)
}
