package lint

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/sweep/sweeptest"
)

// expect checks that there is one finding for each of want, in order, that holds it.
func expect(t *testing.T, got []Finding, want ...string) {
	t.Helper()
	ok := len(got) == len(want)
	var lines []string
	for i, f := range got {
		lines = append(lines, string(f.Severity)+" "+f.String())
		ok = ok && strings.Contains(lines[i], want[i])
	}
	if !ok {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(lines, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func TestCleanCatalogs(t *testing.T) {
	expect(t, Builtin(Options{Providers: Providers}).Findings)
	for seed := range uint64(10) {
		expect(t, Catalog(sweeptest.Random(seed)))
	}
}

// cabins has a first family whose qualifiers overlap.
func cabins() (*catalog.Catalog, *catalog.Family) {
	c := sweeptest.Catalog(2, 4, 4)
	f := &c.Domains[0].Families[0]
	for i, q := range [][2]string{{"economy", "economy"}, {"premium economy", "PremiumEconomy"}, {"lie-flat", "lieflat"}, {"on iOS", "onIOS"}} {
		v := &f.Variants[i]
		v.Qualifier, v.Name, v.Query = q[0], "book_"+q[1], "Book "+strings.ToUpper(q[0])+", please."
	}
	return c, f
}

func TestCatalogRules(t *testing.T) {
	type family = *catalog.Family
	for name, c := range map[string]struct {
		change func(f family)
		want   []string
	}{
		"untouched": {func(family) {}, nil},
		"repeated qualifier": {func(f family) {
			f.Variants[2].Qualifier, f.Variants[2].Name, f.Variants[2].Query = "Economy", "get_economy", "Economy!"
		}, []string{`an earlier sibling also has the qualifier "Economy" (qualifier)`}},
		"name lacks its own": {func(f family) { f.Variants[0].Name = "book_economyplus" },
			[]string{`variants[0].name: the name lacks its qualifier "economy" (qualifier)`}},
		"name has a sibling's": {func(f family) { f.Variants[2].Name = "lieFlatEconomy" },
			[]string{`the name holds a sibling's qualifier, "economy" (qualifier)`}},
		"literal lacks its own": {func(f family) { f.Variants[0].Query = "Book economically." },
			[]string{`does not name its qualifier "economy" (literal-query)`}},
		"literal has a sibling's": {func(f family) { f.Variants[1].Query = "Premium economy, not economy." },
			[]string{`the query names a sibling's qualifier, "economy" (literal-query)`}},
		"literal has a longer sibling's": {func(f family) { f.Variants[0].Query = "Economy, or premium economy." },
			[]string{`"premium economy" (literal-query)`}},
		"implied has its own": {func(f family) { f.Variants[2].QueryImplied = "I want to Lie Flat." },
			[]string{`names its qualifier "lie-flat" (implied-query)`}},
		"implied has a sibling's": {func(f family) { f.Variants[2].QueryImplied = "Better than economy." },
			[]string{`a sibling's qualifier, "economy" (implied-query)`}},
		"implied has a distinctive word": {func(f family) { f.Variants[1].QueryImplied = "I will pay a premium." },
			[]string{`the word "premium" of its qualifier (implied-query)`}},
		"implied has a function word": {func(f family) { f.Variants[3].QueryImplied = "Put it on my Apple phone." }, nil},
		"no implied queries":          {func(f family) { f.Variants[0].QueryImplied, f.Variants[1].QueryImplied = "", "" }, nil},
		"query has a name": {func(f family) { f.Variants[0].Query = "Economy, with D2_F5_V1." },
			[]string{`the name of the tool "d2_f5_v1" (giveaway)`}},
		"shared query": {func(f family) { f.Variants[0].QueryImplied, f.Variants[1].QueryImplied = "Any seat.", "any  seat" },
			[]string{`the tool "book_economy" has the same query (giveaway)`}},
		"terse": {func(f family) { f.DescriptionTerse = "Book an Economy seat." },
			[]string{`families[0].description_terse: the terse description gives away the variant "economy" (giveaway)`}},
		"similarity": {func(f family) { f.Variants[0].Description = strings.Repeat("d2 ", 9) }, []string{"(similarity-order)"}},
		"without spaces": {func(f family) {
			f.Variants[2].Qualifier, f.Variants[2].Query, f.Variants[0].QueryImplied = "头等", "请订头等舱", "不要头等舱"
		}, []string{`a sibling's qualifier, "头等" (implied-query)`, `the name lacks its qualifier "头等"`}},
	} {
		t.Run(name, func(t *testing.T) {
			changed, f := cabins()
			c.change(f)
			found := Catalog(changed)
			expect(t, found, c.want...)
			for _, f := range found {
				if safe := f.Withheld(); regexp.MustCompile(`(?i)"|book|economy`).MatchString(safe) || !strings.HasPrefix(safe, "domains[0].families[0]") {
					t.Errorf("withheld as %s", safe)
				}
			}
		})
	}
}
