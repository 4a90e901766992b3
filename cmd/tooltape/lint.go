package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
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
		Use:     "lint [FILE]",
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

The exit code is 1 if there are errors, or with --strict if there are warnings.`,
		Example: `  tooltape lint --mcp 'node dist/server.js' --provider anthropic
  tooltape lint suite.yaml --disable uncovered-tool --strict
  tooltape lint testdata/agent --suite suite.yaml -o lint.md`,
		Args: arguments(0, 1),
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
