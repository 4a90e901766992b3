package render

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"

	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

var negativeNumber = regexp.MustCompile(`^-\d+(\.\d+)?$`)

// CSV writes rows that are safe to print or to open in a spreadsheet. It escapes
// control characters, and puts an apostrophe before any field that a spreadsheet
// would run as a formula.
func CSV(w io.Writer, rows [][]string) error {
	safeRows := lists.Map(rows, func(row []string) []string { return lists.Map(row, safeField) })
	return csv.NewWriter(w).WriteAll(safeRows)
}

func safeField(field string) string {
	field = plain.Text(field)
	startsLikeFormula := strings.IndexAny(strings.TrimSpace(field), "=+-@") == 0
	if startsLikeFormula && !negativeNumber.MatchString(field) {
		return "'" + field
	}
	return field
}
