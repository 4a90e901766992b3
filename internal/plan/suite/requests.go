package suite

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/wire"
)

// The placeholders in a suite's text.
const (
	hostToolsMark = "{{host_tools}}"
	refMark       = "{{ref}}"
	placeMark     = "{{n}}"
)

// SystemPrompt returns a row's system prompt, followed by the server's
// instructions. It may be empty.
func (s *Suite) SystemPrompt(r Row) string {
	var names []string
	for _, tool := range s.hostTools(r.Case) {
		names = append(names, tool.Name)
	}
	return paragraphs(strings.ReplaceAll(s.System[r.Mode], hostToolsMark, strings.Join(names, ", ")), s.Instructions)
}

// Offers returns a row's tools, the server's and the host's, sorted by name.
func (s *Suite) Offers(r Row) []wire.Tool {
	var offers []wire.Tool
	for _, tool := range s.Tools {
		offers = append(offers, wire.Tool{Definition: tool, Deferred: r.Mode == Deferred})
	}
	for _, tool := range s.hostTools(r.Case) {
		offers = append(offers, wire.Tool{Definition: tool})
	}
	slices.SortStableFunc(offers, func(a, b wire.Tool) int { return strings.Compare(a.Name, b.Name) })
	return offers
}

// Offered is [Suite.Offers] without the deferral.
func (s *Suite) Offered(r Row) []catalog.Tool {
	var tools []catalog.Tool
	for _, offer := range s.Offers(r) {
		tools = append(tools, offer.Definition)
	}
	return tools
}

func (s *Suite) hostTools(c *Case) []catalog.Tool {
	var tools []catalog.Tool
	for _, tool := range s.HostTools {
		if !tool.Optional || slices.ContainsFunc(c.HostTools, func(p string) bool { return glob(p, tool.Name) }) {
			tools = append(tools, tool.Tool)
		}
	}
	return tools
}

// Result returns the answer to a call of tool that follows n other calls in a
// row of case c: the stub, then the appended text, with the ref filled in. A
// call without a stub gets no text at all.
func (s *Suite) Result(c *Case, tool string, n int) (text string, stubbed bool) {
	if text, stubbed = s.Stub(c, tool); !stubbed {
		return "", false
	}
	for _, a := range s.Append {
		if s.MatchAny(a.Tools, tool) {
			text = paragraphs(text, a.Text)
		}
	}
	return strings.ReplaceAll(text, refMark, s.refAt(c, n)), true
}

// Stub returns the canned result of a tool. The case's stubs come before the
// suite's; within each, the tool's own name comes first, then the longest glob.
func (s *Suite) Stub(c *Case, tool string) (text string, ok bool) {
	for _, stubs := range []map[string]string{c.Stubs, s.Stubs} {
		for _, name := range []string{tool, s.qualified(tool)} {
			if text, ok := stubs[name]; ok {
				return text, true
			}
		}
		best := ""
		for pattern := range stubs {
			if s.Match(pattern, tool) && (len(pattern) > len(best) || len(pattern) == len(best) && pattern < best) {
				best = pattern
			}
		}
		if best != "" {
			return stubs[best], true
		}
	}
	return "", false
}

// refAt returns the ref of the result that follows n others in a row of case c.
// It is a hash, so that a model cannot guess the next one.
func (s *Suite) refAt(c *Case, n int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%d", c.ID, n))
	return strings.ReplaceAll(s.Ref, placeMark, fmt.Sprintf("%x", sum[:3]))
}

// RefPattern matches text in the form of the suite's ref, whoever made it, and
// so finds the refs in results that a real server gave. It is nil if the suite
// has no ref.
func (s *Suite) RefPattern() *regexp.Regexp {
	if s.Ref == "" {
		return nil
	}
	// Only a ref that is too long or is not UTF-8 fails, and that is no ref.
	pattern, _ := compilePattern(strings.ReplaceAll(regexp.QuoteMeta(s.Ref), regexp.QuoteMeta(placeMark), `[\w-]+`))
	return pattern
}

// paragraphs puts a blank line between two texts, if neither is empty.
func paragraphs(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return strings.TrimRight(a, "\n") + "\n\n" + b
}
