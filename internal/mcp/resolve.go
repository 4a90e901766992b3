package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// Resolve completes a suite with the server's tools and instructions, and with
// the appended text from files and commands. It works in the folder root, or in
// the suite's own root if root is empty, and lists the tools by the revision's rules.
//
// It then checks the suite's tool names against the server's tools. If only that
// check fails, Resolve returns the completed suite as well as the error.
func Resolve(ctx context.Context, f *suite.File, root string, revision plan.Revision) (s *suite.Suite, warnings yamlfile.Problems, err error) {
	if f.Server == nil {
		return nil, nil, fmt.Errorf("%s: the suite has no tools to offer; give server a command, url or file", f.Path)
	}
	rootSetting := "--root"
	if root == "" {
		root, rootSetting = f.Root, f.Path+": root"
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return nil, nil, fmt.Errorf("%s: %s is not a folder", rootSetting, root)
	}
	listing, err := list(ctx, f.Server, root, revision)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", f.Server.Position, err)
	}
	s = new(f.Suite)
	s.Tools, s.Instructions = listing.Tools, listing.Instructions
	s.Append = slices.Clone(s.Append) // so that filling it in does not change f
	for i, source := range f.Sources {
		if source.File == "" && source.Command == nil {
			continue
		}
		text, err := readAppended(ctx, f.Server, source, root)
		if err == nil {
			err = s.FillAppend(i, text)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: append: %w", source.Position, err)
		}
	}

	tools := s.ServerToolNames()
	warnings, problems := f.CheckNames(tools)
	for i, name := range tools {
		if at, taken := f.HostToolsAt[name]; taken {
			problems.Add(at, "the server also has a tool named %q; rename the host tool", name)
		}
		if i > 0 && name == tools[i-1] {
			problems.Add(f.Server.Position, "the server lists the tool %q twice", name)
		}
	}
	for _, name := range listing.Masked {
		warnings.Add(f.Server.Position, "the server repeats the value of %s in its tools or instructions; the model will see ${%[1]s} there", name)
	}
	for _, warning := range listing.Warnings {
		warnings.Add(f.Server.Position, "%s", warning)
	}
	return s, warnings, problems.Err()
}

// readAppended returns the text of a source's file, or the output of its command.
func readAppended(ctx context.Context, server *suite.Server, source suite.Source, root string) (string, error) {
	if source.File != "" {
		return readTextFile(suite.ResolvePath(root, source.File))
	}

	ctx, cancel := withTimeout(ctx, server)
	defer cancel()
	p, err := startProcess(source.Command, root, nil)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, p.stop)()
	p.stdin.Close()
	text, err := readText(p.stdout)
	p.stop()
	switch {
	case ctx.Err() != nil:
		err = whyCancelled(ctx)
	case err != nil:
		err = fmt.Errorf("failed: %w", err)
	case !p.cmd.ProcessState.Success():
		err = fmt.Errorf("failed (%s)", p.cmd.ProcessState)
	default:
		return text, nil
	}
	return "", exitcode.Unfinished("`%s` %w%s", p, err, p.stderr.report(nil))
}

func readText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxBytes:
		return "", errors.New("the text is larger than the limit of 16 MiB")
	case !utf8.Valid(data) || slices.Contains(data, 0):
		return "", errors.New("the text is not UTF-8")
	}
	return string(data), nil
}
