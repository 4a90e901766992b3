package parallel

import (
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// These tests run under synctest. Its clock is simulated, so sleeping takes no time,
// and it fails a test at once if a goroutine is stuck or left behind.

var errBroken = errors.New("broken")

// A counter is an endless stream of 0, 1, 2 and so on.
type counter struct {
	read   atomic.Int64
	closed atomic.Bool
}

func (c *counter) values(yield func(int, error) bool) {
	defer c.closed.Store(true)
	for n := 0; yield(n, nil); n++ {
		c.read.Add(1)
	}
}

func identity(n int) (int, error) { return n, nil }

func TestMapKeepsTheOrderWhenLaterValuesFinishFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var finished atomic.Int64
		finishOrder := make([]int64, 4)
		got, err := Collect(Map(Values([]int{0, 1, 2, 3}), func(n int) (int, error) {
			time.Sleep(time.Duration(4-n) * time.Second)
			finishOrder[n] = finished.Add(1)
			return n * 10, nil
		}))
		if err != nil || !slices.Equal(got, []int{0, 10, 20, 30}) {
			t.Errorf("got %v, %v", got, err)
		}
		if !slices.Equal(finishOrder, []int64{4, 3, 2, 1}) {
			t.Errorf("the calls did not overlap: they finished in the order %v", finishOrder)
		}
	})
}

func TestMapStopsAfterTheFirstError(t *testing.T) {
	brokenInput := func(yield func(int, error) bool) {
		_ = yield(0, nil) && yield(1, nil) && yield(2, errBroken) && yield(3, nil)
	}
	failFromTwo := func(n int) (int, error) {
		switch {
		case n == 2:
			time.Sleep(time.Second) // The later errors happen sooner, and must not win.
			return 0, errBroken
		case n > 2:
			return 0, errors.New("a later error")
		}
		return n, nil
	}
	for name, stream := range map[string]func(func(int, error) bool){
		"from the input":    Map(brokenInput, identity),
		"from the function": Map(new(counter).values, failFromTwo),
	} {
		synctest.Test(t, func(t *testing.T) {
			var errs []error
			for _, err := range stream {
				errs = append(errs, err)
			}
			if !slices.Equal(errs, []error{nil, nil, errBroken}) {
				t.Errorf("%s: got %v", name, errs)
			}
		})
	}
}

func TestMapReadsLittleAheadAndCleansUpAfterABreak(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var input counter
		var running atomic.Int64
		slow := func(n int) (int, error) {
			running.Add(1)
			defer running.Add(-1)
			time.Sleep(time.Duration(n) * time.Second)
			return n, nil
		}
		for _, err := range Map(input.values, slow) {
			if err != nil {
				t.Fatal(err)
			}
			synctest.Wait()
			if read := int(input.read.Load()); read > 4*runtime.GOMAXPROCS(0)+1 {
				t.Errorf("%d values were read while the first was in use", read)
			}
			break
		}
		if !input.closed.Load() || running.Load() != 0 {
			t.Errorf("after the loop: input closed is %t, and %d calls are running", input.closed.Load(), running.Load())
		}
	})
}

func TestMapCanBeRangedOverTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, want := range [][]int{nil, {1, 2, 3}} {
			stream := Map(Values(want), identity)
			for range 2 {
				if got, err := Collect(stream); err != nil || !slices.Equal(got, want) {
					t.Errorf("got %v, %v, want %v", got, err, want)
				}
			}
		}
	})
}

func TestCollectReturnsNoValuesWithAnError(t *testing.T) {
	got, err := Collect(func(yield func(int, error) bool) { _ = yield(1, nil) && yield(0, errBroken) })
	if got != nil || !errors.Is(err, errBroken) {
		t.Errorf("got %v, %v", got, err)
	}
}
