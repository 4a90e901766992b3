// Package mcp reads what an MCP server offers a model: its tools and its
// instructions. It never calls a tool.
//
// [List] reads one server. [Resolve] completes a suite with everything that it
// needs from the server's folder. Both stop every process that they started
// before they return. Give them a context that is cancelled on SIGINT, so that
// they can also do so after Ctrl-C.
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
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/weburl"
)

// DefaultTimeout is how long a server has to start and to list its tools.
const DefaultTimeout = 30 * time.Second

// A Listing is what a server offers.
type Listing struct {
	Name         string // the name that the server gives itself; empty if the tools came from a file
	Instructions string
	// Tools are sorted by name. Each schema is exactly as the server sent it,
	// except that white space is removed.
	Tools []catalog.Tool
	// Masked names the environment variables whose values the server included
	// in its listing. Each such value has been replaced with ${NAME}.
	Masked []string
	// Warnings describe what the server did wrong without spoiling the list.
	Warnings []string

	appOnly []string // the tools that are not for the model
}

// Parse parses the value of --mcp, which is a command line or a URL.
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
		return nil, fmt.Errorf("the command is not run by a shell; export %s, and the server will inherit it", name)
	}
	return &suite.Server{Command: words}, nil
}

// Read parses a command line or a URL, and lists that server from the current folder.
func Read(ctx context.Context, target string) (*Listing, error) {
	server, err := Parse(target)
	if err != nil {
		return nil, err
	}
	return List(ctx, server, ".")
}

// List returns what a server offers. The server's command runs in the folder root,
// and the path of its file is relative to root.
func List(ctx context.Context, server *suite.Server, root string) (*Listing, error) {
	return list(ctx, server, root, plan.LatestRevision)
}

// list lists a server by a revision's rules. The first revision took an empty
// cursor for the end of the list, and offered the model an app's tools too.
func list(ctx context.Context, server *suite.Server, root string, revision plan.Revision) (*Listing, error) {
	listing, err := fetch(ctx, server, root, revision)
	if err != nil {
		return nil, err
	}
	if revision >= plan.Revision2 {
		listing.Tools = slices.DeleteFunc(listing.Tools, func(t catalog.Tool) bool { return slices.Contains(listing.appOnly, t.Name) })
	}
	tools := listing.Tools
	if len(tools) == 0 {
		return nil, errors.New("the MCP server lists no tools for a model")
	}
	slices.SortFunc(tools, func(a, b catalog.Tool) int { return strings.Compare(a.Name, b.Name) })
	if tools[0].Name == "" { // an empty name sorts first
		return nil, errors.New("the MCP server lists a tool without a name")
	}
	return listing, nil
}

func fetch(ctx context.Context, server *suite.Server, root string, revision plan.Revision) (*Listing, error) {
	if server.File != "" {
		return readFile(suite.ResolvePath(root, server.File))
	}
	settings, read := server.Env, readStdio
	if server.URL != "" {
		settings, read = server.Headers, readHTTP
	}
	settings, variables, err := expandVariables(settings)
	if err != nil {
		return nil, err
	}
	ctx, cancel := withTimeout(ctx, server)
	defer cancel()
	e := endpoint{server, root, settings, variables, revision}

	// Newer versions of the protocol do not start with an initialize request, and
	// some older servers exit if they get anything else first. So try an older
	// version first, and the newest only if the server refuses that.
	listing, err := read(ctx, e, lastVersionWithInitialize)
	if errors.Is(err, errRefused) {
		if second, secondErr := read(ctx, e, newestVersion); !errors.Is(secondErr, errRefused) {
			listing, err = second, secondErr
		}
	}
	if err != nil {
		return nil, exitcode.WithCode(exitcode.Code(err), errors.New(variables.mask(err.Error())))
	}
	variables.maskListing(listing)
	listing.Warnings = lists.Map(listing.Warnings, variables.mask)
	return listing, nil
}

// An endpoint is a server together with everything needed to connect to it.
type endpoint struct {
	*suite.Server
	root     string
	settings map[string]string // the environment or the headers, with each ${VAR} filled in
	secrets  secrets
	revision plan.Revision
}

// withTimeout applies the server's timeout to ctx. Use [whyCancelled] to report it.
func withTimeout(ctx context.Context, server *suite.Server) (context.Context, context.CancelFunc) {
	timeout := cmp.Or(server.Timeout, DefaultTimeout)
	hint := ""
	if server.Line > 0 { // the server is defined in a suite
		hint = " (server.timeout allows longer)"
	}
	return context.WithTimeoutCause(ctx, timeout, timeoutError(fmt.Sprintf("did not answer within %s%s", timeout, hint)))
}

type timeoutError string

func (e timeoutError) Error() string { return string(e) }

// whyCancelled says whether ctx timed out or was interrupted. Its text is the
// end of a sentence that starts with the name of a server or command.
func whyCancelled(ctx context.Context) error {
	if timeout, ok := errors.AsType[timeoutError](context.Cause(ctx)); ok {
		return timeout
	}
	return errors.New("was interrupted")
}
