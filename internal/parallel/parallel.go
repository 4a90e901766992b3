// Package parallel transforms a stream of values on all cores, and keeps their order.
package parallel

import (
	"iter"
	"runtime"
)

// Map calls f on the values of in, several at once, and yields the results in the
// order of in. It stops after the first error, whether from in or from f. It reads
// only a few values ahead, so memory does not grow with the length of the stream.
func Map[In, Out any](in iter.Seq2[In, error], f func(In) (Out, error)) iter.Seq2[Out, error] {
	type result struct {
		value Out
		err   error
	}
	return func(yield func(Out, error) bool) {
		// Each value gets a channel for its result, and pending queues those in order.
		pending := make(chan chan result, 4*runtime.GOMAXPROCS(0))
		stop := make(chan struct{})
		go func() {
			defer close(pending)
			for value, err := range in {
				done := make(chan result, 1)
				select {
				case pending <- done:
				case <-stop:
					return
				}
				if err != nil {
					done <- result{err: err}
					return
				}
				go func() {
					out, err := f(value)
					done <- result{out, err}
				}()
			}
		}()
		// Wait for every goroutine before returning, so that in has closed its files.
		defer func() {
			close(stop)
			for done := range pending {
				<-done
			}
		}()
		for done := range pending {
			r := <-done
			if !yield(r.value, r.err) || r.err != nil {
				return
			}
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
