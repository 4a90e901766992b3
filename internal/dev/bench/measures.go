//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"github.com/tooltape/tooltape/internal/dev/bench/workload"
)

var (
	measureNames = []string{"record", "replay", "intercept", "startup", "launch", "size", "miss", "report", "images", "conversation", "folder", "misses", "oversized"}
	scaled       = []string{"record", "startup", "report", "images"}

	measures = map[string]func(*trial, context.Context) error{
		"record": (*trial).record, "replay": (*trial).replay, "startup": (*trial).startup,
		"size": (*trial).size, "miss": (*trial).miss, "report": (*trial).report,
		"images": (*trial).images, "conversation": (*trial).conversation, "folder": (*trial).folder,
		"misses": (*trial).misses, "oversized": (*trial).oversized,
		"intercept": (*trial).intercept, "launch": (*trial).launch,
	}
)

// A load is the result of sending exchanges to one server.
type load struct {
	usage
	first, last time.Time
	checked     int
}

func (l load) rate() float64 { return float64(l.checked) / l.last.Sub(l.first).Seconds() }

// drive starts a server and sends it exchanges until they run out or limit has passed.
// It fails unless the provider receives exactly wantForwarded requests.
func (t *trial) drive(ctx context.Context, command []string, exchanges []workload.Exchange, limit time.Duration, wantForwarded int) (load, error) {
	return t.driveWith(ctx, command, workload.Dial, exchanges, limit, wantForwarded)
}

// driveWith is drive for clients that connect with dial.
func (t *trial) driveWith(ctx context.Context, command []string, dial workload.Dialer, exchanges []workload.Exchange, limit time.Duration, wantForwarded int) (l load, err error) {
	t.provider.Requests.Store(0)
	l.usage, _, err = t.measure(ctx, command, func(address string) (err error) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		l.first = time.Now()
		l.checked, err = dial.Drive(ctx, address, exchanges)
		l.last = time.Now()
		return err
	})
	if got := int(t.provider.Requests.Load()); err == nil && got != wantForwarded {
		err = fmt.Errorf("%s sent the provider %d requests, not %d", command, got, wantForwarded)
	}
	return l, err
}

// pass sends the whole workload through a proxy.
func (t *trial) pass(ctx context.Context, command []string) (load, error) {
	return t.drive(ctx, command, t.exchanges, maxRunTime, t.n)
}

func (t *trial) record(ctx context.Context) error {
	if !t.scale {
		l, err := t.pass(ctx, []string{t.self, "bare-proxy", t.server.URL})
		if err != nil {
			return err
		}
		t.figures.add(recordRate, bare, l.rate())
		t.figures.add(recordCPU, bare, l.CPU.Seconds())
	}
	for _, r := range t.recorders {
		var l load
		err := t.produce(t.path(r.name), r.program, func() (err error) {
			l, err = t.pass(ctx, r.record(t.path(r.name, r.file), t.server.URL))
			return err
		})
		if err != nil {
			return err
		}
		t.figures.add(recordRate, r.name, l.rate())
		t.figures.add(recordTime, r.name, l.End.Sub(l.first).Seconds())
		t.figures.add(recordCPU, r.name, l.CPU.Seconds())
		t.figures.add(recordMemory, r.name, float64(l.PeakBytes))
	}
	return nil
}

// eachReplayer calls visit with each recorder's replay command. It visits tooltape
// twice: once with its store, and once with only the cassette.
func (t *trial) eachReplayer(ctx context.Context, visit func(name string, command []string) error) error {
	for _, r := range t.recorders {
		path, err := t.recording(ctx, r)
		if err != nil {
			return err
		}
		if err := visit(r.name, r.replay(path, t.server.URL)); err != nil {
			return err
		}
		if r.name == tooltape {
			if err := visit(cassetteOnly, append(r.replay(path, t.server.URL), "--store", t.path("no-store.db"))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *trial) replay(ctx context.Context) error {
	shuffled := workload.Shuffled(t.exchanges)
	play := func(name string, command []string) error {
		limit := maxRunTime
		if isPeer(name) {
			limit = t.sample
		}
		l, err := t.drive(ctx, command, shuffled, limit, 0)
		if err != nil {
			return err
		}
		if l.checked < t.n {
			t.note("%s replayed a random sample against its full recording: as many of the shuffled requests as it began in %v.", name, limit)
		}
		t.figures.add(replayRate, name, l.rate())
		t.figures.add(replayCPU, name, l.CPU.Seconds())
		t.figures.add(replayCount, name, float64(l.checked))
		t.figures.add(replayMemory, name, float64(l.PeakBytes))
		return nil
	}
	answers := t.path(bare, "answers")
	if err := t.ensure(t.path(bare), t.self, func() error { return writeAnswers(answers, t.exchanges) }); err != nil {
		return err
	}
	if err := play(bare, []string{t.self, "bare-server", answers}); err != nil {
		return err
	}
	return t.eachReplayer(ctx, play)
}

// withClient starts a server, connects to it, and calls talk with the connection.
func (t *trial) withClient(ctx context.Context, command []string, talk func(*workload.Client) error) (usage, error) {
	u, _, err := t.measure(ctx, command, func(address string) error {
		c, err := workload.Dial(address)
		if err != nil {
			return err
		}
		defer c.Close()
		return talk(c)
	})
	return u, err
}

func (t *trial) startup(ctx context.Context) error {
	return t.eachReplayer(ctx, func(name string, command []string) error {
		var answered time.Time
		u, err := t.withClient(ctx, command, func(c *workload.Client) error {
			defer func() { answered = time.Now() }()
			return c.Check(t.exchanges[0]) // early in the file, so that go-vcr's scan adds little
		})
		t.figures.add(startupTime, name, answered.Sub(u.Start).Seconds())
		return err
	})
}

func (t *trial) size(ctx context.Context) error {
	requests, answers := workload.Bytes(t.exchanges)
	t.figures.add(storeSize, raw, float64(requests+answers))
	t.figures.add(fileSize, raw, float64(requests+answers))
	for _, r := range t.recorders {
		file, err := t.recording(ctx, r)
		if err != nil {
			return err
		}
		store := file // a peer has no store, so its file is measured instead
		if r.name == tooltape {
			store = filepath.Join(filepath.Dir(file), ".tooltape")
			compressed := t.path("compressed", "run.yaml.zst")
			if err := t.ensure(filepath.Dir(compressed), r.program, func() error {
				_, _, err := t.measure(ctx, []string{r.program, "export", file, compressed}, nil)
				return err
			}); err != nil {
				return err
			}
			file = compressed
		}
		for q, path := range map[quantity]string{storeSize: store, fileSize: file} {
			size, err := sizeOf(path)
			if err != nil {
				return err
			}
			t.figures.add(q, r.name, size)
		}
	}
	return nil
}

// miss times how long tooltape takes to explain a request that was not recorded. Each
// request goes to a new process, so nothing is cached.
func (t *trial) miss(ctx context.Context) error {
	r := t.recorders[0]
	path, err := t.recording(ctx, r)
	if err != nil {
		return err
	}
	for _, m := range []struct {
		quantity
		request     []byte
		explanation string
	}{
		{nearMissTime, t.exchanges[t.n/2].Reworded(), "differs in 1 place"},
		{farMissTime, workload.Stranger(), "The nearest is exchange"},
	} {
		explained := false
		_, err := t.withClient(ctx, r.replay(path, t.server.URL), func(c *workload.Client) error {
			start := time.Now()
			status, answer, err := c.Post(m.request)
			t.figures.add(m.quantity, tooltape, time.Since(start).Seconds())
			if explained = status == http.StatusUnprocessableEntity && bytes.Contains(answer, []byte(m.explanation)); !explained && err == nil {
				err = fmt.Errorf("want a miss that says %q, got %d: %.500s", m.explanation, status, answer)
			}
			return err
		})
		if !explained { // after a miss tooltape exits non-zero, so that error is expected
			return err
		}
	}
	return nil
}
