package catalog

import (
	"embed"
	"io/fs"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

//go:embed builtin
var builtin embed.FS

// Builtin returns a new copy of the built-in catalog, which is model-written.
// It has 17 domains, each with 4 families of 4 variants.
func Builtin() *Catalog {
	c := &Catalog{Version: "2026-12.2"}
	var problems yamlfile.Problems
	seen := identifiers{}
	for _, name := range must(fs.Glob(builtin, "builtin/*.yaml")) {
		node := must(yamlfile.Parse(name, must(builtin.ReadFile(name))))
		c.Domains = append(c.Domains, readDomain(yamlfile.Root(name, node, "a domain", &problems), seen))
	}
	return must(c, problems.Err())
}

// must panics on an error. The embedded files are checked by the tests, so an
// error in reading them is a bug.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
