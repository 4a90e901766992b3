package suite

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A Starter holds what is needed to write a first suite for a server.
type Starter struct {
	Root   string // relative to the suite's file
	Server *Server
	Name   string         // the name that the server gives itself
	Tools  []catalog.Tool // sorted by name
}

//go:embed starter.yaml.tmpl
var starterText string

var starterTemplate = template.Must(template.New("").Funcs(template.FuncMap{"yaml": yamlString}).Parse(starterText))

type starterCase struct {
	ID, Tool, Prompt string
	Required         string // the tool's required arguments, for a comment
}

// Write writes a commented suite. It has one case for each tool, and one case in
// which no tool should be called.
func (s Starter) Write(w io.Writer) error {
	var cases []starterCase
	usedIDs, usedJobs := map[string]bool{"no-tool": true}, map[string]bool{}
	for i, tool := range s.Tools {
		if i > 0 && tool.Name == s.Tools[i-1].Name {
			return fmt.Errorf("the MCP server lists the tool %q twice", tool.Name)
		}
		c := starterCase{ID: cmp.Or(slug(tool.Name), "tool"), Tool: wildcard.ReplaceAllString(tool.Name, `\$0`)}
		for base, n := c.ID, 2; usedIDs[c.ID]; n++ {
			c.ID = fmt.Sprintf("%s-%d", base, n)
		}
		job := firstSentence(tool.Description)
		c.Prompt = "Please do this: " + job
		if job == "" || usedJobs[job] {
			c.Prompt = "Please use " + tool.Name + "."
		}
		var required []string
		for _, name := range gjson.GetBytes(tool.Parameters, "required").Array() {
			required = append(required, yamlString(name.String()))
		}
		c.Required = strings.Join(required, ", ")
		usedIDs[c.ID], usedJobs[job] = true, true
		cases = append(cases, c)
	}
	s.Name = cmp.Or(slug(s.Name), "server")
	return starterTemplate.Execute(w, struct {
		Starter
		Cases []starterCase
	}{s, cases})
}

var (
	wildcard     = regexp.MustCompile(`[*?\[\\]`)
	notInSlug    = regexp.MustCompile(`[^\pL\pM\pN_.]+`)
	sentenceEnd  = regexp.MustCompile(`^(.{20,}?[.!?])\s+\p{Lu}|^(.+?[。！？])`)
	safeUnquoted = regexp.MustCompile(`^[A-Za-z_][\w./-]*$`)
	yamlKeyword  = regexp.MustCompile(`^(?i:null|true|false|yes|no|on|off|y|n)$`)
)

func slug(name string) string { return strings.Trim(notInSlug.ReplaceAllString(name, "-"), "-") }

func firstSentence(description string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(description), "\n\n")
	text := strings.Join(strings.Fields(paragraph), " ")
	if match := sentenceEnd.FindStringSubmatch(text); match != nil {
		text = match[1] + match[2]
	}
	return plain.Clip(text, 200)
}

// yamlString formats any text as a YAML string on one line, with quotes if it needs
// them. Go's quoting can be used because YAML has all the same escapes.
func yamlString(text string) string {
	if safeUnquoted.MatchString(text) && !yamlKeyword.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
