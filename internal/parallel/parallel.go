// Package parallel transforms a stream of values on all cores, and keeps their order.
package parallel

import (
	"context"
	"iter"
	"runtime"

	"golang.org/x/sync/semaphore"
)

// Map calls f on the values of in, several at once, and yields the results in the
// order of in. It stops after the first error, whether from in or from f. It reads
// only a few values ahead, so memory does not grow with the length of the stream.
func Map[In, Out any](in iter.Seq2[In, error], f func(In) (Out, error)) iter.Seq2[Out, error] {
	return MapSized(in, func(In) int { return 0 }, f)
}

// maxBytesAhead limits the total size of the values that MapSized works on at once.
const maxBytesAhead = 4 << 20

// MapSized is like [Map] for values that may be large. Given each one's size in
// bytes, it reads fewer ahead when they are, down to one at a time.
func MapSized[In, Out any](in iter.Seq2[In, error], size func(In) int, f func(In) (Out, error)) iter.Seq2[Out, error] {
	type result struct {
		value Out
		size  int64
		err   error
	}
	return func(yield func(Out, error) bool) {
		// Each value gets a channel for its result, and pending queues those in order.
		pending := make(chan chan result, 4*runtime.GOMAXPROCS(0))
		room := semaphore.NewWeighted(maxBytesAhead)
		wanted, stop := context.WithCancel(context.Background())
		go func() {
			defer close(pending)
			for value, err := range in {
				done := make(chan result, 1)
				if err != nil {
					done <- result{err: err}
					pending <- done
					return
				}
				bytes := int64(min(size(value), maxBytesAhead))
				if room.Acquire(wanted, bytes) != nil {
					return
				}
				pending <- done
				go func() {
					out, err := f(value)
					done <- result{out, bytes, err}
				}()
			}
		}()
		// Wait for every goroutine before returning, so that in has closed its files.
		defer func() {
			stop()
			for done := range pending {
				<-done
			}
		}()
		for done := range pending {
			r := <-done
			if !yield(r.value, r.err) || r.err != nil {
				return
			}
			room.Release(r.size)
		}
	}
}

// Values yields the elements of a slice as a stream that cannot fail.
func Values[T any](values []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, v := range values {
			if !yield(v, nil) {
				return
			}
		}
	}
}

// Collect returns all of a stream's values, or its first error.
func Collect[T any](in iter.Seq2[T, error]) ([]T, error) {
	var values []T
	for v, err := range in {
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return values, nil
}
