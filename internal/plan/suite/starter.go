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

// A Starter is what a first suite is written from.
type Starter struct {
	Root   string // relative to the suite's file
	Server *Server
	Name   string         // the server's own
	Tools  []catalog.Tool // sorted by name
}

//go:embed starter.yaml.tmpl
var starterText string

var starterTemplate = template.Must(template.New("").Funcs(template.FuncMap{"yaml": scalar}).Parse(starterText))

type starterCase struct {
	ID, Tool, Prompt string
	Required         string // the tool's required arguments, for a comment
}

// Write writes a commented suite that has a case for each tool and one for none.
func (s Starter) Write(w io.Writer) error {
	var cases []starterCase
	ids, prompts := map[string]bool{"no-tool": true}, map[string]bool{}
	for i, tool := range s.Tools {
		if i > 0 && tool.Name == s.Tools[i-1].Name {
			return fmt.Errorf("the MCP server lists the tool %q twice", tool.Name)
		}
		c := starterCase{ID: cmp.Or(slug(tool.Name), "tool"), Tool: wildcard.ReplaceAllString(tool.Name, `\$0`)}
		for base, n := c.ID, 2; ids[c.ID]; n++ {
			c.ID = fmt.Sprintf("%s-%d", base, n)
		}
		job := firstSentence(tool.Description)
		if c.Prompt = "Please do this: " + job; job == "" || prompts[job] {
			c.Prompt = "Please use " + tool.Name + "."
		}
		var required []string
		for _, name := range gjson.GetBytes(tool.Parameters, "required").Array() {
			required = append(required, scalar(name.String()))
		}
		c.Required = strings.Join(required, ", ")
		ids[c.ID], prompts[job], cases = true, true, append(cases, c)
	}
	s.Name = cmp.Or(slug(s.Name), "server")
	return starterTemplate.Execute(w, struct {
		Starter
		Cases []starterCase
	}{s, cases})
}

var (
	wildcard    = regexp.MustCompile(`[*?\[\\]`)
	notInSlug   = regexp.MustCompile(`[^\pL\pM\pN_.]+`)
	sentenceEnd = regexp.MustCompile(`^(.{20,}?[.!?])\s+\p{Lu}|^(.+?[。！？])`)
	bare        = regexp.MustCompile(`^[A-Za-z_][\w./-]*$`)
	notText     = regexp.MustCompile(`^(?i:null|true|false|yes|no|on|off|y|n)$`)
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

// scalar writes text as one YAML value on one line, whatever it holds. Each of
// Go's escapes means the same in YAML.
func scalar(text string) string {
	if bare.MatchString(text) && !notText.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
