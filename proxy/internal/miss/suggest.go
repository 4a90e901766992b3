package miss

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// volatile are the kinds of text that change from run to run, narrowest first.
var volatile = []*regexp.Regexp{
	regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
	regexp.MustCompile(`\d{4}-\d\d-\d\d([T ][\d:.]+)?`),
	regexp.MustCompile(`\d\d?:\d\d(:\d\d(\.\d+)?)?`),
	regexp.MustCompile(`(/tmp|/var/folders)/[\w./-]+`),
	regexp.MustCompile(`(127\.0\.0\.1|localhost):\d+`),
	regexp.MustCompile(`\b[0-9a-f]{8,}\b`),
}

// labelled matches the start of a value such as nonce=36ee5 at the end of a text.
var labelled = regexp.MustCompile(`(\w+(=|: ?))[\w.-]*$`)

// suggest returns the flags that would make the request match, or "" if it
// would take more than a few.
func suggest(differences []match.Difference) string {
	var flags []string
	for _, d := range differences {
		var flag string
		if pattern := maskFor(d); pattern != "" {
			flag = "--mask " + plain.Quote(pattern)
		} else if ignorable(d) {
			flag = "--ignore " + plain.Quote(d.Path)
		} else {
			return ""
		}
		if !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	if len(flags) > 3 {
		return ""
	}
	return plain.Text(strings.Join(flags, " "))
}

// ignorable leaves out the model and the whole body, which nobody means to
// ignore, and an element that only one side has, which ignoring cannot mend.
func ignorable(d match.Difference) bool {
	element := strings.HasSuffix(d.Path, "]") && !strings.HasSuffix(d.Path, `"]`)
	oneSided := d.Recorded == match.Absent{} || d.Now == match.Absent{}
	return strings.HasPrefix(d.Path, "$") && d.Path != "$" && d.Path != "$.model" && (!element || !oneSided)
}

// maskFor returns a pattern that is checked to cover the whole difference.
func maskFor(d match.Difference) string {
	recorded, _ := d.Recorded.(string)
	now, _ := d.Now.(string)
	if recorded == "" || now == "" || !strings.HasPrefix(d.Path, "$") && !slices.Contains([]string{"path", "query", "body"}, d.Path) {
		return ""
	}
	shared := 0
	for shared < min(len(recorded), len(now)) && recorded[shared] == now[shared] {
		shared++
	}
	patterns := volatile
	if label := labelled.FindStringSubmatch(recorded[max(0, shared-200):shared]); label != nil {
		patterns = append(slices.Clip(patterns), regexp.MustCompile(label[1]+`[\w.-]+`))
	}
	for _, re := range patterns {
		if re.ReplaceAllLiteralString(recorded, "*") == re.ReplaceAllLiteralString(now, "*") {
			return re.String()
		}
	}
	return ""
}
