package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/run/child"
	"github.com/tooltape/tooltape/internal/run/session"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/proxy"
)

// A proxyRun is what record and replay have in common, which is nearly all.
type proxyRun struct {
	session session.Options
	proxy   proxy.Options
	listen  string
}

func (r *proxyRun) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&r.proxy.Ignore, "ignore", nil, "leave a `JSONPATH` out of the match; repeatable")
	flags.StringArrayVar(&r.proxy.Mask, "mask", nil, "leave text that fits `REGEX` out of the match; repeatable")
	flags.StringArrayVar(&r.proxy.Redact, "redact", nil, redactUsage)
	flags.StringVar(&r.listen, "listen", "127.0.0.1:0", "listen on `HOST:PORT`; more upstreams take the next ports")
	flags.Int64Var(&r.proxy.MaxRequest, "max-request", 64, "the largest request, in `MiB`")
}

func cassetteThenCommand(cmd *cobra.Command, args []string) error {
	if dash := cmd.ArgsLenAtDash(); dash == 1 || dash < 0 && len(args) == 1 {
		return nil
	}
	return fmt.Errorf("usage: %s; name one cassette, and put -- before the command", cmd.UseLine())
}

// mostMiB keeps an exchange within what a cassette's reader and SQLite take.
const mostMiB = 700

func (r *proxyRun) run(cmd *cobra.Command, args []string) error {
	command := args[1:]
	if r.proxy.Speed < 0 || math.IsNaN(r.proxy.Speed) {
		return errors.New("--speed must be above 0; 1 is the recorded pace")
	}
	if min(r.proxy.MaxRequest, r.proxy.MaxResponse) < 0 || max(r.proxy.MaxRequest, r.proxy.MaxResponse, r.proxy.MaxRequest+r.proxy.MaxResponse) > mostMiB {
		return fmt.Errorf("--max-request and --max-response are in MiB, and together at most %d", mostMiB)
	}
	r.proxy.MaxRequest <<= 20
	r.proxy.MaxResponse <<= 20
	if len(command) > 0 {
		if _, err := exec.LookPath(command[0]); err != nil {
			return fmt.Errorf("cannot run the command: %w", err)
		}
	}
	r.session.Store, r.session.Notes = storePath(cmd), cmd.ErrOrStderr()
	s, err := session.Open(args[0], r.session)
	if err != nil {
		return err
	}
	name := s.Recording().Name
	r.proxy.RecordCommand = r.recordCommand(cmd, name, s.Manifest(), command)
	r.proxy.Warn = firstFew(s.Warn)
	signals, stop := child.Signals()
	defer stop()

	code, outcome, err := r.serve(cmd, s, command, signals)
	if err := errors.Join(err, s.Close(outcome)); err != nil {
		return err
	}
	summary := s.Summary()
	note(cmd, "%s", r.describe(name, summary, len(command) > 0))
	switch {
	case code != 0:
		return exitcode.WithCode(code, fmt.Errorf("%s exited with code %d", command[0], code))
	case summary.Missed+summary.Refused > 0 && !r.session.Record:
		return exitcode.Check("replay failed: %s had no recorded answer", plain.Count(summary.Missed+summary.Refused, "request"))
	case summary.Refused > 0:
		return exitcode.Unfinished("%s could not be recorded", plain.Count(summary.Refused, "request"))
	}
	return nil
}

// serve runs the proxy until the command ends or, without one, until a signal.
func (r *proxyRun) serve(cmd *cobra.Command, s *session.Session, command []string, signals <-chan os.Signal) (code int, outcome proxy.Outcome, err error) {
	p, err := s.Start(r.proxy)
	if err != nil {
		return 0, proxy.Failed, err
	}
	servers, err := child.Serve(p, r.listen, r.session.Record)
	if err != nil {
		return 0, proxy.Interrupted, err
	}
	defer servers.Close()
	defer func() {
		// With an expired key, a program that swallows errors must not replace good answers.
		if s := p.Summary(); outcome == proxy.Done && s.Failed > 0 && s.Failed == s.Recorded+s.Reused+s.Replayed {
			outcome = proxy.Failed
		}
	}()
	env := providers.Environment(p.Upstreams(), servers.Origins, !r.session.Record)

	if len(command) == 0 {
		for _, pair := range env {
			if _, err := fmt.Fprintln(cmd.OutOrStdout(), "export", plain.Quote(plain.Line(pair))); err != nil {
				return 0, proxy.Interrupted, err
			}
		}
		note(cmd, "listening on %s; Ctrl-C ends the run", strings.Join(servers.Origins, ", "))
		select {
		case <-signals:
		case <-p.Stopped():
		}
		return 0, proxy.Done, nil
	}
	program := exec.Command(command[0], command[1:]...)
	program.Env = append(os.Environ(), env...)
	// The command inherits the real streams, so it sees the same terminal, file or pipe as we do.
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
	code, interrupted, err := child.Run(program, signals)
	switch {
	case interrupted || err != nil:
		return code, proxy.Interrupted, err
	case code != 0:
		return code, proxy.Failed, nil
	}
	return 0, proxy.Done, nil
}

// firstFew keeps a run in which everything misses from burying the command's own output.
func firstFew(warn func(string)) func(string) {
	const most = 10
	var count atomic.Int64
	return func(message string) {
		if n := count.Add(1); n <= most {
			warn(message + strings.Repeat("\n", min(strings.Count(message, "\n"), 1)))
		} else if n == most+1 {
			warn("further misses are explained only to the program")
		}
	}
}

// recordCommand is the command that records what this replay misses.
func (r *proxyRun) recordCommand(cmd *cobra.Command, name string, m cassettes.Manifest, command []string) string {
	name, _ = location.SplitTake(name)
	words := []string{"tooltape record", plain.Quote(name)}
	add := func(flag string, values ...string) {
		for _, value := range values {
			words = append(words, flag, plain.Quote(value))
		}
	}
	add("--upstream", providers.Flags(m.Upstreams)...)
	add("--ignore", r.proxy.Ignore...)
	add("--mask", r.proxy.Mask...)
	if m.Redacted || len(r.proxy.Redact) > 0 {
		add("--redact", "REGEX")
	}
	if cmd.Flag("store").Changed {
		add("--store", r.session.Store)
	}
	if len(command) > 0 {
		words = append(words, "--", child.Spell(command))
	}
	return strings.Join(words, " ")
}

func (r *proxyRun) describe(name string, s proxy.Summary, wrapped bool) string {
	var counts []string
	for _, c := range []struct {
		n    int
		verb string
	}{{s.Recorded, "recorded"}, {s.Failed, "of them failed"}, {s.Reused, "reused"}, {s.Replayed, "replayed"}, {s.Missed, "missed"}, {s.Refused, "refused"}} {
		if c.n > 0 {
			counts = append(counts, plain.Number(c.n)+" "+c.verb)
		}
	}
	text := cmp.Or(strings.Join(counts, ", "), "no requests")
	if s.Saved {
		text += "; saved " + name
	} else if r.session.Record && len(counts) > 0 {
		text += "; " + name + " is unchanged"
	}
	if len(counts) == 0 && wrapped {
		text += `.
The command made no request through the proxy. If it calls a model, it may set
its base URL in code or a config file, or load a .env file over ours, and so
have reached the provider directly. Make it read OPENAI_BASE_URL,
ANTHROPIC_BASE_URL, GOOGLE_GEMINI_BASE_URL or TOOLTAPE_URL.`
	}
	return text
}
