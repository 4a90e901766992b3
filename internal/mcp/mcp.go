// Package mcp reads what an MCP server offers a model: its tools and its
// instructions. It never calls a tool.
//
// [List] reads one server, and [Resolve] all that a suite takes from a
// checkout. Both stop every process that they started before they return, so
// give them a context that ends on SIGINT.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/weburl"
)

// DefaultTimeout is how long a server has to start and to list its tools.
const DefaultTimeout = 30 * time.Second

// A Listing is what a server offers.
type Listing struct {
	Name         string // as the server gives it; empty for a file
	Instructions string
	// Tools are sorted by name. Their schemas are the server's own bytes,
	// without white space.
	Tools []catalog.Tool
	// Masked names the variables whose values the server repeated in the
	// listing, where ${NAME} now stands.
	Masked []string
}

// Parse reads a command line or a URL, as typed after --mcp.
func Parse(target string) (*suite.Server, error) {
	target = strings.TrimSpace(target)
	if scheme, _, ok := strings.Cut(target, "://"); ok && !strings.ContainsAny(scheme, " \t") {
		if _, ok := weburl.Parse(target); !ok {
			return nil, errors.New("a server's URL starts with http:// or https:// and a host")
		}
		return &suite.Server{URL: target}, nil
	}
	words, err := suite.SplitCommand(target)
	if err != nil {
		return nil, err
	}
	if name, _, ok := strings.Cut(words[0], "="); ok && !strings.ContainsAny(name, `/\`) {
		return nil, fmt.Errorf("no shell reads the command; export %s, and the server inherits it", name)
	}
	return &suite.Server{Command: words}, nil
}

// Read is [List] in the current folder, for a command line or a URL.
func Read(ctx context.Context, target string) (*Listing, error) {
	server, err := Parse(target)
	if err != nil {
		return nil, err
	}
	return List(ctx, server, ".")
}

// List returns what a server offers. A command runs in root, and a file is
// read from there.
func List(ctx context.Context, server *suite.Server, root string) (*Listing, error) {
	listing, err := fetch(ctx, server, root)
	if err != nil {
		return nil, err
	}
	tools := listing.Tools
	if len(tools) == 0 {
		return nil, errors.New("the MCP server lists no tools")
	}
	slices.SortFunc(tools, func(a, b catalog.Tool) int { return strings.Compare(a.Name, b.Name) })
	if tools[0].Name == "" {
		return nil, errors.New("the MCP server lists a tool without a name")
	}
	return listing, nil
}

func fetch(ctx context.Context, server *suite.Server, root string) (*Listing, error) {
	if server.File != "" {
		tools, instructions, err := catalog.LoadTools(suite.ResolvePath(root, server.File))
		return &Listing{Instructions: instructions, Tools: tools}, err
	}
	settings, read := server.Env, readStdio
	if server.URL != "" {
		settings, read = server.Headers, readHTTP
	}
	settings, hidden, err := expand(settings)
	if err != nil {
		return nil, err
	}
	ctx, cancel := limit(ctx, server)
	defer cancel()
	t := target{server, root, settings, hidden}

	// Some servers exit on any request that comes before initialize, which is
	// how the protocol's newer versions begin. So those are tried second.
	listing, err := read(ctx, t, lastVersionWithInitialize)
	if errors.Is(err, errRefused) {
		if second, secondErr := read(ctx, t, ""); !errors.Is(secondErr, errRefused) {
			listing, err = second, secondErr
		}
	}
	if err != nil {
		return nil, exitcode.WithCode(exitcode.Code(err), errors.New(hidden.mask(err.Error())))
	}
	hidden.maskListing(listing)
	return listing, nil
}

// A target is a server that is ready to be read.
type target struct {
	*suite.Server
	root     string
	settings map[string]string // the environment or the headers, expanded
	hidden   secrets
}

// limit ends ctx when the server's time is up, with a cause that says so.
func limit(ctx context.Context, server *suite.Server) (context.Context, context.CancelFunc) {
	timeout := cmp.Or(server.Timeout, DefaultTimeout)
	hint := ""
	if server.Line > 0 {
		hint = " (server.timeout allows longer)"
	}
	return context.WithTimeoutCause(ctx, timeout, lateError(fmt.Sprintf("did not answer within %s%s", timeout, hint)))
}

type lateError string

func (e lateError) Error() string { return string(e) }

// ended says, of a server or a command, why ctx ended.
func ended(ctx context.Context) error {
	if late, ok := errors.AsType[lateError](context.Cause(ctx)); ok {
		return late
	}
	return errors.New("was interrupted")
}
