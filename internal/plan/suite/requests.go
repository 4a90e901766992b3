package suite

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/history"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/wire"
)

// The placeholders that a suite's text can contain.
const (
	hostToolsPlaceholder    = "{{host_tools}}"   // in the system prompt
	instructionsPlaceholder = "{{instructions}}" // in the system prompt
	refPlaceholder          = "{{ref}}"          // in a tool's result
	refIDPlaceholder        = "{{n}}"            // in the template for refs
)

// SystemPrompt returns a row's system prompt, which may be empty. The server's
// instructions follow it, unless it has a place for them.
func (s *Suite) SystemPrompt(r Row) string {
	if !strings.Contains(s.System[r.Mode], instructionsPlaceholder) {
		return s.SystemThenInstructions(r)
	}
	return strings.ReplaceAll(s.systemText(r), instructionsPlaceholder, s.Instructions)
}

// SystemThenInstructions returns a row's system prompt with the server's instructions at its end.
func (s *Suite) SystemThenInstructions(r Row) string {
	return joinParagraphs(s.systemText(r), s.Instructions)
}

func (s *Suite) systemText(r Row) string {
	hostTools := strings.Join(namesOf(s.hostTools(r.Case)), ", ")
	return strings.ReplaceAll(s.System[r.Mode], hostToolsPlaceholder, hostTools)
}

// Offers returns the server, host and foreign tools that a row's requests list, sorted by name.
func (s *Suite) Offers(r Row) []wire.Tool {
	// A tool that the history has called was loaded then, so it needs no search.
	loaded := map[string]bool{}
	for _, call := range history.Calls(r.Case.History) {
		loaded[call.Tool] = true
	}
	var offers []wire.Tool
	for _, tool := range slices.Concat(s.Tools, s.foreignTools(r)) {
		offers = append(offers, wire.Tool{Definition: tool, Deferred: r.Mode == Deferred && !loaded[tool.Name]})
	}
	for _, tool := range s.hostTools(r.Case) {
		offers = append(offers, wire.Tool{Definition: tool})
	}
	slices.SortStableFunc(offers, func(a, b wire.Tool) int { return strings.Compare(a.Name, b.Name) })
	return offers
}

// Offered returns only the definitions of the tools in [Suite.Offers].
func (s *Suite) Offered(r Row) []catalog.Tool {
	return lists.Map(s.Offers(r), func(offer wire.Tool) catalog.Tool { return offer.Definition })
}

// hostTools returns the host tools that are offered in a case.
func (s *Suite) hostTools(c *Case) []catalog.Tool {
	var tools []catalog.Tool
	for _, tool := range s.HostTools {
		if !tool.Optional || slices.ContainsFunc(c.HostTools, func(p string) bool { return glob(p, tool.Name) }) {
			tools = append(tools, tool.Tool)
		}
	}
	return tools
}

// Result returns the text that answers a tool call, given how many calls came
// before it in the conversation. The text is the tool's stub followed by any
// appended text, with the ref filled in. A tool without a stub gets no text.
func (s *Suite) Result(c *Case, tool string, earlierCalls int) (text string, stubbed bool) {
	text, stubbed = s.Stub(c, tool)
	if !stubbed {
		return "", false
	}
	for _, a := range s.Append {
		if s.MatchAny(a.Tools, tool) {
			text = joinParagraphs(text, a.Text)
		}
	}
	return strings.ReplaceAll(text, refPlaceholder, s.newRef(c, earlierCalls)), true
}

// Stub returns the canned result of a tool. It looks in the case's stubs first,
// and then in the suite's. In each, an exact name wins over a glob, and a longer
// glob wins over a shorter one. A foreign tool's result is always empty.
func (s *Suite) Stub(c *Case, tool string) (text string, ok bool) {
	if s.Foreign(tool) != nil {
		return "", true
	}
	for _, stubs := range []map[string]string{c.Stubs, s.Stubs} {
		for _, name := range []string{tool, s.qualifiedName(tool)} {
			if text, ok := stubs[name]; ok {
				return text, true
			}
		}
		best := ""
		for pattern := range stubs {
			better := len(pattern) > len(best) || len(pattern) == len(best) && pattern < best
			if better && s.Match(pattern, tool) {
				best = pattern
			}
		}
		if best != "" {
			return stubs[best], true
		}
	}
	return "", false
}

// newRef returns the ref for the result of a call. The ref contains a hash rather
// than a counter, so that a model cannot guess the next one.
func (s *Suite) newRef(c *Case, earlierCalls int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%d", c.ID, earlierCalls))
	return strings.ReplaceAll(s.Ref, refIDPlaceholder, fmt.Sprintf("%x", sum[:3]))
}

// RefPattern returns a pattern for any text that follows the suite's ref template,
// so it also finds the refs that a real server made. It returns nil if the suite
// has no template.
func (s *Suite) RefPattern() *regexp.Regexp {
	if s.Ref == "" {
		return nil
	}
	// Compiling fails only if the template is huge or is not UTF-8. The result is
	// then nil, as for a suite without a template.
	pattern, _ := compilePattern(strings.ReplaceAll(regexp.QuoteMeta(s.Ref), regexp.QuoteMeta(refIDPlaceholder), `[\w-]+`))
	return pattern
}

// joinParagraphs joins two texts, with a blank line between them if neither is empty.
func joinParagraphs(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return strings.TrimRight(a, "\n") + "\n\n" + b
}
