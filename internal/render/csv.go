package render

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"

	"github.com/tooltape/tooltape/internal/text/plain"
)

var negativeNumber = regexp.MustCompile(`^-\d+(\.\d+)?$`)

// CSV writes rows that are safe to print or to open in a spreadsheet. It escapes
// control characters, and puts an apostrophe before any field that a spreadsheet
// would run as a formula.
func CSV(w io.Writer, rows [][]string) error {
	out := csv.NewWriter(w)
	for _, row := range rows {
		fields := make([]string, len(row))
		for i, field := range row {
			fields[i] = safeField(field)
		}
		if err := out.Write(fields); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func safeField(field string) string {
	field = plain.Text(field)
	startsLikeFormula := strings.IndexAny(strings.TrimSpace(field), "=+-@") == 0
	if startsLikeFormula && !negativeNumber.MatchString(field) {
		return "'" + field
	}
	return field
}
