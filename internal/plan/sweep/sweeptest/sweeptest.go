// Package sweeptest makes synthetic catalogs for tests. They are valid, have
// every optional field, and pass lint.
package sweeptest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/tooltape/tooltape/catalog"
)

// Catalog returns a catalog of the given size. It needs at least 2 domains, 4
// families in each domain and 4 variants in each family.
// A tool's name, such as
// d2_f5_v3, gives its domain, family and variant.
func Catalog(domains, families, variants int) *catalog.Catalog {
	return build(domains, func() int { return families }, func() int { return variants })
}

// Random returns a small catalog whose domains and families differ in size.
func Random(seed uint64) *catalog.Catalog {
	r := rand.New(rand.NewPCG(seed, 0))
	size := func() int { return 4 + r.IntN(3) }
	return build(2+r.IntN(3), size, size)
}

func build(domains int, families, variants func() int) *catalog.Catalog {
	c := &catalog.Catalog{Version: "test"}
	f := 0
	for d := 1; d <= domains; d++ {
		domain := catalog.Domain{ID: fmt.Sprint("d", d)}
		for range families() {
			f++
			family := catalog.Family{ID: fmt.Sprint("f", f), DescriptionTerse: fmt.Sprintf("Get an f%d record.", f)}
			for v := range variants() {
				family.Variants = append(family.Variants, variant(d, f, v+1))
			}
			domain.Families = append(domain.Families, family)
		}
		c.Domains = append(c.Domains, domain)
	}
	return c
}

func variant(d, f, v int) catalog.Variant {
	return catalog.Variant{
		Name:         fmt.Sprintf("d%d_f%d_v%d", d, f, v),
		Qualifier:    fmt.Sprint("v", v),
		Description:  fmt.Sprintf("Get the v%d form of an f%d record in d%d.", v, f, d),
		Parameters:   json.RawMessage(`{"id":{"type":"string","description":"Record number"}}`),
		Required:     []string{"id"},
		Query:        fmt.Sprintf("Show the v%d form of f%d record 70 in d%d.", v, f, d),
		QueryImplied: fmt.Sprintf("Show form %d of f%d record 70 in d%d.", v, f, d),
	}
}

// File saves c as JSON in a temporary folder and returns its path.
func File(t testing.TB, c *catalog.Catalog) string {
	t.Helper()
	data, err := json.MarshalIndent(c, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "catalog.json")
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
