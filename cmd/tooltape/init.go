package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/mcp"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/plain"
)

type initOptions struct {
	path, target string
	headers      []string
	timeout      time.Duration
}

func newInit() *cobra.Command {
	var o initOptions
	cmd := &cobra.Command{
		Use:     "init --mcp COMMAND|URL [FILE]",
		Short:   "Write a starter suite from an MCP server's tools",
		GroupID: groupRun,
		Args:    arguments(0, 1),
		Long: `Write a starter suite, with comments and one case for each of an MCP server's
tools. The tools are listed but never called.

FILE defaults to suite.yaml. An existing file is never overwritten.

--mcp takes a command or a URL. A command runs in the current folder, with your
environment and without a shell. A URL is reached over streamable HTTP.`,
		Example: `  tooltape init --mcp 'node dist/server.js'
  tooltape init --mcp http://localhost:3000/mcp evals/suite.yaml \
      --header 'Authorization: Bearer ${TOKEN}'`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.path = cmp.Or(cmd.Flags().Arg(0), "suite.yaml")
			return runInit(cmd, o)
		},
	}
	cmd.Flags().StringVar(&o.target, "mcp", "", "the MCP server's `COMMAND|URL`, in quotes")
	cmd.Flags().StringArrayVar(&o.headers, "header", nil, "send the header `'NAME: VALUE'` to the URL; write a secret as ${VAR}; repeatable")
	cmd.Flags().DurationVar(&o.timeout, "timeout", mcp.DefaultTimeout, "the longest `TIME` to wait for the list of tools")
	return cmd
}

func runInit(cmd *cobra.Command, o initOptions) error {
	server, err := o.server()
	if err != nil {
		return err
	}
	if _, err := os.Lstat(o.path); err == nil {
		return fmt.Errorf("%s exists, and init overwrites nothing; name another file, or if it is an argument of the server's command, quote the whole command: --mcp 'PROGRAM ARGUMENT'", o.path)
	}
	if strings.EqualFold(filepath.Ext(o.path), ".json") {
		return fmt.Errorf("%s: the starter suite is YAML, because it has comments; name a .yaml file", o.path)
	}
	root, err := currentFolderFrom(filepath.Dir(o.path))
	if err != nil {
		return err
	}

	ctx, stop := interruptible(cmd)
	defer stop()
	listing, err := mcp.List(ctx, server, ".")
	if err != nil {
		return err
	}
	noteWarnings(cmd, listing)
	var text bytes.Buffer
	starter := suite.Starter{Root: root, Server: server, Name: listing.Name, Tools: listing.Tools}
	if err := starter.Write(&text); err != nil {
		return err
	}
	if err := createFile(o.path, text.Bytes()); err != nil {
		return err
	}

	if strings.ContainsAny(server.URL, "?@") {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning: the suite holds the URL as typed; if it has a key, do not commit it")
	}
	fmt.Fprint(cmd.OutOrStdout(), plain.Text(fmt.Sprintf(`Wrote %s, with %s for %s.

Replace its prompts with what your users really type. Then:

  tooltape lint %s
  tooltape eval routing --suite %[4]s --model MODEL --dry-run

Without --dry-run, eval asks the model and records its answers in routing.yaml.
`, o.path, plain.Count(len(listing.Tools)+1, "case"), plain.Count(len(listing.Tools), "tool"), plain.Quote(o.path))))
	return nil
}

// credentialHeader matches the names of headers whose values are likely to be secret.
var credentialHeader = regexp.MustCompile(`(?i)auth|cookie|key|secret|token`)

// server returns the server that the flags describe.
func (o initOptions) server() (*suite.Server, error) {
	if o.target == "" {
		return nil, errors.New("--mcp is required, as in: tooltape init --mcp 'node dist/server.js'")
	}
	server, err := mcp.Parse(o.target)
	if err != nil {
		return nil, fmt.Errorf("--mcp: %w", err)
	}
	if o.timeout <= 0 {
		return nil, errors.New("--timeout must be more than 0s")
	}
	if o.timeout != mcp.DefaultTimeout {
		server.Timeout = o.timeout
	}
	server.Headers = map[string]string{}
	for _, header := range o.headers {
		name, value, ok := strings.Cut(header, ":")
		hasMalformedVariable := strings.Contains(suite.Variable.ReplaceAllString(value, ""), "${")
		switch {
		case server.URL == "":
			return nil, errors.New("--header goes with a URL; a command inherits your environment")
		case !ok || hasMalformedVariable:
			return nil, errors.New("--header takes 'NAME: VALUE', with any variable written as ${VAR}")
		case credentialHeader.MatchString(name) && !suite.Variable.MatchString(value):
			return nil, fmt.Errorf("--header: the value of %s would be saved in the suite; export it and write ${VAR} in its place, inside single quotes", name)
		}
		server.Headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return server, nil
}

// currentFolderFrom returns the relative path from dir to the current folder. The
// suite saves it as its root, so that the server later runs where it ran for init.
func currentFolderFrom(dir string) (string, error) {
	current, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(current, dir)
	}
	relative, err := filepath.Rel(dir, current)
	return filepath.ToSlash(relative), err
}
