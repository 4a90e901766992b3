package usage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// PromptSizes finds out whether a server cuts prompts to fit its context and
// answers anyway, as Ollama does. The only sign is that prompt tokens stop growing
// with the request. The zero value is ready for use.
type PromptSizes struct{ prompts []prompt }

type prompt struct{ bytes, tokens int }

const (
	// No server cuts a prompt to fewer than minContext tokens.
	minContext = 500
	// A request is clearly larger than another if it has clearGrowth times the
	// bytes. Texts of equal tokens differ by less than that.
	clearGrowth = 1.3
	// Equal token counts are no coincidence if minEqualSizes different sizes
	// have them, and the sizes are minEqualSpread bytes apart.
	minEqualSizes  = 3
	minEqualSpread = 100
)

// Add notes the size of a request in bytes, and the usage reported for it.
func (p *PromptSizes) Add(bytes int, u wire.Usage) {
	if u.Prompt >= minContext {
		p.prompts = append(p.prompts, prompt{bytes, u.Prompt})
	}
}

// CutWarning returns a warning if the largest request has no more tokens than
// one that should have fewer. Otherwise it returns "".
func (p *PromptSizes) CutWarning() string {
	largestFirst := func(a, b prompt) int { return cmp.Or(b.bytes-a.bytes, b.tokens-a.tokens) }
	prompts := slices.Compact(slices.SortedFunc(slices.Values(p.prompts), largestFirst))
	allEqual := true
	for i, smaller := range prompts {
		largest := prompts[0]
		allEqual = allEqual && smaller.tokens == largest.tokens
		stuck := allEqual && i+1 >= minEqualSizes && largest.bytes-smaller.bytes >= minEqualSpread
		outgrown := smaller.tokens >= largest.tokens && float64(largest.bytes) >= clearGrowth*float64(smaller.bytes)
		atLimit := allEqual && i > 0 && isContextLength(largest.tokens)
		if stuck || outgrown || atLimit {
			return fmt.Sprintf("Prompt tokens stop growing with the request: %s bytes gave %s tokens, and %s bytes gave %s. "+
				"The server probably cuts long prompts, so the model did not see every tool, and these figures do not measure its choice. "+
				"Raise the server's context length (OLLAMA_CONTEXT_LENGTH for Ollama), and record again with --fresh.",
				plain.Number(smaller.bytes), plain.Number(smaller.tokens), plain.Number(largest.bytes), plain.Number(largest.tokens))
		}
	}
	return ""
}

// isContextLength reports whether a count is a round one such as 4,096, or one
// less. Two requests of different sizes hardly ever share such a count by chance.
func isContextLength(tokens int) bool { return tokens%1024 == 0 || tokens%1024 == 1023 }
