package main

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/text/plain"
)

//go:embed demo/*.yaml.zst
var demoCassettes embed.FS

func newDemo() *cobra.Command {
	return &cobra.Command{
		Use:     "demo [DIR]",
		GroupID: groupRun,
		Short:   "Replay and grade the bundled recordings of a real model",
		Long: `Replay and grade the bundled recordings of a real model. This needs no API key
and no network.

The first recording is a sweep, which measures how accuracy changes with the
number of tools. The other two are runs of one test suite, before and after an
MCP server's tool descriptions were reworded.

The cassettes and HTML reports are left in DIR (default tooltape-demo), so that
you can try other commands on them.`,
		Args: arguments(0, 1),
		RunE: runDemo,
	}
}

func runDemo(cmd *cobra.Command, _ []string) error {
	dir := cmp.Or(cmd.Flags().Arg(0), "tooltape-demo")
	if err := unpackDemo(dir); err != nil {
		return fmt.Errorf("%w; to use another folder, run `tooltape demo DIR`", err)
	}
	inDir := func(name string) string { return filepath.Join(dir, name) }
	sweep, before, after := inDir("sweep.yaml.zst"), inDir("before.yaml.zst"), inDir("after.yaml.zst")
	out := cmd.OutOrStdout()
	fmt.Fprint(out, `These are real recordings of SmolLM2-360M-Instruct, a very small model, served
by llama.cpp with a chat template that adds tool calls. Nothing is sent now.
`)
	for _, step := range []struct {
		echo bool // print the command line before its output
		args []string
	}{
		{true, []string{"sweep", sweep, "--offline"}},
		{false, []string{"report", sweep, "-o", inDir("sweep.html")}},
		{true, []string{"compare", before, after}},
		{false, []string{"compare", before, after, "-o", inDir("compare.html")}},
	} {
		if step.echo {
			fmt.Fprintf(out, "\n$ tooltape %s\n\n", plain.Command(step.args...))
		}
		if err := execute(step.args, out, cmd.ErrOrStderr()); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "\nOpen %s and %s, or try:\n\n", plain.Command(inDir("sweep.html")), plain.Command(inDir("compare.html")))
	for _, suggestion := range [][]string{{"show", sweep, "0"}, {"report", after}, {"lint", after}} {
		fmt.Fprintln(out, "  tooltape", plain.Command(suggestion...))
	}
	return nil
}

// unpackDemo copies the bundled cassettes into dir. It refuses to replace a file
// that differs from the bundled one, since the user may have recorded onto it.
func unpackDemo(dir string) error {
	files, _ := fs.Glob(demoCassettes, "demo/*") // Glob fails only on a malformed pattern.
	for _, file := range files {
		bundled, _ := demoCassettes.ReadFile(file) // Reading an embedded file cannot fail.
		path := filepath.Join(dir, filepath.Base(file))
		existing, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			err = createFile(path, bundled)
		} else if err == nil && !bytes.Equal(existing, bundled) {
			err = fmt.Errorf("%s is not the demo's own file, so it was left alone", path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
