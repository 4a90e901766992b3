package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A sandbox runs tooltape as a process, in an empty folder and with none of the
// developer's keys or addresses.
type sandbox struct {
	t   *testing.T
	dir string
	env []string
}

func newSandbox(t *testing.T) *sandbox {
	return &sandbox{t, t.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}}
}

// with returns the same sandbox with more variables.
func (s *sandbox) with(env ...string) *sandbox {
	return &sandbox{s.t, s.dir, slices.Concat(s.env, env)}
}

func (s *sandbox) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *sandbox) path(name string) string { return filepath.Join(s.dir, name) }

func (s *sandbox) write(name, text string) {
	s.t.Helper()
	s.must(os.WriteFile(s.path(name), []byte(text), 0o644))
}

// files returns the content of the files that match a pattern, by name.
func (s *sandbox) files(pattern string) map[string]string {
	s.t.Helper()
	names, err := fs.Glob(os.DirFS(s.dir), pattern)
	s.must(err)
	files := map[string]string{}
	for _, name := range names {
		if info, err := os.Stat(s.path(name)); err == nil && !info.IsDir() {
			data, err := os.ReadFile(s.path(name))
			s.must(err)
			files[name] = string(data)
		}
	}
	return files
}

// listen serves on loopback until the test ends or the server is closed.
func (s *sandbox) listen(h http.Handler) *httptest.Server {
	server := httptest.NewServer(h)
	s.t.Cleanup(server.Close)
	return server
}

// command returns a command that is killed if it runs for longer than [patience].
func (s *sandbox) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.WaitDelay = patience // A grandchild may hold the output open after the kill.
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

// exits runs tooltape and checks its exit code.
func (s *sandbox) exits(code int, args ...string) (stdout, stderr string) {
	s.t.Helper()
	var out, errs bytes.Buffer
	cmd := s.command(append([]string{"tooltape"}, args...)...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		s.t.Fatalf("tooltape %q: %v, want exit code %d\n%s%s", args, err, code, &out, &errs)
	}
	return out.String(), errs.String()
}

func (s *sandbox) mentions(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// A liveProxy is a record or replay whose command only waits, so that the test
// can be the client.
type liveProxy struct {
	s      *sandbox
	cmd    *exec.Cmd
	stdin  io.Closer
	stderr bytes.Buffer
	env    map[string]string // the command's
	url    string
}

func (s *sandbox) start(args ...string) *liveProxy {
	s.t.Helper()
	p := &liveProxy{s: s, env: map[string]string{}}
	p.cmd = s.command(append(args, "--", "sh", "-c", "env; echo; exec cat")...)
	p.cmd.Stderr = &p.stderr
	stdout, err := p.cmd.StdoutPipe()
	s.must(err)
	p.stdin, err = p.cmd.StdinPipe()
	s.must(err)
	s.must(p.cmd.Start())
	for lines := bufio.NewScanner(stdout); lines.Scan() && lines.Text() != ""; {
		name, value, _ := strings.Cut(lines.Text(), "=")
		p.env[name] = value
	}
	p.url = p.env["TOOLTAPE_URL"]
	if p.env["PATH"] == "" {
		s.t.Fatalf("%q did not start:\n%s", args, p.wait())
	}
	return p
}

// wait ends the command, and returns what tooltape has printed.
func (p *liveProxy) wait() (stderr string) {
	p.stdin.Close()
	_ = p.cmd.Wait() // the exit code says more
	return p.stderr.String()
}

func (p *liveProxy) exits(code int) (stderr string) {
	p.s.t.Helper()
	if stderr = p.wait(); p.cmd.ProcessState.ExitCode() != code {
		p.s.t.Fatalf("%q: %v, want exit code %d\n%s", p.cmd.Args, p.cmd.ProcessState, code, stderr)
	}
	return stderr
}

// send makes one request, as it is given, and reads all of the answer.
func (p *liveProxy) send(method, url string, header http.Header, body string) (status int, answer string, err error) {
	ctx, cancel := context.WithTimeout(p.s.t.Context(), patience)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	if header != nil {
		req.Header = header
	}
	response, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return response.StatusCode, string(data), err
}
