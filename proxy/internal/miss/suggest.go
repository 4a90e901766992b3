package miss

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/text/overlap"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// volatile matches text that often changes from run to run: UUIDs, dates, times,
// temporary files, local ports and hex ids. The most specific pattern is first.
var volatile = []*regexp.Regexp{
	regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
	regexp.MustCompile(`\d{4}-\d\d-\d\d([T ][\d:.]+)?`),
	regexp.MustCompile(`\d\d?:\d\d(:\d\d(\.\d+)?)?`),
	regexp.MustCompile(`(/tmp|/var/folders)/[\w./-]+`),
	regexp.MustCompile(`(127\.0\.0\.1|localhost):\d+`),
	regexp.MustCompile(`\b[0-9a-f]{8,}\b`),
}

// labelled matches a text that ends inside a labelled value, such as "nonce=36e".
// Its first group is the label, "nonce=".
var labelled = regexp.MustCompile(`(\w+(=|: ?))[\w.-]*$`)

// maxFlags is the most flags to suggest. A request that needs more has probably
// changed on purpose.
const maxFlags = 3

// suggestFlags returns the --mask and --ignore flags that would make the request
// match, or "" if a few flags cannot do that.
func suggestFlags(differences []match.Difference) string {
	var flags []string
	for _, d := range differences {
		flag := flagFor(d)
		if !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
		if flag == "" || len(flags) > maxFlags {
			return ""
		}
	}
	return plain.Text(strings.Join(flags, " "))
}

// flagFor returns the flag that would hide one difference, or "".
func flagFor(d match.Difference) string {
	if pattern := maskFor(d); pattern != "" {
		return "--mask " + plain.Quote(pattern)
	}
	// Nobody means to ignore the whole body, the model, or an MCP method or tool.
	isField := strings.HasPrefix(d.Path, "$") && !slices.Contains([]string{"$", "$.model", "$.method", "$.params.name"}, d.Path)
	// Ignoring an element of an array does not help if only one side has it.
	isElement := strings.HasSuffix(d.Path, "]") && !strings.HasSuffix(d.Path, `"]`)
	oneSided := d.Recorded == match.Absent{} || d.Now == match.Absent{}
	if !isField || isElement && oneSided {
		return ""
	}
	return "--ignore " + plain.Quote(d.Path)
}

// maskFor returns a pattern that makes the two values equal when it is masked
// out of both, or "" if it knows of none.
func maskFor(d match.Difference) string {
	recorded, _ := d.Recorded.(string)
	now, _ := d.Now.(string)
	masksApply := strings.HasPrefix(d.Path, "$") || slices.Contains([]string{"path", "query", "body"}, d.Path)
	if recorded == "" || now == "" || !masksApply {
		return ""
	}
	patterns := volatile
	shared := overlap.Prefix(recorded, now)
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
