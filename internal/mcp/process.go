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

// grace is how long a process gets to end by itself at each step of stopping it.
const grace = 500 * time.Millisecond

// A process is a running command and all that it starts.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *io.PipeReader
	stderr tail // to be read after stop
	exited chan struct{}
	// stop ends the process and its descendants, and waits for it.
	stop func()
}

// start runs a command in dir, with env added to this program's environment.
func start(command []string, dir string, env map[string]string) (*process, error) {
	cmd := exec.Command(command[0], command[1:]...)
	p := &process{cmd: cmd, exited: make(chan struct{})}
	cmd.Dir = dir
	cmd.Env = cmd.Environ()
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	var (
		sink *io.PipeWriter
		err  error
	)
	p.stdout, sink = io.Pipe()
	cmd.Stdout, cmd.Stderr = sink, &p.stderr
	cmd.WaitDelay = 2 * grace // a descendant may hold the pipes open
	if p.stdin, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	family, err := startGroup(cmd)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("`%s` cannot start: %s is not on the PATH", p, command[0])
	} else if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("`%s` cannot start in the folder %s: %w", p, plain.Quote(dir), failed.Err)
	} else if err != nil {
		return nil, fmt.Errorf("`%s` cannot start: %w", p, err)
	}
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		sink.Close()
		close(p.exited)
	}()
	p.stop = sync.OnceFunc(func() {
		p.stdin.Close()
		p.await()
		family.terminate()
		p.await()
		family.kill()
		p.stdout.Close()
		<-p.exited
	})
	return p, nil
}

func (p *process) await() {
	select {
	case <-p.exited:
	case <-time.After(grace):
	}
}

// String returns the command as one would type it.
func (p *process) String() string { return plain.Command(p.cmd.Args...) }

// A tail keeps the end of what is written to it.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	const keep = 64 << 10
	if t.data = append(t.data, p...); len(t.data) > 2*keep {
		t.data = append(t.data[:0], t.data[len(t.data)-keep:]...)
	}
	return len(p), nil
}

// report returns the last lines, as the end of an error message.
func (t *tail) report(hidden secrets) string {
	const mostLines, mostBytes = 30, 4 << 10
	text := strings.TrimSpace(hidden.mask(string(t.data)))
	if text == "" {
		return "\nit wrote nothing to stderr"
	}
	end := text[max(0, len(text)-mostBytes):]
	lines := strings.Split(strings.ReplaceAll(end, "\r\n", "\n"), "\n")
	heading := "\nits stderr:"
	if len(lines) > mostLines || end != text {
		heading, lines = "\nthe end of its stderr:", lines[max(0, len(lines)-mostLines):]
	}
	return heading + "\n  " + strings.Join(lines, "\n  ")
}
