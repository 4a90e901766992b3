package render

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
)

var negative = regexp.MustCompile(`^-\d+(\.\d+)?$`)

// CSV writes rows that are safe to open in a spreadsheet or to print: control
// characters are spelled out, and a field that would be taken for a formula
// gets a leading apostrophe.
func CSV(w io.Writer, rows [][]string) error {
	out := csv.NewWriter(w)
	var fields []string
	for _, row := range rows {
		fields = fields[:0]
		for _, field := range row {
			field = plain.Text(field)
			if strings.IndexAny(strings.TrimSpace(field), "=+-@") == 0 && !negative.MatchString(field) {
				field = "'" + field
			}
			fields = append(fields, field)
		}
		if err := out.Write(fields); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
