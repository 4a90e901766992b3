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
	"github.com/tooltape/tooltape/internal/plan/suite"
)

// Resolve completes a suite with the tools, instructions and appended text of
// the checkout in root, or in the suite's own root if that is empty. It then
// holds the suite's names against the tools. If they are all that is wrong,
// the error is a [suite.Problems] and the suite is returned beside it.
func Resolve(ctx context.Context, f *suite.File, root string) (s *suite.Suite, warnings suite.Problems, err error) {
	if f.Server == nil {
		return nil, nil, fmt.Errorf("%s: the suite has no tools to offer; give server a command, url or file", f.Path)
	}
	source := "--root"
	if root == "" {
		root, source = f.Root, f.Path+": root"
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return nil, nil, fmt.Errorf("%s: %s is not a folder", source, root)
	}
	listing, err := List(ctx, f.Server, root)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", f.Server.Position, err)
	}
	s = new(f.Suite)
	s.Tools, s.Instructions, s.Append = listing.Tools, listing.Instructions, slices.Clone(s.Append)
	for i, source := range f.Sources {
		if source.File == "" && source.Command == nil {
			continue
		}
		text, err := appended(ctx, f.Server, source, root)
		if err == nil {
			err = s.FillAppend(i, text)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: append: %w", source.Position, err)
		}
	}

	tools := s.ToolNames()[:len(s.Tools)]
	warnings, err = f.CheckNames(tools)
	problems, _ := errors.AsType[suite.Problems](err)
	for i, name := range tools {
		if at, taken := f.HostToolsAt[name]; taken {
			problems = append(problems, suite.Problem{Position: at, Message: fmt.Sprintf("the server also has a tool named %q; rename the host tool", name)})
		}
		if i > 0 && name == tools[i-1] {
			problems = append(problems, suite.Problem{Position: f.Server.Position, Message: fmt.Sprintf("the server lists the tool %q twice", name)})
		}
	}
	for _, name := range listing.Masked {
		message := fmt.Sprintf("the server repeats the value of %s in its tools or instructions; the model will see ${%[1]s} there", name)
		warnings = append(warnings, suite.Problem{Position: f.Server.Position, Message: message})
	}
	return s, warnings, problems.Err()
}

// appended returns the text of a source's file, or what its command prints.
func appended(ctx context.Context, server *suite.Server, source suite.Source, root string) (string, error) {
	if source.File != "" {
		file, err := os.Open(suite.ResolvePath(root, source.File))
		if err != nil {
			return "", err
		}
		defer file.Close()
		text, err := readText(file)
		if err != nil {
			return "", fmt.Errorf("%s: %w", file.Name(), err)
		}
		return text, nil
	}

	ctx, cancel := limit(ctx, server)
	defer cancel()
	p, err := start(source.Command, root, nil)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, p.stop)()
	p.stdin.Close()
	text, err := readText(p.stdout)
	p.stop()
	switch {
	case ctx.Err() != nil:
		err = ended(ctx)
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
