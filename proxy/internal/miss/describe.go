package miss

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/text/overlap"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// differencesFrom lists the places where the request differs from a recorded one.
func (m Miss) differencesFrom(e *tape.Entry) ([]match.Difference, error) {
	tags := []match.Difference{
		{Path: "upstream", Recorded: e.Summary.Upstream, Now: m.ID.Upstream},
		{Path: cassettes.CaseHeader, Recorded: orAbsent(e.Summary.Case), Now: orAbsent(m.ID.Case)},
		{Path: cassettes.RepHeader, Recorded: orAbsent(e.Summary.Rep), Now: orAbsent(m.ID.Rep)},
	}
	differences := slices.DeleteFunc(tags, func(d match.Difference) bool { return d.Recorded == d.Now })
	recorded, err := e.Request(nil)
	return append(differences, m.Rules.Differences(tape.ForMatching(recorded), m.Request)...), err
}

func orAbsent(tag string) any {
	if tag == "" {
		return match.Absent{}
	}
	return tag
}

// valueWidth is the room for a value on a line, after its label and its quotes.
const valueWidth = 62

// describe returns three lines: the place, the recorded value and the new value.
func describe(d match.Difference) string {
	place := d.Path
	if d.Tool != "" {
		place += ", in tool " + d.Tool
	}
	recorded, now := plain.Distinguish(valueText(d.Recorded), valueText(d.Now))
	// Long values are shown from just before their first difference.
	if max(len(recorded), len(now)) > valueWidth {
		if skip := excerptStart(recorded, now); skip > 0 {
			recorded, now = "…"+recorded[skip:], "…"+now[skip:]
		}
	}
	return fmt.Sprintf("  %s\n    recorded  %s\n    now       %s\n", plain.Line(place), clip(recorded), clip(now))
}

// clip shortens a value to fit its line. It first cuts the value roughly, so that
// a huge one is not escaped in full.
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
	_ = encoder.Encode(value) // it came from JSON, so it always encodes
	return strings.TrimSpace(b.String())
}

// excerptStart returns where to start showing two values: about 20 bytes before
// they differ, and at the start of a word if one is near.
func excerptStart(a, b string) int {
	const lead = 20
	shared := overlap.Prefix(a, b)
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
