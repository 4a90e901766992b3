package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/text/plain"
)

//go:embed demo/*.yaml.zst
var demoCassettes embed.FS

func newDemo() *cobra.Command {
	return &cobra.Command{
		Use:     "demo [DIR]",
		GroupID: groupRun,
		Short:   "Replay and grade the bundled recordings of real models",
		Long: `Replay and grade the bundled recordings of two small, real models. This needs no
API key and no network.

It traces a regression to the edits that caused it, after an MCP server's tool
descriptions were reworded. Then it ranks the two models as the tool list grows.

The cassettes and the full HTML reports are left in DIR (default tooltape-demo),
so that you can try other commands on them.`,
		Args: arguments(0, 1),
		RunE: runDemo,
	}
}

// A demoStep runs one command, prints the start of its report, and saves the whole as HTML.
type demoStep struct {
	introduction string
	args         []string
	paragraphs   int // how many to print, after the report's title
	page         string
}

func runDemo(cmd *cobra.Command, args []string) error {
	dir := cmp.Or(cmd.Flags().Arg(0), "tooltape-demo")
	if err := unpackDemo(dir); err != nil {
		return fmt.Errorf("%w; to use another folder, run `tooltape demo DIR`", err)
	}
	inDir := func(name string) string { return filepath.Join(dir, name) }
	before, after := inDir("before"), inDir("after")
	granite, smol := inDir("granite"), inDir("sweep")
	steps := []demoStep{{
		introduction: "Someone reworded an MCP server's tools. Over all cases, nothing seems wrong:",
		args:         []string{"compare", before, after},
		paragraphs:   1,
		page:         inDir("compare.html"),
	}, {
		introduction: "But gains can hide a loss. blame runs the cases that fell again, and then\nreverts edits until it has the cause:",
		args:         []string{"blame", before, after, "--offline"},
		paragraphs:   5,
		page:         inDir("blame.html"),
	}, {
		introduction: "A sweep measures how a model's choice holds up as the tool list grows:",
		args:         []string{"report", granite},
		paragraphs:   1,
		page:         inDir("granite.html"),
	}, {
		introduction: "Given several sweeps, report ranks them. The second is of SmolLM2-360M-Instruct:",
		args:         []string{"report", granite, smol},
		paragraphs:   2,
		page:         inDir("leaderboard.html"),
	}}

	out := cmd.OutOrStdout()
	fmt.Fprintln(out, "These are real recordings of granite-4.0-350m and one other very small model.\nNothing is sent now.")
	for _, step := range steps {
		if err := step.run(out, cmd.ErrOrStderr()); err != nil {
			return err
		}
	}
	// SmolLM2's own report is not printed, so that the demo stays short.
	if err := execute([]string{"report", smol, "-o", inDir("sweep.html")}, out, cmd.ErrOrStderr()); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nThe full reports are the HTML files in %s. Open them, or try:\n\n", plain.Command(dir))
	for _, suggestion := range [][]string{{"show", after, "0"}, {"report", after}, {"lint", after}} {
		fmt.Fprintln(out, "  tooltape", plain.Command(suggestion...))
	}
	return nil
}

func (s demoStep) run(stdout, stderr io.Writer) error {
	var report strings.Builder
	if err := execute(s.args, &report, stderr); err != nil {
		return err
	}
	paragraphs := strings.Split(report.String(), "\n\n")
	findings := paragraphs[1:min(1+s.paragraphs, len(paragraphs))]
	fmt.Fprintf(stdout, "\n%s\n\n$ tooltape %s\n%s\n", s.introduction, plain.Command(s.args...), strings.Join(findings, "\n\n"))
	return execute(slices.Concat(s.args, []string{"-o", s.page}), stdout, stderr)
}

// earlierDemos are the SHA-256 sums of the files that earlier releases left under the same names.
var earlierDemos = []string{
	"878f9f07223cb298d2af07282551c4e7d58a63ca49d7e9076f4998eb8a0cd964",
	"8a01cc509022b3b39f4872f6a224c4100698a49193bcbfddc4035f75b51d1518",
}

// unpackDemo copies the bundled cassettes into dir. It refuses to replace a file
// that differs from the bundled one, since the user may have recorded onto it.
func unpackDemo(dir string) error {
	files, _ := fs.Glob(demoCassettes, "demo/*") // Glob fails only on a malformed pattern.
	for _, file := range files {
		bundled, _ := demoCassettes.ReadFile(file) // Reading an embedded file cannot fail.
		path := filepath.Join(dir, filepath.Base(file))
		existing, err := os.ReadFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			err = createFile(path, bundled)
		case err != nil, bytes.Equal(existing, bundled):
		case slices.Contains(earlierDemos, fmt.Sprintf("%x", sha256.Sum256(existing))):
			err = cannotWrite(path, os.WriteFile(path, bundled, 0o644))
		default:
			err = fmt.Errorf("%s is not the demo's own file, so it was left alone", path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
