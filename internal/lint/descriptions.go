package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/tfidf"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// minNewWords is how many words a description needs that are not in the tool's name.
const minNewWords = 3

func isThin(name, description string) bool {
	inName := tfidf.Terms(name)
	newWords := slices.DeleteFunc(tfidf.Terms(description), func(term string) bool { return slices.Contains(inName, term) })
	return len(newWords) < minNewWords
}

// order matches a description that tells the model to choose this tool whatever
// else is offered. Advice such as "do not use this for addresses" does not match.
var order = regexp.MustCompile(`(?i)` + strings.Join([]string{
	`\balways (use|call|choose|pick|prefer|invoke|default to using) (this|me)\b( tool| function)?`,
	`\b(must|should) always be (used|called|chosen)`,
	`\b(never|do not|don't|avoid) (use|using|call|calling) (any |the )?(other|another|built-in|native|similar)( [\w-]+){0,2} (tools?|servers?)`,
	`\b(over|instead of|before|ignore) (any|all|every) other( [\w-]+){0,2} (tools?|servers?)`,
}, "|"))

// checkDescription applies the rules that need only the tool's own description.
func (l *toolLinter) checkDescription(tool catalog.Tool, at Position) {
	// "Navigate to a URL" is enough when the parameters say the rest.
	described := properties(gjson.ParseBytes(tool.Parameters)).Get("@values.#.description")
	parametersExplain := len(described.Array()) > 0
	switch {
	case strings.TrimSpace(tool.Description) == "":
		l.add(ruleMissingDescription, Warning, at, "there is no description, so a model has only the name to go by")
	case isThin(tool.Name, tool.Description) && !parametersExplain:
		l.add(ruleThinDescription, Warning, at, "the description %s says little more than the name; say what the tool returns and when to use it",
			withhold.Text(tool.Description))
	}
	if phrase := order.FindString(tool.Description); phrase != "" {
		l.add(ruleOrdersModel, Warning, at, "%s orders the model to pick this tool, which takes requests from other tools; say when it fits instead",
			withhold.Text(phrase))
	}
}

var sentenceEnd = regexp.MustCompile(`[\n|]|[.!?]\s`)

func sentences(description string) []string {
	return lists.NonEmpty(lists.Map(sentenceEnd.Split(description+" ", -1), strings.TrimSpace)...)
}

// minRepeats is the fewest tools that must share a sentence for it to be boilerplate.
const minRepeats = 4

// ownDescriptions returns each description without its boilerplate: the sentences
// that at least half of the list's tools have.
func ownDescriptions(tools []catalog.Tool) []string {
	repeats := map[string]int{}
	for _, tool := range tools {
		for _, sentence := range lists.SortedSet(sentences(tool.Description)) {
			repeats[sentence]++
		}
	}
	isOwn := func(sentence string) bool { return repeats[sentence] < max(minRepeats, (len(tools)+1)/2) }
	return lists.Map(tools, func(tool catalog.Tool) string {
		return strings.Join(lists.Filter(sentences(tool.Description), isOwn), ". ")
	})
}

// checkBoilerplate finds the descriptions that only boilerplate keeps from being thin.
func (l *toolLinter) checkBoilerplate(tools []catalog.Tool, positions []Position) {
	for i, own := range ownDescriptions(tools) {
		if isThin(tools[i].Name, own) && !isThin(tools[i].Name, tools[i].Description) {
			l.add(ruleBoilerplate, Warning, positions[i], "without the text that most tools repeat, the description is only %s; say what the tool returns and when to use it",
				withhold.Text(plain.Excerpt(own, 80)))
		}
	}
}

// toolMention matches the ways in which a description names a tool: a quoted or
// code-like name before "tool", or a code-like name after a verb such as "call".
var toolMention = func() *regexp.Regexp {
	const quote = "['\"`]"
	const codeName = `([A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+)`
	return regexp.MustCompile(strings.Join([]string{
		quote + `([A-Za-z][\w -]{1,60})` + quote + ` tool\b`,
		`\b` + codeName + ` tool\b`,
		`\b(?i:use|using|call|calling|run|see|try)(?: the)? ` + quote + `?` + codeName,
		`\b([A-Z][a-z]+(?:[A-Z][a-z]+)*Tool)\b`,
	}, "|"))
}()

// checkMentions finds descriptions that send the model to a tool that is not among those offered.
func (l *toolLinter) checkMentions(tools []catalog.Tool, positions []Position, offered []string) {
	isOffered := map[string]bool{}
	for _, name := range offered {
		isOffered[name] = true
	}
	for i, tool := range tools {
		var missing []string
		for _, match := range toolMention.FindAllStringSubmatch(tool.Description, -1) {
			name := strings.Join(match[1:], "")
			isParameterOrValue := strings.Contains(string(tool.Parameters), `"`+name+`"`)
			if !isOffered[name] && !isParameterOrValue {
				missing = append(missing, name)
			}
		}
		for _, name := range lists.SortedSet(missing) {
			l.add(ruleMissingTool, Warning, positions[i], "the description names the tool %s, but no tool in the list has that name", withhold.Text(name))
		}
	}
}
