package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
)

// reportFormats are the formats of a graded recording.
var reportFormats = []string{"text", "markdown", "html", "json", "csv", "junit"}

var formatOfExtension = map[string]string{
	".txt": "text", ".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html",
	".json": "json", ".jsonl": "json", ".csv": "csv", ".xml": "junit",
}

// An output is where a command's result goes, and in what format.
type output struct {
	formats []string // the first is the default
	format  string
	path    string
	cmd     *cobra.Command
}

// addOutputFlags gives cmd --format and -o. With no formats it offers [reportFormats].
func addOutputFlags(cmd *cobra.Command, formats ...string) *output {
	if len(formats) == 0 {
		formats = reportFormats
	}
	o := &output{formats: formats, cmd: cmd}
	cmd.Flags().StringVar(&o.format, "format", "", "write as `FORMAT`: "+strings.Join(formats, ", "))
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write to `FILE`; its extension sets the format")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return o
}

// check settles the format and looks at the file, so that a mistake in either
// shows before any work is paid for.
func (o *output) check() error {
	if o.path == "-" {
		o.path = ""
	}
	extension := strings.ToLower(filepath.Ext(o.path))
	choices := strings.Join(o.formats, ", ")
	switch o.format = strings.ToLower(o.format); {
	case o.format != "":
		if !slices.Contains(o.formats, o.format) {
			return fmt.Errorf("--format %s: choose one of %s", o.format, choices)
		}
	case extension == "":
		o.format = o.formats[0]
	case slices.Contains(o.formats, formatOfExtension[extension]):
		o.format = formatOfExtension[extension]
	default:
		return fmt.Errorf("-o %s: the extension names no format of this command; add --format with one of %s", o.path, choices)
	}
	if o.path == "" {
		return nil
	}
	if info, err := os.Stat(o.path); err == nil && info.IsDir() {
		return fmt.Errorf("-o %s: that is a folder; name a file in it", o.path)
	}
	if info, err := os.Stat(filepath.Dir(o.path)); err != nil || !info.IsDir() {
		return fmt.Errorf("-o %s: there is no folder %s; make it first", o.path, filepath.Dir(o.path))
	}
	return o.checkInputs()
}

// checkInputs refuses to write over a file that the command was given to read.
func (o *output) checkInputs() error {
	target, err := os.Stat(o.path)
	if err != nil {
		return nil
	}
	inputs := slices.Clone(o.cmd.Flags().Args())
	for _, name := range []string{"suite", "catalog"} {
		if flag := o.cmd.Flag(name); flag != nil {
			inputs = append(inputs, flag.Value.String())
		}
	}
	for _, input := range inputs {
		for _, path := range []string{input, input + ".yaml"} {
			if info, err := os.Stat(path); err == nil && os.SameFile(info, target) {
				return fmt.Errorf("-o %s: that would overwrite the command's own input; name another file", o.path)
			}
		}
	}
	return nil
}

// write calls render for the chosen format and place. A file is left as it
// was if render fails.
func (o *output) write(render func(w io.Writer, format string) error) error {
	if err := o.check(); err != nil {
		return err
	}
	if o.path == "" {
		return render(o.cmd.OutOrStdout(), o.format)
	}
	var content bytes.Buffer
	if err := render(&content, o.format); err != nil {
		return err
	}
	if err := os.WriteFile(o.path, content.Bytes(), 0o666); err != nil {
		return exitcode.Unfinished("-o: %w", err)
	}
	return nil
}

// printReport grades a recording and writes the report. Every command that
// shows one ends here, so that they all print the same bytes.
func printReport(r *cassettes.Recording, o analyze.Options, out *output) (*analyze.Report, error) {
	report, err := analyze.Grade(r, o)
	if err != nil {
		return nil, err
	}
	return report, out.write(report.Write)
}
