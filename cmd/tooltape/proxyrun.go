package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan/bridge"
	"github.com/tooltape/tooltape/internal/run/child"
	"github.com/tooltape/tooltape/internal/run/intercept"
	"github.com/tooltape/tooltape/internal/run/mcplink"
	"github.com/tooltape/tooltape/internal/run/session"
	"github.com/tooltape/tooltape/internal/run/spending"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/proxy"
)

// A proxyRun is one run of record or replay. The two commands differ only in their options.
type proxyRun struct {
	session   session.Options
	proxy     proxy.Options
	listen    string
	intercept intercept.Options
	// meter counts what record spends. It is nil if no price was given.
	meter *spending.Meter
	// traffic is what did not reach the recorder. It is set when the command has ended.
	traffic intercept.Report
	strict  bool
	// leftovers is what a replay did not reach. It is set when the command has ended.
	leftovers tape.Leftovers
}

// addFlags adds the flags that record and replay share.
func (r *proxyRun) addFlags(cmd *cobra.Command) {
	r.addViaFlags(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&r.proxy.Ignore, "ignore", nil, "ignore the JSON value at `JSONPATH` when matching requests; repeatable")
	flags.StringArrayVar(&r.proxy.Mask, "mask", nil, "ignore text that matches `REGEX` when matching requests; repeatable")
	flags.StringArrayVar(&r.proxy.Redact, "redact", nil, redactUsage)
	flags.StringVar(&r.listen, "listen", "127.0.0.1:0", "listen on `HOST:PORT`; each further upstream takes the next port")
	flags.Int64Var(&r.proxy.MaxRequest, "max-request", 64, "the largest request to accept, in `MiB`")
}

// cassetteThenCommand accepts the arguments CASSETTE, or CASSETTE -- COMMAND...
func cassetteThenCommand(cmd *cobra.Command, args []string) error {
	if dash := cmd.ArgsLenAtDash(); dash == 1 || dash < 0 && len(args) == 1 {
		return nil
	}
	return fmt.Errorf("usage: %s; name one cassette, and put -- before the command", cmd.UseLine())
}

// maxExchangeMiB limits a request and its response together. A larger exchange
// could not be saved in SQLite, or read back from a cassette.
const maxExchangeMiB = 700

// run checks the flags, serves until the command ends, saves the recording and
// prints a summary.
func (r *proxyRun) run(cmd *cobra.Command, args []string) error {
	command := args[1:]
	if r.proxy.Speed < 0 || math.IsNaN(r.proxy.Speed) {
		return errors.New("--speed must be above 0; 1 is the recorded speed")
	}
	request, response := r.proxy.MaxRequest, r.proxy.MaxResponse
	if request < 0 || response < 0 || request > maxExchangeMiB-response {
		return fmt.Errorf("--max-request and --max-response are in MiB, and together at most %d", maxExchangeMiB)
	}
	r.proxy.MaxRequest, r.proxy.MaxResponse = request<<20, response<<20
	if err := r.checkViaFlags(); err != nil {
		return err
	}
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
	r.proxy.Warn = limitWarnings(s.Warn)
	signals, stop := child.Signals()
	defer stop()

	code, outcome, err := r.serve(cmd, s, command, signals)
	if err := errors.Join(err, s.Close(outcome)); err != nil {
		return err
	}
	summary := s.Summary()
	note(cmd, "%s", r.summarize(name, summary, len(command) > 0))
	if r.meter != nil {
		note(cmd, "%s", r.meter.Summary())
	}
	r.noteOtherHosts(cmd)
	switch {
	case code != 0:
		return exitcode.WithCode(code, fmt.Errorf("%s exited with code %d", command[0], code))
	case summary.Missed+summary.Refused > 0 && !r.session.Record:
		return exitcode.Check("replay failed: %s did not get a recorded answer", plain.Count(summary.Missed+summary.Refused, "request"))
	case summary.Refused > 0:
		return exitcode.Unfinished("%s could not be recorded", plain.Count(summary.Refused, "request"))
	case len(r.traffic.Unanswered) > 0:
		return r.unansweredError()
	case !r.session.Record:
		return r.checkCoverage(name, summary)
	}
	return nil
}

// serve runs the proxy until the command ends, or until a signal if there is no
// command. It returns the command's exit code, and how the run ended.
func (r *proxyRun) serve(cmd *cobra.Command, s *session.Session, command []string, signals <-chan os.Signal) (code int, outcome proxy.Outcome, err error) {
	if err := r.chooseVia(s); err != nil {
		return 0, proxy.Interrupted, err
	}
	p, err := s.Start(r.proxy)
	if err != nil {
		return 0, proxy.Failed, err
	}
	if r.meter != nil {
		bridge.Proxy(p).SetGate(r.meter.Admit)
	}
	r.intercept.RefuseOthers = r.strict
	servers, err := child.Serve(p, r.listenOptions(s, p))
	if err != nil {
		return 0, proxy.Interrupted, err
	}
	defer func() { r.traffic = servers.Close() }()
	defer func() {
		// A program that ignores errors can exit 0 although every request failed, as with
		// an expired key. That run has failed, so --fresh and --prune keep the old answers.
		counts := p.Summary()
		allFailed := counts.Failed > 0 && counts.Failed == counts.Recorded+counts.Reused+counts.Replayed
		if outcome == proxy.Done && allFailed {
			outcome = proxy.Failed
		}
		// A run that its budget cut short is not over, and can be resumed.
		if r.meter != nil && r.meter.Budget != nil && counts.Refused > 0 {
			outcome = proxy.Interrupted
		}
	}()
	if !r.session.Record {
		defer func() { r.leftovers = bridge.Proxy(p).Leftovers() }()
	}
	link, err := mcplink.Listen(p, r.session.Record)
	if err != nil {
		return 0, proxy.Interrupted, err
	}
	defer link.Close()
	env := slices.Concat(servers.Environment, []string{link.Variable()})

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
	program.Env = slices.Concat(os.Environ(), env, []string{link.Path()})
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
