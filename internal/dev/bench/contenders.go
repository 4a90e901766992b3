//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// The contenders, as the results name them. go-vcr's name is followed by its version.
const (
	tooltape     = "tooltape"
	cassetteOnly = "tooltape, cassette alone"
	goVCR        = "go-vcr"
	mitmdump     = "mitmdump"
	bare         = "bare"
)

// goVCRs lists the versions of go-vcr to measure. Each is pinned by a module file in
// govcr/.
var goVCRs = []struct{ version, modfile string }{{"v4.0.6", "v4.0.6.mod"}, {"v4.0.8", "go.mod"}}

// mitmproxyPins are the newest releases for each Python.
var mitmproxyPins = []string{`mitmproxy==12.3.2; python_version >= "3.12"`, `mitmproxy==11.0.2; python_version < "3.12"`}

// A recorder is a program to measure: tooltape, or a peer (go-vcr or mitmdump).
type recorder struct {
	name, program string
	file          string // the name of its recording
	// record and replay return the command line that starts the recorder in that mode.
	record, replay func(path, upstream string) []string
}

// build builds or installs each recorder. b.recorders[0] is always tooltape.
func (b *bench) build(ctx context.Context) error {
	root, err := output(ctx, "go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	b.progress("building tooltape")
	program := filepath.Join(b.work, "bin", "tooltape")
	if _, err := output(ctx, "go", "build", "-C", root, "-o", program, "./cmd/tooltape"); err != nil {
		return err
	}
	commit, err := output(ctx, "git", "-C", root, "describe", "--tags", "--always", "--dirty")
	if err != nil {
		commit = "devel"
	}
	b.versions = append(b.versions, "tooltape "+commit)
	b.recorders = append(b.recorders, recorder{
		name: tooltape, program: program, file: "run.yaml",
		record: func(path, upstream string) []string {
			return []string{program, "record", path, "--upstream", upstream + "/v1"}
		},
		replay: func(path, _ string) []string { return []string{program, "replay", path} },
	})

	for _, v := range goVCRs {
		if !slices.Contains(b.peers, goVCR) && !slices.Contains(b.peers, goVCR+"@"+v.version) {
			continue
		}
		name, program := goVCR+" "+v.version, filepath.Join(b.work, "bin", "govcr-"+v.version)
		b.progress("building %s", name)
		if _, err := output(ctx, "go", "build", "-C", filepath.Join(root, "internal/dev/bench/govcr"), "-modfile", v.modfile, "-o", program, "."); err != nil {
			return err
		}
		b.versions = append(b.versions, name)
		b.recorders = append(b.recorders, recorder{
			name: name, program: program, file: "run.yaml",
			record: func(path, upstream string) []string { return []string{program, "record", path, upstream} },
			replay: func(path, upstream string) []string { return []string{program, "replay", path, upstream} },
		})
	}

	if slices.Contains(b.peers, mitmdump) {
		if err := b.addMitmdump(ctx); err != nil {
			b.progress("%v", err)
			b.note("mitmdump was skipped: it could not be installed or run.")
		}
	}
	return ctx.Err()
}

func (b *bench) addMitmdump(ctx context.Context) error {
	program, err := exec.LookPath("mitmdump")
	if err != nil {
		if program, err = b.installMitmdump(ctx); err != nil {
			return err
		}
	}
	version, err := output(ctx, program, "--version")
	if err != nil {
		return err
	}
	words := strings.Fields(strings.ReplaceAll(version, ":", "")) // Mitmproxy 12.3.2 Python 3.13.0 ...
	b.versions = append(b.versions, strings.Join(words[:min(len(words), 4)], " "))

	command := func(upstream string, more ...string) []string {
		return append([]string{program, "--mode", "reverse:" + upstream + "@127.0.0.1:0", "--flow-detail", "0",
			"--set", "confdir=" + filepath.Join(b.work, "mitmproxy-config"), "--set", "connection_strategy=lazy"}, more...)
	}
	b.recorders = append(b.recorders, recorder{
		name: mitmdump, program: program, file: "run.flows",
		record: func(path, upstream string) []string { return command(upstream, "-w", path) },
		replay: func(path, upstream string) []string {
			return command(upstream, "--server-replay", path, "--set", "server_replay_extra=kill",
				"--set", "server_replay_refresh=false", "--set", "server_replay_ignore_port=true")
		},
	})
	return nil
}

func (b *bench) installMitmdump(ctx context.Context) (string, error) {
	venv := filepath.Join(b.work, "mitmproxy")
	program := filepath.Join(venv, "bin", "mitmdump")
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	b.progress("installing mitmproxy")
	if _, err := output(ctx, "python3", "-m", "venv", venv); err != nil {
		return "", err
	}
	_, err := output(ctx, filepath.Join(venv, "bin", "pip"), append([]string{"install", "--quiet"}, mitmproxyPins...)...)
	return program, err
}

// output runs a program that is not measured, and returns what it printed.
func output(ctx context.Context, program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(text)), nil
}
