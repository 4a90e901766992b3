package sweep_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/plan/sweep/sweeptest"
)

func items(t testing.TB, g *sweep.Grid, levels ...sweep.Levels) []sweep.Item {
	t.Helper()
	list, err := g.Items(levels...)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func with(change func(*sweep.Levels)) sweep.Levels {
	l := sweep.Default()
	change(&l)
	return l
}

func frozen(t *testing.T) *catalog.Catalog {
	t.Helper()
	c, err := catalog.Load("../../../testdata/catalogs/frozen.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestSizesOnTheBuiltinCatalog(t *testing.T) {
	g := sweep.New(catalog.Builtin())
	both := sweep.Densities
	for _, c := range []struct {
		levels sweep.Levels
		want   int
	}{
		{sweep.Default(), 2176},
		{with(func(l *sweep.Levels) { l.Limit = sweep.AllTargets }), 272 * 32},
		{with(func(l *sweep.Levels) { l.Limit, l.Trials = 1000, 2 }), 272 * 32 * 2},
		{with(func(l *sweep.Levels) { l.Densities, l.Descriptions = both, sweep.Descriptions }), 68 * (1 + 9*3) * 2 * 3},
		{with(func(l *sweep.Levels) { l.Counts, l.Densities = []int{65, 66, 248}, both }), 68 * 4 * 3 * 2},
		{with(func(l *sweep.Levels) { l.Counts, l.Densities = []int{1, 8, 1}, []string{"crowded"} }), 68 * (1 + 3) * 2},
	} {
		if got := len(items(t, g, c.levels)); got != c.want {
			t.Errorf("%+v gives %d items, want %d", c.levels, got, c.want)
		}
	}
}

func TestLevelsThatAreRefused(t *testing.T) {
	c := catalog.Builtin()
	for want, change := range map[string]func(*sweep.Levels){
		"--counts 66 gives no cell":                   func(l *sweep.Levels) { l.Counts = []int{8, 66} },
		"4 to 65 tools and crowded lists 5 to 248":    func(l *sweep.Levels) { l.Counts, l.Densities = []int{249}, sweep.Densities },
		"--counts 4 gives no cell with --fillers cro": func(l *sweep.Levels) { l.Densities = []string{"crowded"} },
		"--counts 3":                      func(l *sweep.Levels) { l.Counts = []int{3} },
		"--counts is empty":               func(l *sweep.Levels) { l.Counts = nil },
		"--cues is empty":                 func(l *sweep.Levels) { l.Cues = nil },
		`--similarity has no level "far"`: func(l *sweep.Levels) { l.Similarities = []string{"far"} },
		"--trials 0":                      func(l *sweep.Levels) { l.Trials = 0 },
		"--limit -2":                      func(l *sweep.Levels) { l.Limit = -2 },
		"limit of 1,000,000 items":        func(l *sweep.Levels) { l.Trials = 1 << 30 },
	} {
		if _, err := sweep.New(c).Items(with(change)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}

	c.Domains[3].Families[1].DescriptionTerse, c.Domains[5].Families[0].Variants[2].QueryImplied = "", ""
	items(t, sweep.New(c), with(func(l *sweep.Levels) { l.Cues = []string{"literal"} }))
	for want, l := range map[string]sweep.Levels{
		"1 of 272; add it or pass --cues literal": sweep.Default(),
		"description_terse":                       with(func(l *sweep.Levels) { l.Cues, l.Descriptions = []string{"literal"}, []string{"terse"} }),
	} {
		if _, err := sweep.New(c).Items(l); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := sweep.New(&catalog.Catalog{}).Items(sweep.Default()); err == nil {
		t.Error("an empty catalog has items")
	}
}

// If this fails, existing recordings no longer replay. Fix the code, not the hash.
func TestRequestsArePinned(t *testing.T) {
	var fromManifest catalog.Catalog
	data, _ := json.MarshalIndent(frozen(t), "", "\t")
	if err := json.Unmarshal(data, &fromManifest); err != nil {
		t.Fatal(err)
	}
	l := with(func(l *sweep.Levels) {
		l.Counts, l.Densities, l.Descriptions, l.Limit, l.Trials = []int{1, 4, 9, 24}, sweep.Densities, sweep.Descriptions, 14, 2
	})
	seeded := l
	seeded.Seed, seeded.Limit = -7, 2
	for _, c := range []*catalog.Catalog{frozen(t), &fromManifest} {
		g, sum := sweep.New(c), sha256.New()
		for _, it := range items(t, g, l, seeded) {
			fmt.Fprintf(sum, "%s %s %s %s %s\n", it.Case(), it.Rep(), g.Alias(it.Target), g.Layout(it).Query, g.Tools(it))
		}
		if got := fmt.Sprintf("%x", sum.Sum(nil)); got != "dc225ad039ed582712ef4d8de97470bfbce61338f6748f93b154073014cc4c28" {
			t.Errorf("the requests hash to %s", got)
		}
	}
}

func TestDescriptionLevels(t *testing.T) {
	c := sweeptest.Catalog(2, 4, 4)
	const properties = `{"type":{"description":"x","type":"array","items":{"type":"object","properties":{"description":{"enum":["a"],"type":"string"}}}},` +
		`"id":{"anyOf":[{"type":"string","pattern":"a"},true]}}`
	c.Domains[0].Families[0].Variants[0].Parameters = json.RawMessage(properties)
	full := `{"type":"object","properties":` + properties + `,"required":["id"]}`
	for level, want := range map[string][2]string{
		"clean": {"Get the v1 form of an f1 record in d1.", full},
		"terse": {"Get an f1 record.", full},
		"bare": {"", `{"type":"object","properties":{"type":{"type":"array","items":{"type":"object","properties":{"description":{"type":"string"}}}},` +
			`"id":{"anyOf":[{"type":"string"},true]}},"required":["id"]}`},
	} {
		tool := sweep.New(c).Tools(sweep.Item{Cell: sweep.Cell{Count: 1, Description: level}, Target: "d1_f1_v1", Trial: 1})[0]
		if diff := cmp.Diff(want, [2]string{tool.Description, string(tool.Parameters)}); diff != "" {
			t.Errorf("%s: %s", level, diff)
		}
	}
}

func TestTargetsFillEveryPosition(t *testing.T) {
	g := sweep.New(sweeptest.Catalog(3, 4, 4))
	var seen [8]int
	for _, it := range items(t, g, with(func(l *sweep.Levels) {
		l.Counts, l.Similarities, l.Cues, l.Limit, l.Trials = []int{8}, []string{"near"}, []string{"literal"}, 40, 100
	})) {
		seen[g.Layout(it).Target]++
	}
	for position, n := range seen {
		if n < 420 || n > 580 { // 500, give or take four standard deviations
			t.Errorf("%d of 4,000 targets are at position %d", n, position)
		}
	}
}

func TestChecksOnTheBuiltinCatalog(t *testing.T) {
	g := sweep.New(catalog.Builtin())
	c := g.Checks(items(t, g, with(func(l *sweep.Levels) { l.Densities = sweep.Densities })))
	t.Logf("%+v", c)
	if s := c.Similarity; len(s) != 3 || s[0].Cosine <= s[1].Cosine || s[1].Cosine <= s[2].Cosine {
		t.Errorf("tiers: %v", s)
	}
	if n := c.Nearest; len(n) != 15 || n[0].Count != 4 || n[4].Cosine != n[0].Cosine || n[14].Cosine >= n[0].Cosine {
		t.Errorf("nearest: %v", n)
	}
	if f := c.Fillers; len(f) != 2 || f[0].Count != 64 || f[0].Cosine >= f[1].Cosine {
		t.Errorf("fillers: %v", f)
	}
	if q := c.Cues; len(q) != 2 || q[0].Target-q[0].Sibling <= q[1].Target-q[1].Sibling {
		t.Errorf("cues: %v", q)
	}
	control := g.Checks(items(t, g, with(func(l *sweep.Levels) { l.Counts = []int{1} })))
	if _, err := json.Marshal(control); err != nil || len(control.Similarity)+len(control.Nearest)+len(control.Fillers) > 0 {
		t.Errorf("control only: %v, %v", control, err)
	}
}

func BenchmarkLayout100k(b *testing.B) {
	c, l := catalog.Builtin(), with(func(l *sweep.Levels) { l.Trials = 46 })
	for b.Loop() {
		g := sweep.New(c)
		for _, it := range items(b, g, l) {
			g.Layout(it)
		}
	}
}

func BenchmarkChecks100k(b *testing.B) {
	g := sweep.New(catalog.Builtin())
	list := items(b, g, with(func(l *sweep.Levels) { l.Trials = 46 }))
	for b.Loop() {
		g.Checks(list)
	}
}
