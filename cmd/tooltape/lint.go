package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/internal/lint"
	"github.com/tooltape/tooltape/internal/mcp"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

type lintOptions struct {
	lint.Options
	mcp, suite, root string
	strict           bool
}

func newLint() *cobra.Command {
	var o lintOptions
	cmd := &cobra.Command{
		Use:     "lint [FILE...]",
		GroupID: groupAnalyze,
		Short:   "Check a catalog, tool list, suite or cassette",
		Long: `Check a catalog, tool list, suite or cassette for problems. The kind of FILE is
detected from its content. Without FILE or --mcp, the built-in catalog is
checked.

For any list of tools, lint reports what a provider would reject, descriptions
that say too little, token costs, and the pairs that are easiest to confuse.
For a suite, it starts the suite's server and also checks the cases against its
tools. For a cassette, it also reports text that looks like an API key, and the
tools that the model did confuse.

Give several tool lists, or a client's config such as mcp.json, to check servers
that are connected together. Lint runs the commands in a config, so give it only
a config that you trust.

The exit code is 1 if there are errors, or with --strict if there are warnings.`,
		Example: `  tooltape lint --mcp 'node dist/server.js' --provider anthropic
  tooltape lint tools.json notion.json
  tooltape lint suite.yaml --disable uncovered-tool --strict
  tooltape lint testdata/agent --suite suite.yaml -o lint.md`,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.mcp, "mcp", "", "the MCP server's `COMMAND|URL`, in quotes; with a suite, it replaces the suite's server")
	flags.StringSliceVar(&o.Providers, "provider", nil, "a `LIST` of providers whose limits apply: "+strings.Join(lint.Providers, ", "))
	flags.StringSliceVar(&o.Disable, "disable", nil, "a `LIST` of rules to turn off")
	flags.BoolVar(&o.strict, "strict", false, "exit 1 on warnings too")
	flags.StringVar(&o.suite, "suite", "", "grade a cassette against the suite in `FILE`, to see which tools the model confused")
	flags.StringVar(&o.root, "root", "", "run the server in `DIR` instead of the suite's root")
	_ = cmd.RegisterFlagCompletionFunc("provider", cobra.FixedCompletions(lint.Providers, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("disable", cobra.FixedCompletions(lint.Rules, cobra.ShellCompDirectiveNoFileComp))
	out := addOutputFlags(cmd, "text", "markdown", "json")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := o.Check(); err != nil {
			return err
		}
		report, err := o.run(cmd, args)
		if err != nil {
			return err
		}
		return cmp.Or(out.write(report.Write), report.Check(o.strict))
	}
	return cmd
}

// run checks that the flags suit the kind of file, and lints it.
func (o lintOptions) run(cmd *cobra.Command, args []string) (_ *lint.Report, err error) {
	if len(args) > 1 || len(args) == 1 && mcp.IsConfig(args[0]) {
		return o.servers(cmd, args)
	}
	var kind lint.Kind
	if len(args) > 0 {
		if kind, err = lint.KindOf(args[0]); err != nil {
			return nil, err
		}
	}
	switch {
	case o.suite != "" && kind != lint.Cassette:
		return nil, errors.New("--suite grades a cassette; to check the suite itself, run `tooltape lint SUITE`")
	case o.root != "" && (kind != lint.SuiteKind || o.mcp != ""):
		return nil, errors.New("--root says where a suite's own server runs; give a suite as FILE, without --mcp")
	case o.mcp != "" && kind != "" && kind != lint.SuiteKind:
		return nil, fmt.Errorf("--mcp goes alone or with a suite, which %s is not; put quotes around a command with arguments", args[0])
	case kind == lint.CatalogKind:
		return lint.CatalogFile(args[0], o.Options)
	case kind == lint.ToolList:
		return lint.ToolsFile(args[0], o.Options)
	case kind == lint.Cassette:
		return o.cassette(cmd, args[0])
	case kind == lint.SuiteKind:
		f, err := suite.Load(args[0])
		if err != nil {
			return nil, err
		}
		f.Root = cmp.Or(o.root, f.Root)
		server, err := o.listTools(cmd, f)
		if err != nil {
			return nil, err
		}
		return lint.Suite(f, server.Tools, o.Options), nil
	case cmd.Flags().Changed("mcp"):
		server, err := o.listTools(cmd, nil)
		if err != nil {
			return nil, err
		}
		return lint.Server(server.Name, server.Tools, o.Options), nil
	}
	return lint.Builtin(o.Options), nil
}

// servers lints several tool lists, or the servers in a client's config, together.
func (o lintOptions) servers(cmd *cobra.Command, paths []string) (*lint.Report, error) {
	if o.mcp != "" || o.suite != "" || o.root != "" {
		return nil, errors.New("--mcp, --suite and --root do not go with several files or a client's config; put quotes around a command with arguments")
	}
	// Check every file before any server starts.
	for _, path := range paths {
		if err := checkIsToolSource(path); err != nil {
			return nil, err
		}
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	var servers []lint.List
	for _, path := range paths {
		listings, err := mcp.ListFile(ctx, path, func(message string) { note(cmd, "%s", message) })
		if err != nil {
			return nil, err
		}
		for _, listing := range listings {
			name := listing.Name
			if slices.ContainsFunc(servers, func(earlier lint.List) bool { return earlier.Server == name }) {
				name += " in " + path
			}
			servers = append(servers, lint.List{Server: name, Tools: listing.Tools})
		}
	}
	return lint.Lists(paths, servers, o.Options), nil
}

func checkIsToolSource(path string) error {
	if mcp.IsConfig(path) {
		_, err := mcp.ReadConfig(path)
		return err
	}
	if _, err := os.Stat(path); err != nil {
		return err
	}
	kind, err := lint.KindOf(path)
	if err == nil && kind != lint.ToolList {
		return fmt.Errorf("%s is a %s; only tool lists and clients' configs can be checked together", path, kind)
	}
	return err
}

// listTools asks the server that --mcp names for its tools. Without --mcp it asks the
// suite's server, and returns an empty list if the suite has none.
func (o lintOptions) listTools(cmd *cobra.Command, f *suite.File) (listing *mcp.Listing, err error) {
	ctx, stop := interruptible(cmd)
	defer stop()
	source := "--mcp"
	switch {
	case cmd.Flags().Changed("mcp"):
		listing, err = mcp.Read(ctx, o.mcp)
	case f.Server == nil:
		listing = &mcp.Listing{}
	default:
		source = f.Server.String()
		listing, err = mcp.List(ctx, f.Server, f.Root)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	noteWarnings(cmd, listing)
	return listing, nil
}

// noteWarnings prints what an MCP server did wrong while it listed its tools.
func noteWarnings(cmd *cobra.Command, listing *mcp.Listing) {
	for _, warning := range listing.Warnings {
		note(cmd, "warning: %s", warning)
	}
}

// cassette lints a recording, and reports which tools its model confused.
func (o lintOptions) cassette(cmd *cobra.Command, name string) (*lint.Report, error) {
	recording, err := openRecording(cmd, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such file or cassette", name)
	}
	if err != nil {
		return nil, err
	}
	// Lint needs a private catalog's real tool names to find the pairs. It hides them
	// in its own report.
	observed, err := analyze.Confusions(recording, analyze.Options{Suite: o.suite, Reveal: true})
	if err != nil {
		return nil, err
	}
	// A nil list tells lint that nothing was graded, and an empty one that nothing was confused.
	var confusions []lint.Confusion
	if len(recording.Manifest.Plan) > 0 || o.suite != "" {
		confusions = []lint.Confusion{}
	}
	for _, c := range observed {
		confusions = append(confusions, lint.Confusion(c))
	}
	return lint.Recording(recording, confusions, o.Options)
}
