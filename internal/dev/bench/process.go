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

// longest is how long any measured process may live.
const longest = time.Hour

// usage is what a process took.
type usage struct {
	Start, End time.Time
	PeakBytes  int64
}

// watch runs a command and writes its usage to descriptor 3. A byte on standard
// input sends it SIGTERM, and the end of the input kills it, so that it cannot
// outlive the benchmark.
//
// This small process stands between the two because Linux starts a child's peak
// memory at its parent's, and the benchmark holds the whole workload.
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
	u.PeakBytes = int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // it is an int32 on some systems
	if runtime.GOOS != "darwin" {
		u.PeakBytes <<= 10
	}
	return json.NewEncoder(os.NewFile(3, "usage")).Encode(u)
}

// listening fits the line in which each server gives the port that it got.
var listening = regexp.MustCompile(`listening (?:on|at) (?:http://)?(127\.0\.0\.1:\d+)`)

// measure runs a command to its end, and returns its usage and its output. For a
// server, use is called as soon as it listens, and then it is asked to stop.
func (b *bench) measure(ctx context.Context, command []string, use func(address string) error) (u usage, output string, err error) {
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	report, reporter, err := os.Pipe()
	if err != nil {
		return u, "", err
	}
	defer report.Close()
	defer reporter.Close()

	cmd := exec.CommandContext(ctx, b.self, append([]string{"watch"}, command...)...)
	cmd.Env = append(os.Environ(), "TOOLTAPE_STORE=", "OPENAI_API_KEY="+workload.Key, "PYTHONUNBUFFERED=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is ours to pass on
	log := &transcript{address: make(chan string, 1)}
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = log, log, []*os.File{reporter}
	leash, err := cmd.StdinPipe()
	if err != nil {
		return u, "", err
	}
	cmd.Cancel = leash.Close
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
			_, err = io.WriteString(leash, "\n")
		} else {
			leash.Close()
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
