package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/tfidf"
	"github.com/tooltape/tooltape/internal/text/withhold"
)

// Catalog applies the five rules that keep a sweep's axes apart.
func Catalog(c *catalog.Catalog) []Finding {
	l := catalogLinter{names: map[string]string{}, queries: map[string]string{}}
	for _, tool := range toolsOf(c) {
		l.names[strings.ToLower(tool.Name)] = tool.Name
	}
	means := tierMeans(c)
	for i, d := range c.Domains {
		for j, f := range d.Families {
			path := fmt.Sprintf("domains[%d].families[%d]", i, j)
			qualifiers := qualifiersOf(f)
			for _, q := range qualifiers.in(tfidf.Words(f.DescriptionTerse)) {
				l.add(ruleGiveaway, Error, Position{Path: path + ".description_terse"},
					"the terse description gives away the variant %s", qualifiers.text(q))
			}
			for k, v := range f.Variants {
				at := func(key string) Position {
					return Position{Tool: v.Name, Path: fmt.Sprintf("%s.variants[%d].%s", path, k, key)}
				}
				l.name(v.Name, qualifiers, k, at("name"))
				l.literal(v.Query, qualifiers, k, at("query"))
				l.implied(v.QueryImplied, qualifiers, k, at("query_implied"))
				l.giveaway(v.Query, at("query"))
				l.giveaway(v.QueryImplied, at("query_implied"))
				if m := means[v.Name]; !(m.Near > m.Related && m.Related > m.Distinct) {
					l.add(ruleSimilarityOrder, Error, at("description"),
						"mean similarity must fall from near to related to distinct, but is %.3f, %.3f and %.3f; "+
							"use more of the family's and the domain's words", m.Near, m.Related, m.Distinct)
				}
			}
		}
	}
	return l.findings
}

type catalogLinter struct {
	findings
	names   map[string]string // by their lower case
	queries map[string]string // from a query's words to the first tool that has it
}

func (l *catalogLinter) name(name string, qs *qualifiers, own int, at Position) {
	if first := qs.first(own); first != own {
		l.add(ruleQualifier, Error, at, "an earlier sibling also has the qualifier %s", qs.text(own))
	}
	rest, found := qs.without(nameWords(name, qs.words[own]), own)
	if !found {
		l.add(ruleQualifier, Error, at, "the name lacks its qualifier %s", qs.text(own))
	}
	for _, q := range qs.in(rest) {
		l.add(ruleQualifier, Error, at, "the name holds a sibling's qualifier, %s", qs.text(q))
	}
}

// nameWords splits a name like [tfidf.Terms], except that what spells the
// qualifier stays as its words: listIOSApps holds "iOS", and get_nonstop "non-stop".
func nameWords(name string, qualifier []string) []string {
	terms, spelling := tfidf.Terms(name), strings.Join(qualifier, "")
	for i := range terms {
		for j := i + 1; j <= len(terms); j++ {
			if strings.Join(terms[i:j], "") == spelling {
				return slices.Concat(terms[:i], qualifier, terms[j:])
			}
		}
	}
	return terms
}

func (l *catalogLinter) literal(query string, qs *qualifiers, own int, at Position) {
	rest, found := qs.without(tfidf.Words(query), own)
	if !found {
		l.add(ruleLiteralQuery, Error, at, "the query does not name its qualifier %s", qs.text(own))
	}
	for _, q := range qs.in(rest) {
		l.add(ruleLiteralQuery, Error, at, "the query names a sibling's qualifier, %s", qs.text(q))
	}
}

func (l *catalogLinter) implied(query string, qs *qualifiers, own int, at Position) {
	words := tfidf.Words(query)
	rest, found := qs.without(words, own)
	if found {
		l.add(ruleImpliedQuery, Error, at, "the implied query names its qualifier %s", qs.text(own))
	} else if word := qs.distinctiveIn(words, own); word != "" {
		l.add(ruleImpliedQuery, Error, at, "the implied query has the word %s of its qualifier", withhold.Text(word))
	}
	for _, q := range qs.in(rest) {
		l.add(ruleImpliedQuery, Error, at, "the implied query names a sibling's qualifier, %s", qs.text(q))
	}
}

var nameLike = regexp.MustCompile(`[a-z0-9_-]+`)

func (l *catalogLinter) giveaway(query string, at Position) {
	for _, word := range nameLike.FindAllString(strings.ToLower(query), -1) {
		if name, ok := l.names[word]; ok {
			l.add(ruleGiveaway, Error, at, "the query holds the name of the tool %s", withhold.Text(name))
		}
	}
	words := strings.Join(tfidf.Words(query), " ")
	first := cmp.Or(l.queries[words], at.Tool)
	if l.queries[words] = first; words != "" && first != at.Tool {
		l.add(ruleGiveaway, Error, at, "the tool %s has the same query", withhold.Text(first))
	}
}
