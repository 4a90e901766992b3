package render

import "github.com/tooltape/tooltape/internal/text/plain"

// More returns blocks for the last n entries of a long list or table. Markdown
// and HTML collapse the entries. The terminal only says how many there are.
func More(n int, rest ...Block) []Block {
	more := plain.Number(n) + " more"
	return []Block{
		TerminalOnly{Paragraph{Text: "And " + more + "; --format markdown or html has them all.", Tone: Muted}},
		Fold{Summary: more, Blocks: rest},
	}
}

// Section returns a heading, the first maxShown items, and the rest in [More].
// It returns nothing for an empty list.
func (l List) Section(heading string, maxShown int) []Block {
	switch {
	case len(l) == 0:
		return nil
	case len(l) <= maxShown:
		return []Block{Heading(heading), l}
	}
	return append([]Block{Heading(heading), l[:maxShown]}, More(len(l)-maxShown, l[maxShown:])...)
}
