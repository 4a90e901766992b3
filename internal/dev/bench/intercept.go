//go:build unix

package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http/httptest"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/bench/workload"
)

// intercept measures replay to clients that ask a proxy for a tunnel and speak TLS in it.
func (t *trial) intercept(ctx context.Context) error {
	provider := httptest.NewTLSServer(t.provider)
	defer provider.Close()
	host := provider.Listener.Addr().String()
	shuffled := workload.Shuffled(t.exchanges)
	play := func(name string, command []string, tunnelTo string) error {
		limit := maxRunTime
		if isPeer(name) {
			limit = t.sample
		}
		dial := func(address string) (*workload.Client, error) { return workload.DialTLS(address, tunnelTo) }
		l, err := t.driveWith(ctx, command, dial, shuffled, limit, 0)
		if err == nil {
			t.figures.add(interceptRate, name, l.rate())
		}
		return err
	}

	answers := t.path(bare, "answers")
	if err := t.ensure(t.path(bare), t.self, func() error { return writeAnswers(answers, t.exchanges) }); err != nil {
		return err
	}
	if err := play(bare, []string{t.self, "bare-tls-server", answers}, ""); err != nil {
		return err
	}
	cassette, program := t.path("intercept", "run.yaml"), t.recorders[0].program
	if err := t.produce(filepath.Dir(cassette), program, func() error {
		return cassettes.Write(cassette, workload.RecordingFrom(provider.URL, t.exchanges))
	}); err != nil {
		return err
	}
	if err := play(tooltape, []string{program, "replay", cassette, "--via", "proxy"}, host); err != nil {
		return err
	}
	i := slices.IndexFunc(t.recorders, func(r recorder) bool { return r.name == mitmdump })
	if i < 0 {
		return nil
	}
	command, err := t.mitmdumpIntercepting(ctx, t.recorders[i], provider.URL)
	if err != nil {
		return err
	}
	return play(mitmdump, command, host)
}

// mitmdumpIntercepting returns the command that replays in mitmdump's regular mode. It
// matches by scheme, so it needs a recording of its own, from a provider that speaks TLS.
func (t *trial) mitmdumpIntercepting(ctx context.Context, r recorder, provider string) ([]string, error) {
	flows := t.path("mitmdump-tls", r.file)
	err := t.ensure(filepath.Dir(flows), r.program, func() error {
		t.progress("  recording with %s over TLS first", r.name)
		_, err := t.pass(ctx, append(r.record(flows, provider), "--ssl-insecure"))
		return err
	})
	command := append(r.replay(flows, provider), "--set", "upstream_cert=false")
	command[slices.IndexFunc(command, func(arg string) bool { return strings.HasPrefix(arg, "reverse:") })] = "regular@127.0.0.1:0"
	return command, err
}

// bareTLSServer is bareServer behind TLS, with the settings that tooltape uses.
func bareTLSServer(path string) error {
	stopped := make(chan os.Signal, 1)
	signal.Notify(stopped, syscall.SIGTERM)
	handler, err := bareHandler(path)
	if err != nil {
		return err
	}
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{DynamicRecordSizingDisabled: true}
	server.StartTLS()
	fmt.Println("listening on", server.Listener.Addr())
	<-stopped
	return nil
}

// launch times `replay CASSETTE -- true` on a small cassette, with interception and as
// in the first release.
func (t *trial) launch(ctx context.Context) error {
	const exchanges, runs = 20, 21
	cassette, program := t.path("launch", "run.yaml"), t.recorders[0].program
	if err := t.produce(filepath.Dir(cassette), program, func() error {
		return cassettes.Write(cassette, workload.RecordingFrom(t.server.URL, t.exchanges[:exchanges]))
	}); err != nil {
		return err
	}
	root, err := output(ctx, "go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	before := []string{filepath.Join(root, ".ci/tools/bin/tooltape-d5cf345"), "replay", cassette, "--", "true"}
	if _, err := os.Stat(before[0]); err != nil {
		t.note("The first release, which .ci/install builds, is missing, so `--via variables` stands in for it.")
		before = []string{program, "replay", cassette, "--via", "variables", "--", "true"}
	}
	var seconds [2][]float64
	for range runs {
		for i, command := range [][]string{before, {program, "replay", cassette, "--via", "both", "--", "true"}} {
			u, _, err := t.measure(ctx, command, nil)
			if err != nil {
				return err
			}
			seconds[i] = append(seconds[i], u.End.Sub(u.Start).Seconds())
		}
	}
	t.figures.add(launchTime, tooltape, median(seconds[1]))
	t.figures.add(launchDelay, tooltape, max(0, median(seconds[1])-median(seconds[0])))
	return nil
}
