//go:build unix

// Bench measures tooltape, other recorders, and a bare server and proxy that show the
// best possible speed. It runs them one at a time on loopback and prints the results
// as Markdown. docs/benchmarks.md gives the method.
//
//	go run ./internal/dev/bench -help
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if role := role(os.Args[1:]); role != nil {
		err = role()
	} else {
		err = run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	}
	if ctx.Err() != nil && err != nil {
		err = context.Cause(ctx)
	}
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// role returns the function to run if the benchmark started this process as a helper,
// and nil otherwise.
func role(args []string) func() error {
	if len(args) < 2 {
		return nil
	}
	return map[string]func() error{
		"watch":           func() error { return watch(args[1:]) },
		"bare-server":     func() error { return bareServer(args[1]) },
		"bare-tls-server": func() error { return bareTLSServer(args[1]) },
		"bare-proxy":      func() error { return bareProxy(args[1]) },
	}[args[0]]
}

// A bench is one run of the benchmark.
type bench struct {
	n, rounds       int
	measures, peers []string
	scale           bool
	sample          time.Duration
	work, self      string
	first           string // the first release's program, or ""
	log             io.Writer

	recorders       []recorder
	versions, notes []string
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (err error) {
	b := &bench{log: stderr}
	if err := b.parse(args); err != nil {
		return err
	}
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	if b.work == "" {
		if b.work, err = os.MkdirTemp("", "tooltape-bench-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()
	}
	if b.work, err = filepath.Abs(b.work); err != nil {
		return err
	}
	if err := b.build(ctx); err != nil {
		return err
	}
	trials := []*trial{b.newTrial(b.n)}
	if b.scale {
		trials = append(trials, b.newTrial(10*b.n))
	}
	for _, t := range trials {
		defer t.server.Close()
	}
	// Every round measures every contender, so that a period of high load on the machine
	// affects them all.
	for round := range b.rounds {
		for _, t := range trials {
			for _, name := range measureNames {
				if !slices.Contains(b.measures, name) {
					continue
				}
				b.progress("round %d of %d, %d exchanges: %s", round+1, b.rounds, t.n, name)
				if err := measures[name](t, ctx); err != nil {
					return err
				}
			}
		}
	}
	return b.print(ctx, stdout, trials)
}

func (b *bench) parse(args []string) error {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(b.log)
	flags.IntVar(&b.n, "n", 10_000, "the number of exchanges")
	flags.IntVar(&b.rounds, "rounds", 1, "take each figure this many times, and use the median")
	flags.BoolVar(&b.scale, "scale", false, "instead, compare tooltape with itself at n and at 10n")
	flags.DurationVar(&b.sample, "sample", 20*time.Second, "the longest that a peer is sent requests to replay")
	flags.StringVar(&b.work, "work", "", "keep programs and recordings in this `folder`, and use them again")
	flags.StringVar(&b.first, "first", "", "the first release's `program`, with which the conversation's report is compared")
	chosen := flags.String("measures", strings.Join(measureNames, ","), "what to measure")
	peers := flags.String("peers", goVCR+","+mitmdump, "the peers; also go-vcr@v4.0.6, go-vcr@v4.0.8 or none")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; see -help", flags.Arg(0))
	}
	if b.n < 20 || b.rounds < 1 || b.sample < time.Second {
		return errors.New("-n must be at least 20, -rounds at least 1 and -sample at least 1s")
	}
	knownPeers := []string{"none", mitmdump, goVCR}
	for _, v := range goVCRs {
		knownPeers = append(knownPeers, goVCR+"@"+v.version)
	}
	var badMeasure, badPeer error
	b.measures, badMeasure = choose("-measures", *chosen, measureNames)
	b.peers, badPeer = choose("-peers", *peers, knownPeers)
	if b.scale {
		b.peers = nil
		b.measures = slices.DeleteFunc(b.measures, func(name string) bool { return !slices.Contains(scaled, name) })
		if len(b.measures) == 0 {
			badMeasure = fmt.Errorf("-scale measures only %s", strings.Join(scaled, ", "))
		}
	}
	return errors.Join(badMeasure, badPeer)
}

func choose(flag, list string, known []string) ([]string, error) {
	names := strings.Split(list, ",")
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s: %q is not one of %s", flag, name, strings.Join(known, ", "))
		}
	}
	return names, nil
}

func (b *bench) progress(format string, args ...any) { fmt.Fprintf(b.log, format+"\n", args...) }

// note adds a remark to the output, once.
func (b *bench) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(b.notes, text) {
		b.notes = append(b.notes, text)
	}
}
