package catalog

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// A sweep needs at least this many of each to offer look-alikes, related tools
// and unrelated tools beside the right one.
const (
	minDomains  = 2
	minFamilies = 4
	minVariants = 4
)

// Load reads and validates a catalog in YAML or JSON. It ignores unknown keys.
//
// If the file cannot be read, the error is an [io/fs.PathError]. If the content
// is wrong, the error lists each problem with its line. That error also has a
// method Withheld() string, which gives the same list without any text from the
// file, for use when the catalog is private.
func Load(path string) (*Catalog, error) {
	node, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	var problems yamlfile.Problems
	root := yamlfile.Root(path, node, "a catalog", &problems)
	if !root.Expect(yaml.MappingNode, "a mapping with the keys version and domains") {
		return nil, problems.Err()
	}
	c := &Catalog{Version: optionalText(root, "version")}
	seen := identifiers{}
	for _, domain := range children(root, "domains", "a domain", minDomains) {
		c.Domains = append(c.Domains, readDomain(domain, seen))
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

func readDomain(v yamlfile.Value, seen identifiers) Domain {
	d := Domain{ID: seen.read(v, "id")}
	familyIDs := identifiers{} // another domain may use the same ones
	for _, family := range children(v, "families", "a family", minFamilies) {
		d.Families = append(d.Families, readFamily(family, familyIDs, seen))
	}
	return d
}

func readFamily(v yamlfile.Value, familyIDs, seen identifiers) Family {
	f := Family{ID: familyIDs.read(v, "id"), DescriptionTerse: optionalText(v, "description_terse")}
	for _, variant := range children(v, "variants", "a tool", minVariants) {
		f.Variants = append(f.Variants, readVariant(variant, seen))
	}
	return f
}

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func readVariant(v yamlfile.Value, seen identifiers) Variant {
	variant := Variant{
		Name:         seen.read(v, "name"),
		Qualifier:    requiredText(v, "qualifier"),
		Description:  requiredText(v, "description"),
		Query:        requiredText(v, "query"),
		QueryImplied: optionalText(v, "query_implied"),
		Parameters:   json.RawMessage("{}"),
		Required:     []string{},
	}
	if variant.Name != "" && !toolName.MatchString(variant.Name) {
		v.Get("name").Fail("the name %s must be 1 to 64 ASCII letters, digits, _ or -", withhold.Text(variant.Name))
	}
	optional := map[string]bool{} // the parameters that required has not named yet
	if parameters := v.Get("parameters"); !parameters.IsNull() {
		if !parameters.IsMapping() || slices.ContainsFunc(parameters.Entries(), isNotSchema) {
			parameters.Fail("parameters must map each parameter's name to its schema, like the properties of a JSON Schema")
			return variant
		}
		variant.Parameters = parameters.JSON()
		for _, parameter := range parameters.Entries() {
			optional[parameter.Name] = true
		}
	}
	for _, item := range optionalList(v, "required", "a name") {
		name := item.Node.Value
		if !optional[name] {
			item.Fail("required names %s, which is not in parameters or is named twice", withhold.Text(name))
		}
		delete(optional, name)
		variant.Required = append(variant.Required, name)
	}
	if v.Has("query_arguments") {
		variant.QueryArguments = readArguments(v.Get("query_arguments"), variant)
	}
	return variant
}

// readArguments reads the arguments of a call to the variant, and checks their names.
func readArguments(v yamlfile.Value, variant Variant) json.RawMessage {
	if !v.Expect(yaml.MappingNode, "a mapping from each parameter's name to its value") {
		return nil
	}
	parameters := gjson.ParseBytes(variant.Parameters).Map()
	for _, argument := range v.Entries() {
		if !parameters[argument.Name].Exists() {
			argument.Fail("query_arguments names %s, which is not in parameters", withhold.Text(argument.Name))
		}
	}
	for _, name := range variant.Required {
		if yamlfile.Get(v.Node, name) == nil {
			v.Fail("query_arguments lacks %s, which is required", withhold.Text(name))
		}
	}
	return v.JSON()
}

func isNotSchema(v yamlfile.Value) bool { return !v.IsMapping() && v.Node.ShortTag() != "!!bool" }

// children returns the mappings in the list under key, which must have at least
// minimum items. Messages call each item itemName.
func children(parent yamlfile.Value, key, itemName string, minimum int) []yamlfile.Value {
	items := optionalList(parent, key, itemName)
	if requireKey(parent, key) && len(items) < minimum {
		parent.Fail("%s needs at least %d %s; this one has %d", parent.Name, minimum, key, len(items))
	}
	return slices.DeleteFunc(items, func(item yamlfile.Value) bool { return !item.Expect(yaml.MappingNode, "a mapping") })
}

func optionalList(parent yamlfile.Value, key, itemName string) []yamlfile.Value {
	if !parent.Has(key) {
		return nil
	}
	return parent.Get(key).Items(itemName)
}

// optionalText returns the text under key. The key may be missing, but its text may not be blank.
func optionalText(parent yamlfile.Value, key string) string {
	if !parent.Has(key) {
		return ""
	}
	return parent.Get(key).NonBlank()
}

func requiredText(parent yamlfile.Value, key string) string {
	if !requireKey(parent, key) {
		return ""
	}
	return parent.Get(key).NonBlank()
}

// requireKey reports whether a mapping has the key, and records a problem if not.
// Unknown keys are otherwise ignored, so the message points out a likely typo.
func requireKey(mapping yamlfile.Value, key string) bool {
	if yamlfile.Get(mapping.Node, key) != nil {
		return true
	}
	var keys []string
	for _, entry := range mapping.Entries() {
		keys = append(keys, entry.Name)
	}
	if typo := yamlfile.Nearest(key, keys); typo != "" {
		mapping.Fail("%s needs %s; is the key %s a typo?", mapping.Name, key, withhold.Text(typo))
	} else {
		mapping.Fail("%s needs %s", mapping.Name, key)
	}
	return false
}

// identifiers holds the line on which each id or tool name first appeared.
type identifiers map[identifier]int

// An identifier must be unique among the things of its kind, such as "a domain".
type identifier struct{ kind, text string }

// read returns the identifier under key, and records a problem if it is taken.
func (seen identifiers) read(owner yamlfile.Value, key string) string {
	id := identifier{owner.Name, requiredText(owner, key)}
	if firstLine, taken := seen[id]; taken {
		owner.Get(key).Fail("%s on line %d already has the %s %s", owner.Name, firstLine, key, withhold.Text(id.text))
	} else if id.text != "" {
		seen[id] = owner.Get(key).At.Line
	}
	return id.text
}
