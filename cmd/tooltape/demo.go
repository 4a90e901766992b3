package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/plain"
)

//go:embed demo/*.yaml.zst
var demoCassettes embed.FS

func newDemo() *cobra.Command {
	return &cobra.Command{
		Use:     "demo [DIR]",
		GroupID: groupRun,
		Short:   "Replay and grade the bundled recordings of a real model",
		Long: `Replay and grade the bundled recordings of a real model, with no key and no
network: a tool-count sweep, and a routing suite before and after an MCP
server's descriptions were reworded. The cassettes and HTML reports are left in
DIR (default tooltape-demo), to try other commands on.`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return demo(cmd, append(args, "tooltape-demo")[0]) },
	}
}

func demo(cmd *cobra.Command, dir string) error {
	if err := unpackDemo(dir); err != nil {
		return err
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	sweep, before, after := in("sweep.yaml.zst"), in("before.yaml.zst"), in("after.yaml.zst")
	out := cmd.OutOrStdout()
	fmt.Fprint(out, `These are real recordings of SmolLM2-360M-Instruct, a very small model, served
by llama.cpp with a chat template that adds tool calls. Nothing is sent now.
`)
	for _, step := range []struct {
		shown bool
		args  []string
	}{
		{true, []string{"sweep", sweep, "--offline"}},
		{false, []string{"report", sweep, "-o", in("sweep.html")}},
		{true, []string{"compare", before, after}},
		{false, []string{"compare", before, after, "-o", in("compare.html")}},
	} {
		if step.shown {
			fmt.Fprintf(out, "\n$ tooltape %s\n\n", plain.Command(step.args...))
		}
		root := newRoot()
		root.SetArgs(step.args)
		root.SetOut(out)
		root.SetErr(cmd.ErrOrStderr())
		if err := root.Execute(); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "\nOpen %s and %s, or try:\n\n", plain.Command(in("sweep.html")), plain.Command(in("compare.html")))
	for _, args := range [][]string{{"show", sweep, "0"}, {"report", after}, {"lint", after}} {
		fmt.Fprintln(out, "  tooltape", plain.Command(args...))
	}
	return nil
}

// unpackDemo refuses to replace a cassette that the user has since recorded onto.
func unpackDemo(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("%w; name another folder: tooltape demo DIR", err)
	}
	files, _ := fs.Glob(demoCassettes, "demo/*") // the pattern is valid
	for _, file := range files {
		content, _ := demoCassettes.ReadFile(file) // it was just listed
		path := filepath.Join(dir, filepath.Base(file))
		switch old, err := os.ReadFile(path); {
		case errors.Is(err, fs.ErrNotExist):
			if err := os.WriteFile(path, content, 0o644); err != nil {
				return exitcode.Unfinished("%w", errors.Join(err, os.Remove(path)))
			}
		case err != nil:
			return err
		case !bytes.Equal(old, content):
			return fmt.Errorf("%s is not the demo's own file; delete it, or name another folder: tooltape demo DIR", path)
		}
	}
	return nil
}
