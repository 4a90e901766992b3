package miss

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A request that needs more flags than these has probably changed on purpose. Top-level
// fields that were added or dropped have their own limit, as a new SDK may bring many.
const (
	maxValueFlags = 4
	maxFieldFlags = 12
)

// suggestFlags returns the --mask and --ignore flags that would make the request
// match, or "" if a few flags cannot do that without hiding more than what changed.
func suggestFlags(differences []match.Difference) string {
	var forValues, forFields []string
	for _, d := range differences {
		flags := flagsFor(d)
		if addsOrDropsField(d) {
			forFields = lists.Union(forFields, flags)
		} else {
			forValues = lists.Union(forValues, flags)
		}
		if len(flags) == 0 || len(forValues) > maxValueFlags || len(forFields) > maxFieldFlags {
			return ""
		}
	}
	return plain.Text(strings.Join(slices.Concat(forValues, forFields), " "))
}

// flagsFor returns the flags that would hide one difference, or nil.
func flagsFor(d match.Difference) (flags []string) {
	if recursInEveryTurn(d) {
		return []string{"--ignore " + plain.Quote(arrayIndex.ReplaceAllLiteralString(d.Path, "[*]"))}
	}
	for _, pattern := range masksFor(d) {
		flags = append(flags, "--mask "+plain.Quote(pattern))
	}
	if flags == nil && canIgnore(d) {
		return []string{"--ignore " + plain.Quote(d.Path)}
	}
	return flags
}

var (
	arrayIndex = regexp.MustCompile(`\[\d+\]`)
	// callID matches the places where the providers' APIs keep the id of a tool call.
	callID = regexp.MustCompile(`(\]|\.function_?([cC]all|[rR]esponse))\.id$|\.(tool_call_id|call_id|tool_use_id|toolUseId)$`)
	// conversationField matches a field of a message, however deep.
	conversationField = regexp.MustCompile(`^\$\.(messages|contents|input)\[\d+\].*\.\w+$`)
	// toolData matches a place inside a call's arguments or a tool's result.
	toolData = regexp.MustCompile(`\]\.(\w+\.)?(args|arguments|input|response|result|json)\b`)
)

// recursInEveryTurn reports whether later messages will differ in the same way, so
// that a flag must not name a position. That holds for a call id that the client
// invents, and for a field that only one SDK version spells out as null.
func recursInEveryTurn(d match.Difference) bool {
	if !conversationField.MatchString(d.Path) || toolData.MatchString(d.Path) {
		return false
	}
	// Other messages have their text under "content", so that is never ignored in all.
	nullOrAbsent := isOneSided(d) && (d.Recorded == nil || d.Now == nil) && !carriesMeaning.MatchString(d.Path)
	return nullOrAbsent || callID.MatchString(d.Path)
}

var carriesMeaning = regexp.MustCompile(`\.(content|text|tool_calls|function_call)$`)

// essential lists what nobody means to ignore.
var essential = []string{"$", "$.model", "$.messages", "$.contents", "$.tools", "$.method", "$.params.name"}

// canIgnore reports whether --ignore would hide the difference, and little else.
func canIgnore(d match.Difference) bool {
	isField := strings.HasPrefix(d.Path, "$") && !slices.Contains(essential, d.Path)
	// Ignoring an element of an array does not help if only one side has it.
	isElement := strings.HasSuffix(d.Path, "]") && !strings.HasSuffix(d.Path, `"]`)
	cannotHelp := isElement && isOneSided(d)
	// A client that asks for a stream cannot read a whole answer, nor the reverse.
	changesFraming := d.Path == "$.stream" && (d.Recorded == true || d.Now == true)
	return isField && !cannotHelp && !changesFraming && !isProse(d.Recorded) && !isProse(d.Now)
}

// isProse reports whether a value is a text of several words, such as a prompt.
// Ignoring one would let any later wording pass.
func isProse(value any) bool {
	text, _ := value.(string)
	return strings.ContainsAny(text, " \n")
}
