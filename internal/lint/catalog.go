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

// Catalog applies the five rules that a catalog must follow for a sweep to vary one
// thing at a time. For example, an implied query must not state its qualifier.
// In the findings, a tool's siblings are the other variants of its family.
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
			for _, q := range qualifiers.findAll(tfidf.Words(f.DescriptionTerse)) {
				l.add(ruleGiveaway, Error, Position{Path: path + ".description_terse"},
					"the terse description gives away the variant %s", qualifiers.text(q))
			}
			for k, v := range f.Variants {
				at := func(key string) Position {
					return Position{Tool: v.Name, Path: fmt.Sprintf("%s.variants[%d].%s", path, k, key)}
				}
				l.checkName(v.Name, qualifiers, k, at("name"))
				l.checkLiteralQuery(v.Query, qualifiers, k, at("query"))
				l.checkImpliedQuery(v.QueryImplied, qualifiers, k, at("query_implied"))
				l.checkGiveaway(v.Query, at("query"))
				l.checkGiveaway(v.QueryImplied, at("query_implied"))
				m := means[v.Name]
				descending := m.Near > m.Related && m.Related > m.Distinct
				if !descending {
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
	names   map[string]string // maps each tool name in lower case to the name as written
	queries map[string]string // maps the words of each query to the first tool that has that query
}

// checkName checks that a tool's name has its own qualifier and no sibling's.
func (l *catalogLinter) checkName(name string, qs *qualifiers, own int, at Position) {
	if qs.isDuplicate(own) {
		l.add(ruleQualifier, Error, at, "an earlier sibling also has the qualifier %s", qs.text(own))
	}
	rest, found := qs.remove(nameWords(name, qs.words[own]), own)
	if !found {
		l.add(ruleQualifier, Error, at, "the name lacks its qualifier %s", qs.text(own))
	}
	for _, q := range qs.findAll(rest) {
		l.add(ruleQualifier, Error, at, "the name holds a sibling's qualifier, %s", qs.text(q))
	}
}

// nameWords splits a tool name into words like [tfidf.Terms]. A name may split its
// qualifier differently from prose, so that part is replaced with the qualifier's
// own words. This finds "iOS" in listIOSApps, and "non-stop" in get_nonstop.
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

// checkLiteralQuery checks that a query states its own qualifier and no sibling's.
func (l *catalogLinter) checkLiteralQuery(query string, qs *qualifiers, own int, at Position) {
	rest, found := qs.remove(tfidf.Words(query), own)
	if !found {
		l.add(ruleLiteralQuery, Error, at, "the query does not name its qualifier %s", qs.text(own))
	}
	for _, q := range qs.findAll(rest) {
		l.add(ruleLiteralQuery, Error, at, "the query names a sibling's qualifier, %s", qs.text(q))
	}
}

// checkImpliedQuery checks that an implied query states no qualifier at all.
func (l *catalogLinter) checkImpliedQuery(query string, qs *qualifiers, own int, at Position) {
	words := tfidf.Words(query)
	rest, found := qs.remove(words, own)
	if found {
		l.add(ruleImpliedQuery, Error, at, "the implied query names its qualifier %s", qs.text(own))
	} else if word := qs.distinctiveWord(words, own); word != "" {
		l.add(ruleImpliedQuery, Error, at, "the implied query has the word %s of its qualifier", withhold.Text(word))
	}
	for _, q := range qs.findAll(rest) {
		l.add(ruleImpliedQuery, Error, at, "the implied query names a sibling's qualifier, %s", qs.text(q))
	}
}

var nameLike = regexp.MustCompile(`[a-z0-9_-]+`)

// checkGiveaway checks that a query names no tool, and that no other tool has the same query.
func (l *catalogLinter) checkGiveaway(query string, at Position) {
	for _, word := range nameLike.FindAllString(strings.ToLower(query), -1) {
		if name, ok := l.names[word]; ok {
			l.add(ruleGiveaway, Error, at, "the query holds the name of the tool %s", withhold.Text(name))
		}
	}
	words := strings.Join(tfidf.Words(query), " ")
	first := cmp.Or(l.queries[words], at.Tool)
	l.queries[words] = first
	if words != "" && first != at.Tool {
		l.add(ruleGiveaway, Error, at, "the tool %s has the same query", withhold.Text(first))
	}
}
