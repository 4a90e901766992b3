package mcp

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// gracePeriod is how long a process has to exit before it is sent the next, stronger signal.
const gracePeriod = 500 * time.Millisecond

// A process is a running command, together with any processes that it starts.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *io.PipeReader
	stderr tail // read it only after stop has returned
	exited chan struct{}
	// stop ends the process and its descendants, and waits until it has exited.
	// It closes stdin first, then asks them to terminate, and then kills them.
	stop func()
}

// startProcess starts a command in dir, with env added to this program's environment.
func startProcess(command []string, dir string, env map[string]string) (*process, error) {
	cmd := exec.Command(command[0], command[1:]...)
	p := &process{cmd: cmd, exited: make(chan struct{})}
	cmd.Dir = dir
	cmd.Env = cmd.Environ()
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	stdout, stdoutWriter := io.Pipe()
	cmd.Stdout, cmd.Stderr = stdoutWriter, &p.stderr
	cmd.WaitDelay = 2 * gracePeriod // a descendant may hold the pipes open
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	p.stdin, p.stdout = stdin, stdout
	processGroup, err := startGroup(cmd)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("`%s` cannot start: %s is not on the PATH", p, command[0])
	} else if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("`%s` cannot start in the folder %s: %w", p, plain.Quote(dir), failed.Err)
	} else if err != nil {
		return nil, fmt.Errorf("`%s` cannot start: %w", p, err)
	}
	go func() {
		_ = cmd.Wait() // callers read the outcome from ProcessState
		stdoutWriter.Close()
		close(p.exited)
	}()
	p.stop = sync.OnceFunc(func() {
		p.stdin.Close()
		p.waitBriefly()
		processGroup.terminate()
		p.waitBriefly()
		processGroup.kill()
		p.stdout.Close()
		<-p.exited
	})
	return p, nil
}

func (p *process) waitBriefly() {
	select {
	case <-p.exited:
	case <-time.After(gracePeriod):
	}
}

// String returns the command line.
func (p *process) String() string { return plain.Command(p.cmd.Args...) }

// A tail is a writer that keeps only the most recent output.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	const keep = 64 << 10
	t.data = append(t.data, p...)
	if len(t.data) > 2*keep {
		t.data = append(t.data[:0], t.data[len(t.data)-keep:]...)
	}
	return len(p), nil
}

// report formats the last lines of output to be appended to an error message.
func (t *tail) report(secrets secrets) string {
	const maxLines, maxShownBytes = 30, 4 << 10
	text := strings.TrimSpace(secrets.mask(string(t.data)))
	if text == "" {
		return "\nit wrote nothing to stderr"
	}
	end := text[max(0, len(text)-maxShownBytes):]
	lines := strings.Split(strings.ReplaceAll(end, "\r\n", "\n"), "\n")
	heading := "\nits stderr:"
	if len(lines) > maxLines || end != text {
		heading, lines = "\nthe end of its stderr:", lines[max(0, len(lines)-maxLines):]
	}
	return heading + "\n  " + strings.Join(lines, "\n  ")
}
