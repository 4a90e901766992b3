package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/text/newfile"
)

// reportFormats are the formats in which a graded recording can be written.
var reportFormats = []string{"text", "markdown", "html", "json", "csv", "junit"}

var formatOfExtension = map[string]string{
	".txt": "text", ".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html",
	".json": "json", ".jsonl": "json", ".csv": "csv", ".xml": "junit",
}

// An output holds --format and -o, which say how and where to write a command's result.
type output struct {
	formats []string // the first is the default
	format  string
	path    string // "" means stdout
	cmd     *cobra.Command
}

// addOutputFlags adds --format and -o to cmd. If no formats are given, the command
// offers [reportFormats].
func addOutputFlags(cmd *cobra.Command, formats ...string) *output {
	if len(formats) == 0 {
		formats = reportFormats
	}
	o := &output{formats: formats, cmd: cmd}
	cmd.Flags().StringVar(&o.format, "format", "", "the output `FORMAT`: "+strings.Join(formats, ", "))
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write to `FILE` instead of stdout; its extension sets the default format")
	cmd.PreRunE = func(*cobra.Command, []string) error { return o.check() }
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return o
}

// check chooses the format and checks the output path. It runs before the command
// does, so that a mistake in either is reported before any request is paid for.
func (o *output) check() error {
	if o.path == "-" {
		o.path = ""
	}
	return cmp.Or(o.chooseFormat(), o.checkPath())
}

// chooseFormat takes the format from --format, or else from the extension of -o,
// or else uses the command's default.
func (o *output) chooseFormat() error {
	extension := strings.ToLower(filepath.Ext(o.path))
	choices := strings.Join(o.formats, ", ")
	o.format = strings.ToLower(o.format)
	switch {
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
	return nil
}

// checkPath refuses a path that is a folder, that is in a missing folder, or that
// is one of the command's own input files.
func (o *output) checkPath() error {
	switch {
	case o.path == "":
		return nil
	case isFolder(o.path):
		return fmt.Errorf("-o %s: that is a folder; name a file in it", o.path)
	case !isFolder(filepath.Dir(o.path)):
		return fmt.Errorf("-o %s: there is no folder %s; make it first", o.path, filepath.Dir(o.path))
	}
	inputs := slices.Clone(o.cmd.Flags().Args())
	for _, name := range []string{"suite", "catalog"} {
		if flag := o.cmd.Flag(name); flag != nil {
			inputs = append(inputs, flag.Value.String())
		}
	}
	for _, input := range inputs {
		if sameFile(input, o.path) || sameFile(input+".yaml", o.path) {
			return fmt.Errorf("-o %s: that would overwrite the command's own input; name another file", o.path)
		}
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func sameFile(a, b string) bool {
	aInfo, aErr := os.Stat(a)
	bInfo, bErr := os.Stat(b)
	return aErr == nil && bErr == nil && os.SameFile(aInfo, bInfo)
}

// write calls render with the chosen format, and sends the result to stdout or
// to the file. If render or the disk fails, the file is not touched.
func (o *output) write(render func(w io.Writer, format string) error) error {
	if o.path == "" {
		return render(o.cmd.OutOrStdout(), o.format)
	}
	var content bytes.Buffer
	if err := render(&content, o.format); err != nil {
		return err
	}
	return cannotWrite(o.path, newfile.Replace(o.path, content.Bytes()))
}

// printReport grades a recording and writes the report. It grades as `report`
// does, so a live run and `report` print the same bytes.
func printReport(r *cassettes.Recording, o analyze.Options, out *output) (*analyze.Report, error) {
	report, err := analyze.Grade(r, o)
	if err != nil {
		return nil, err
	}
	return report, out.write(report.Write)
}
