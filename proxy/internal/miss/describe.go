package miss

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// valueWidth is what is left of a line after its label and the quotes.
const valueWidth = 62

func describe(d match.Difference) string {
	place := d.Path
	if d.Tool != "" {
		place += ", in tool " + d.Tool
	}
	recorded, now := plain.Distinguish(valueText(d.Recorded), valueText(d.Now))
	// Long values are shown from just before where they part.
	if max(len(recorded), len(now)) > valueWidth {
		if skip := excerptStart(recorded, now); skip > 0 {
			recorded, now = "…"+recorded[skip:], "…"+now[skip:]
		}
	}
	return fmt.Sprintf("  %s\n    recorded  %s\n    now       %s\n", plain.Line(place), clip(recorded), clip(now))
}

func clip(s string) string {
	return plain.Clip(plain.Text(s[:min(len(s), 8*valueWidth)]), valueWidth+2)
}

func valueText(value any) string {
	switch value := value.(type) {
	case match.Absent:
		return "(absent)"
	case string:
		return strconv.Quote(value)
	}
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	return strings.TrimSpace(b.String())
}

func excerptStart(a, b string) int {
	const lead = 20
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if shared <= lead+lead/2 {
		return 0
	}
	start := shared - lead
	if space := strings.IndexByte(a[start:shared], ' '); space >= 0 && space < lead/2 {
		start += space + 1
	}
	for !utf8.RuneStart(a[start]) {
		start--
	}
	return start
}
