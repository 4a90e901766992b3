package miss

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/text/overlap"
)

// volatile matches text that often changes from run to run: UUIDs, timestamps,
// temporary files, local ports and hex ids. The most specific pattern is first.
var volatile = []*regexp.Regexp{
	regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
	regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:[\d:.]*\d`),
	regexp.MustCompile(`(/tmp|/var/folders)/[\w./-]+`),
	regexp.MustCompile(`(127\.0\.0\.1|localhost):\d+`),
	regexp.MustCompile(`\b[0-9a-f]{8,}\b`),
}

const (
	weekday    = `(Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*`
	month      = `(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?`
	dayOfMonth = `\d\d?(st|nd|rd|th)?`
	inWords    = `(` + month + ` ` + dayOfMonth + `|` + dayOfMonth + ` (of )?` + month + `)(,? \d{4})?`
	inDigits   = `\d{4}[-/]\d\d[-/]\d\d|\d\d?[./]\d\d?[./]\d{4}`
)

// These values may be noise in one place and matter in another, as today's date and
// a booking's do. So a mask for one includes the words before it.
var (
	// date matches a day as programs write it, such as "Saturday, December 26, 2026",
	// "26 Dec 2026" or "2026-12-26".
	date      = regexp.MustCompile(`\b(` + weekday + `,? )?(` + inWords + `|` + inDigits + `)\b`)
	timeOfDay = regexp.MustCompile(`\b\d\d?:\d\d(:\d\d(\.\d+)?)?(\pZ?[AaPp][Mm])?\b`)
	number    = regexp.MustCompile(`\b\d+(\.\d+)?\b`)
)

var (
	// lastWords matches the one or two words that end a text, such as "Today is ".
	lastWords = regexp.MustCompile(`(\pL+ )?\pL+[ :=,."(\[*>#-]{1,4}$`)
	// labelled matches a text that ends inside a labelled value, such as "nonce=36e".
	// Its first group is the label, "nonce=".
	labelled = regexp.MustCompile(`(\w+(=|: ?|": ?"?))[\w.-]*$`)
	word     = regexp.MustCompile(`\w+`)
)

// maxLeadIn is how many bytes before a value are searched for the words that introduce it.
const maxLeadIn = 200

// masked stands for masked text. No pattern here matches it, or takes it for a word.
const masked = "\x00"

// A masking is two texts, and the masks that have been applied to both.
type masking struct {
	recorded, now string
	patterns      []string
}

// masksFor returns patterns that make the two values equal when they are masked
// out of both in order, or nil if it knows of none.
func masksFor(d match.Difference) []string {
	var m masking
	m.recorded, _ = d.Recorded.(string)
	m.now, _ = d.Now.(string)
	masksApply := strings.HasPrefix(d.Path, "$") || slices.Contains([]string{"path", "query", "body"}, d.Path)
	if m.recorded == "" || m.now == "" || !masksApply {
		return nil
	}
	for _, re := range volatile {
		m.applyIfChanged(re)
	}
	// Dates get a second try, since the words before one may be a time, as in "3:05 PM on".
	for _, find := range []func() string{m.changedDate, m.changedTime, m.changedDate, m.changedLabelledValue, m.changedNumber} {
		for pattern := find(); pattern != "" && len(m.patterns) <= maxValueFlags; pattern = find() {
			if !m.applyIfChanged(regexp.MustCompile(pattern)) {
				break
			}
		}
	}
	if m.recorded != m.now {
		return nil
	}
	return m.patterns
}

// applyIfChanged masks what re matches, if that is not the same in both texts.
func (m *masking) applyIfChanged(re *regexp.Regexp) bool {
	recorded, now := re.FindAllString(m.recorded, -1), re.FindAllString(m.now, -1)
	if len(recorded) != len(now) || slices.Equal(recorded, now) {
		return false
	}
	m.recorded = re.ReplaceAllLiteralString(m.recorded, masked)
	m.now = re.ReplaceAllLiteralString(m.now, masked)
	m.patterns = append(m.patterns, re.String())
	return true
}

// Each of the following returns a pattern for the first such value that differs, or "".

func (m *masking) changedDate() string {
	leadIn, shape := m.firstChanged(date)
	return leadIn + shape
}

func (m *masking) changedTime() string {
	leadIn, shape := m.firstChanged(timeOfDay)
	return leadIn + shape
}

func (m *masking) changedNumber() string {
	leadIn, shape := m.firstChanged(number)
	if leadIn == "" { // the mask would hide every number
		return ""
	}
	return leadIn + shape
}

// firstChanged finds the first match of re that differs between the texts. It returns
// patterns for the words that introduce it, and for any value that is written like it.
func (m *masking) firstChanged(re *regexp.Regexp) (leadIn, shape string) {
	now := re.FindAllString(m.now, -1)
	for i, at := range re.FindAllStringIndex(m.recorded, len(now)) {
		before, text := m.recorded[max(0, at[0]-maxLeadIn):at[0]], m.recorded[at[0]:at[1]]
		if text != now[i] {
			return regexp.QuoteMeta(lastWords.FindString(before)), word.ReplaceAllStringFunc(regexp.QuoteMeta(text), anyLike)
		}
	}
	return "", ""
}

// anyLike returns a pattern for any number if text is a number, and else for any word.
func anyLike(text string) string {
	if strings.Trim(text, "0123456789") == "" {
		return `\d+`
	}
	return `\w+`
}

// changedLabelledValue returns a pattern for the first difference, if it has a label.
func (m *masking) changedLabelledValue() string {
	shared := overlap.Prefix(m.recorded, m.now)
	label := labelled.FindStringSubmatch(m.recorded[max(0, shared-maxLeadIn):shared])
	if label == nil {
		return ""
	}
	return label[1] + `[\w.-]+`
}
