package tape

import (
	"iter"
	"runtime"

	"github.com/klauspost/compress/zstd"

	"github.com/tooltape/tooltape/internal/parallel"
)

// noBase stands for the index of a base when a request has none.
const noBase = -1

// A Compacted is a list of entries packed as small as they go, to be stored.
type Compacted struct {
	// Dictionary is what [NewCodec] needs to unpack the entries. It may be nil.
	Dictionary []byte

	entries             []*Entry
	packed              []compactEntry // one for each of the entries
	requests, responses *zstd.Encoder
	spool               spool
}

type compactEntry struct {
	request, response extent
	base              int // the index of the turn that request is packed against
}

// Compact packs entries hard. It takes several times as long as [Codec.Pack], so it
// is for when no client waits. If dictionary is nil, Compact makes one from entries.
func Compact(entries []*Entry, dictionary []byte) (c *Compacted, err error) {
	c = &Compacted{Dictionary: dictionary, entries: entries, packed: make([]compactEntry, 0, len(entries))}
	if dictionary == nil {
		if c.Dictionary, err = newDictionary(entries); err != nil {
			return nil, err
		}
	}
	if c.requests, c.responses, err = newEncoders(c.Dictionary); err != nil {
		return nil, err
	}
	size := func(job packingJob) int { return len(*job.request) }
	for packed, err := range parallel.MapSized(c.jobs(), size, c.pack) {
		if err != nil {
			return nil, err
		}
		c.packed = append(c.packed, packed)
	}
	// The encoders are most of the heap. Left to itself, the collector would count them
	// as live, and let the writing of a large cassette grow the heap to twice that.
	c.requests, c.responses = nil, nil
	if len(entries) >= 1000 {
		runtime.GC()
	}
	return c, nil
}

// Packed returns the bytes to store for the ith entry. If its request is packed
// against an earlier turn, base is that turn's entry, which has a lower index.
func (c *Compacted) Packed(i int, buffer Packed) (p Packed, base *Entry, err error) {
	packed := c.packed[i]
	if packed.base != noBase {
		base = c.entries[packed.base]
	}
	p, err = c.spool.getBoth(packed.request, packed.response, buffer)
	return p, base, err
}

// A packingJob is an entry with its request unpacked and its base chosen.
type packingJob struct {
	entry   *Entry
	request *[]byte // from the pool of buffers
	base    int
}

// jobs chooses each entry's base. That has to be done in order, and the rest does not.
func (c *Compacted) jobs() iter.Seq2[packingJob, error] {
	return func(yield func(packingJob, error) bool) {
		finder := new(turnFinder)
		for i, e := range c.entries {
			request := buffers.Get().(*[]byte)
			var err error
			*request, err = e.requestMessage(*request)
			if !yield(packingJob{e, request, finder.baseOf(*request, i)}, err) {
				return
			}
		}
	}
}

func (c *Compacted) pack(job packingJob) (packed compactEntry, err error) {
	in, out := buffers.Get().(*[]byte), buffers.Get().(*[]byte)
	defer buffers.Put(in)
	defer buffers.Put(out)
	defer buffers.Put(job.request)

	request := *job.request
	*out = (*out)[:0]
	if job.base != noBase {
		if *in, err = c.entries[job.base].requestMessage(*in); err != nil {
			return packed, err
		}
		d := deltaOf(request, *in)
		*out, request = d.appendSizes(*out), request[d.head:d.head+d.middle]
	}
	*out = c.requests.EncodeAll(request, *out)
	packed.request, packed.base = c.spool.put(*out), job.base

	if *in, err = job.entry.responseMessage(*in); err != nil {
		return packed, err
	}
	*out = c.responses.EncodeAll(*in, (*out)[:0])
	packed.response = c.spool.put(*out)
	return packed, nil
}
