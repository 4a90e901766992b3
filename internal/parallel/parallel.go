// Package parallel runs a step of a stream on every core without reordering it.
package parallel

import (
	"iter"
	"runtime"
)

// Map yields f of each value of in, in order, and stops after the first error.
// Only a few values are in flight, so memory does not grow with the stream.
func Map[In, Out any](in iter.Seq2[In, error], f func(In) (Out, error)) iter.Seq2[Out, error] {
	type result struct {
		value Out
		err   error
	}
	return func(yield func(Out, error) bool) {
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
		defer func() {
			close(stop)
			for done := range pending { // let in release its files before we return
				<-done
			}
		}()
		for done := range pending {
			if r := <-done; !yield(r.value, r.err) || r.err != nil {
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

// Collect gathers a stream into a slice.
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
