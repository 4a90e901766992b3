package catalog

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// The least that a sweep needs to fill its three tiers of similarity.
const (
	minDomains  = 2
	minFamilies = 4
	minVariants = 4
)

//go:embed builtin
var builtin embed.FS

// Builtin returns a new copy of the built-in catalog, which is model-written:
// 17 domains of 4 families of 4 variants.
func Builtin() *Catalog {
	c := &Catalog{Version: "2026-12"}
	r := newReader("")
	for _, name := range must(fs.Glob(builtin, "builtin/*.yaml")) {
		r.File = name
		domain := r.domain(must(yamlfile.Parse(name, must(builtin.ReadFile(name)))))
		c.Domains = append(c.Domains, must(domain, r.Err()))
	}
	return c
}

// must is for the embedded files, which the tests read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Load reads and validates a catalog in YAML or JSON. It ignores keys that it
// does not know.
//
// An error about the file's content lists each problem with its line. It also
// has a method Withheld() string, which gives the same list without any text
// from the file.
func Load(path string) (*Catalog, error) {
	root, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	r := newReader(path)
	if root.Kind != yaml.MappingNode {
		r.Add(root.Line, "a catalog is a mapping with the keys version and domains")
		return nil, r.Err()
	}
	c := &Catalog{Version: r.optional(root, "version")}
	for _, n := range r.children(root, "catalog", "domains", minDomains) {
		c.Domains = append(c.Domains, r.domain(n))
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// SHA256 returns a hash of the catalog's content in hexadecimal. It does not
// depend on the format or layout of the file, but does on the order of tools
// and parameters.
func (c *Catalog) SHA256() string {
	// Only parameters that are not JSON could fail, and Load makes none.
	data, _ := json.Marshal(c)
	content := jsontext.Value(data)
	_ = content.Format() // spells each string in one way
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

// A reader turns nodes into values, and notes every problem on the way.
type reader struct {
	*yamlfile.Problems
	lines map[[2]string]int // where each kind of identifier took each value
}

func newReader(path string) reader {
	return reader{&yamlfile.Problems{File: path}, map[[2]string]int{}}
}

func (r reader) domain(n *yaml.Node) Domain {
	d := Domain{ID: r.unique(n, "domain", "id")}
	for _, child := range r.children(n, "domain", "families", minFamilies) {
		d.Families = append(d.Families, r.family(child))
	}
	return d
}

func (r reader) family(n *yaml.Node) Family {
	f := Family{ID: r.unique(n, "family", "id"), DescriptionTerse: r.optional(n, "description_terse")}
	for _, child := range r.children(n, "family", "variants", minVariants) {
		f.Variants = append(f.Variants, r.variant(child))
	}
	return f
}

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (r reader) variant(n *yaml.Node) Variant {
	v := Variant{
		Name:         r.unique(n, "tool", "name"),
		Qualifier:    r.required(n, "tool", "qualifier"),
		Description:  r.required(n, "tool", "description"),
		Query:        r.required(n, "tool", "query"),
		QueryImplied: r.optional(n, "query_implied"),
		Parameters:   json.RawMessage("{}"),
		Required:     []string{},
	}
	if v.Name != "" && !toolName.MatchString(v.Name) {
		r.Add(yamlfile.Get(n, "name").Line, "the name %s must be 1 to 64 of a-z, A-Z, 0-9, _ and -", withhold.Text(v.Name))
	}
	declared := map[string]bool{}
	if parameters := yamlfile.Get(n, "parameters"); !yamlfile.IsNull(parameters) {
		if !isProperties(parameters) {
			r.Add(parameters.Line, "parameters must map each parameter's name to its schema, like the properties of a JSON Schema")
			return v
		}
		v.Parameters = r.json(parameters)
		for _, name := range yamlfile.Keys(parameters) {
			declared[name] = true
		}
	}
	for _, name := range r.list(n, "required") {
		if !declared[name.Value] {
			r.Add(name.Line, "required names %s, which is not in parameters or is named twice", withhold.Text(name.Value))
		}
		delete(declared, name.Value)
		v.Required = append(v.Required, name.Value)
	}
	return v
}

func isProperties(n *yaml.Node) bool {
	for i := 1; i < len(n.Content); i += 2 {
		if schema := n.Content[i]; schema.Kind != yaml.MappingNode && schema.ShortTag() != "!!bool" {
			return false
		}
	}
	return n.Kind == yaml.MappingNode
}

func (r reader) json(n *yaml.Node) json.RawMessage {
	data, err := yamlfile.JSON(n)
	if err != nil {
		r.Add(n.Line, "%v", err)
	}
	return data
}

// list returns the items under key, which may be absent.
func (r reader) list(n *yaml.Node, key string) []*yaml.Node {
	value := yamlfile.Get(n, key)
	if yamlfile.IsNull(value) {
		return nil
	}
	if value.Kind != yaml.SequenceNode {
		r.Add(value.Line, "%s must be a list", key)
		return nil
	}
	return value.Content
}

// children returns the mappings listed under key.
func (r reader) children(n *yaml.Node, owner, key string, least int) []*yaml.Node {
	items := r.list(n, key)
	if value := yamlfile.Get(n, key); value == nil {
		r.missing(n, owner, key)
	} else if len(items) < least {
		r.Add(n.Line, "a %s needs at least %d %s; this one has %d", owner, least, key, len(items))
	}
	return slices.DeleteFunc(slices.Clone(items), func(item *yaml.Node) bool {
		if item.Kind != yaml.MappingNode {
			r.Add(item.Line, "each of the %s must be a mapping", key)
		}
		return item.Kind != yaml.MappingNode
	})
}

// optional returns the text under key, which may be absent but not blank.
func (r reader) optional(n *yaml.Node, key string) string {
	switch value := yamlfile.Get(n, key); {
	case yamlfile.IsNull(value):
	case value.Kind != yaml.ScalarNode:
		r.Add(value.Line, "%s must be text; put quotes around it", key)
	case strings.TrimSpace(value.Value) == "":
		r.Add(value.Line, "%s is blank", key)
	default:
		return value.Value
	}
	return ""
}

func (r reader) required(n *yaml.Node, owner, key string) string {
	if value := yamlfile.Get(n, key); value == nil {
		r.missing(n, owner, key)
	} else if yamlfile.IsNull(value) {
		r.Add(value.Line, "%s is blank", key)
	}
	return r.optional(n, key)
}

func (r reader) missing(n *yaml.Node, owner, key string) {
	if slip := yamlfile.Nearest(key, yamlfile.Keys(n)); slip != "" {
		r.Add(n.Line, "this %s has no %s; is the key %s meant to be that?", owner, key, withhold.Text(slip))
	} else {
		r.Add(n.Line, "this %s has no %s", owner, key)
	}
}

func (r reader) unique(n *yaml.Node, owner, key string) string {
	value := r.required(n, owner, key)
	if value == "" {
		return ""
	}
	line := yamlfile.Get(n, key).Line
	if first, repeated := r.lines[[2]string{owner, value}]; repeated {
		r.Add(line, "the %s %s %s is repeated from line %d", owner, key, withhold.Text(value), first)
	} else {
		r.lines[[2]string{owner, value}] = line
	}
	return value
}
