//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/tooltape/tooltape/internal/dev/bench/workload"
)

// maxRunTime is how long any measured process may run.
const maxRunTime = time.Hour

// usage is the time and memory that a process used.
type usage struct {
	Start, End time.Time
	CPU        time.Duration
	PeakBytes  int64
}

// watch runs a command and writes its usage to descriptor 3. A byte on standard
// input sends it SIGTERM, and the end of the input kills it, so that it cannot
// outlive the benchmark.
//
// The benchmark does not start the command itself, because on Linux a child inherits
// its parent's peak memory, and the benchmark holds the whole workload.
func watch(command []string) error {
	syscall.CloseOnExec(3)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	u := usage{Start: time.Now()}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		for input := bufio.NewReader(os.Stdin); ; {
			if _, err := input.ReadByte(); err != nil {
				_ = cmd.Process.Kill() // it may have ended
				return
			}
			_ = cmd.Process.Signal(syscall.SIGTERM)
		}
	}()
	if err := cmd.Wait(); err != nil {
		return err
	}
	u.End = time.Now()
	u.CPU = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	u.PeakBytes = int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // it is an int32 on some systems
	if runtime.GOOS != "darwin" {
		u.PeakBytes <<= 10
	}
	return json.NewEncoder(os.NewFile(3, "usage")).Encode(u)
}

// listening matches the line in which a server prints its address.
var listening = regexp.MustCompile(`listening (?:on|at) (?:http://)?(127\.0\.0\.1:\d+)`)

// measure runs a command until it exits, and returns its usage and output. If use is
// not nil, the command is a server: measure waits until it listens, calls use, and
// then stops it.
func (b *bench) measure(ctx context.Context, command []string, use func(address string) error) (u usage, output string, err error) {
	ctx, cancel := context.WithTimeout(ctx, maxRunTime)
	defer cancel()
	report, reporter, err := os.Pipe()
	if err != nil {
		return u, "", err
	}
	defer report.Close()
	defer reporter.Close()

	cmd := exec.CommandContext(ctx, b.self, append([]string{"watch"}, command...)...)
	cmd.Env = append(os.Environ(), "TOOLTAPE_STORE=", "OPENAI_API_KEY="+workload.Key, "PYTHONUNBUFFERED=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // so that Ctrl-C reaches only the benchmark, which stops the child
	log := &transcript{address: make(chan string, 1)}
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = log, log, []*os.File{reporter}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return u, "", err
	}
	cmd.Cancel = stdin.Close
	if err := cmd.Start(); err != nil {
		return u, "", err
	}
	var exit error
	go func() {
		exit = cmd.Wait()
		close(log.address)
	}()

	if use != nil {
		err = errors.New("it ended before it listened")
		if address, ok := <-log.address; ok {
			err = use(address)
		}
		if err == nil {
			_, err = io.WriteString(stdin, "\n")
		} else {
			stdin.Close()
		}
	}
	for range log.address { // until it has ended
	}
	if err = errors.Join(err, exit); err != nil {
		return u, "", fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, log.text)
	}
	return u, string(log.text), json.NewDecoder(report).Decode(&u)
}

// A transcript keeps the start of a process's output, and looks in it for the
// address where the process listens.
type transcript struct {
	text    []byte
	found   bool
	address chan string
}

func (t *transcript) Write(p []byte) (int, error) {
	if len(t.text) < 16<<10 {
		t.text = append(t.text, p...)
	}
	if !t.found && strings.HasSuffix(string(p), "\n") {
		if m := listening.FindSubmatch(t.text); m != nil {
			t.found = true
			t.address <- string(m[1])
		}
	}
	return len(p), nil
}
