package blame

import (
	"fmt"
	"io"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/inquiry"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// usualRows is about what it takes, in simulations, to confirm a broken case and prove its cause.
const usualRows = 30

// WriteForecast says what finishing the inquiry would pay for, as --dry-run prints it.
// It assumes that a case's fresh rows use as many tokens as its recorded ones.
func (r *Report) WriteForecast(w io.Writer) error {
	var likelyRows, maxRows int
	var likelySteps []*conversation.Step
	for _, rec := range lists.Filter(r.records, func(rec *record) bool { return rec.CutShort }) {
		rows := max(usualRows-rec.Rows, 2)
		likelyRows += rows
		maxRows += inquiry.MaxRows - rec.Rows
		for i := range rows {
			likelySteps = append(likelySteps, rec.rows[i%len(rec.rows)].Steps...)
		}
	}
	suspects := "none"
	if names := r.names(func(*record) bool { return true }); names != nil {
		suspects = plain.Line(plain.ShortList(names))
	}
	text := fmt.Sprintf("Suspects   %s\nRecorded   %s\n", suspects, plain.Count(r.rows, "row"))
	if likelyRows == 0 {
		_, err := fmt.Fprintln(w, text+"To pay for 0 rows")
		return err
	}
	likely := conversation.Usage(likelySteps, plan.OnePrice(r.settings.Price))
	cost := "unknown without --price IN,OUT"
	if likely.Cost != nil {
		cost = "about " + plain.Money(*likely.Cost)
	}
	_, err := fmt.Fprintf(w, "%sTo pay for about %s if every fall holds up, and at most %s\nTokens     about %s in and %s out\nCost       %s\n",
		text, plain.Count(likelyRows, "row"), plain.Number(maxRows), plain.Number(likely.PromptTokens), plain.Number(likely.CompletionTokens), cost)
	return err
}
