package lint

import (
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/tfidf"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// An offer is a tool of one of the lists that a model sees together.
type offer struct {
	catalog.Tool
	at Position
	// ownDescription is the description without its list's boilerplate.
	ownDescription string
}

// label names the tool, with its server if there are several.
func (o offer) label() string { return strings.TrimPrefix(o.at.Server+"/"+o.Name, "/") }

// checkSimilarNames finds names that differ only in case, punctuation, word
// order or a plural, such as get_user and getUsers.
func (l *toolLinter) checkSimilarNames(offers []offer) {
	firstWith := map[string]offer{}
	for _, o := range offers {
		key := nameKey(o.Name)
		first, seen := firstWith[key]
		switch {
		case !seen:
			firstWith[key] = o
		case first.label() == o.label(): // duplicate-tool reports it
		case first.Name == o.Name:
			l.add(ruleSimilarName, Warning, o.at, "the server %s has a tool of the same name, so only the prefix that a client adds tells them apart",
				withhold.Text(first.at.Server))
		default:
			l.add(ruleSimilarName, Warning, o.at, "the name is nearly the same as %s; let the names say how they differ", withhold.Text(first.label()))
		}
	}
}

func nameKey(name string) string {
	words := tfidf.Terms(name)
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "s")
	}
	// The order matters in a name such as "km_to_miles".
	if !slices.Contains(words, "to") && !slices.Contains(words, "from") {
		slices.Sort(words)
	}
	return strings.Join(words, " ")
}

// minSimilarCosine is how alike two descriptions must be to count as nearly the same.
const minSimilarCosine = 0.85

// checkSimilarDescriptions reports each tool at most once, against the first earlier tool that it is like.
func (l *toolLinter) checkSimilarDescriptions(offers []offer) {
	if len(offers) > maxCompared {
		return
	}
	descriptions := make([]catalog.Tool, len(offers))
	for i, o := range offers {
		descriptions[i].Description = o.ownDescription
	}
	reported := map[int]bool{}
	for pair := range tfidf.Pairs(tfidf.Fit(descriptions).Tools) {
		first, second := offers[min(pair.A, pair.B)], max(pair.A, pair.B)
		o := offers[second]
		isExactRepeat := first.at.Server == o.at.Server && strings.TrimSpace(first.Description) == strings.TrimSpace(o.Description)
		if round(pair.Cosine, 3) < minSimilarCosine || reported[second] || isExactRepeat { // same-description reports a repeat
			continue
		}
		reported[second] = true
		l.add(ruleSimilarDescription, Warning, o.at, "the description is nearly the same as that of %s; say when to use which", withhold.Text(first.label()))
	}
}
