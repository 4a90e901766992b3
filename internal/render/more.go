package render

import "github.com/tooltape/tooltape/internal/text/plain"

// More folds away the last n entries of something long, and says so in a terminal.
func More(n int, rest ...Block) []Block {
	more := plain.Number(n) + " more"
	return []Block{
		TerminalOnly{Paragraph{Text: "And " + more + "; --format markdown or html has them all.", Tone: Muted}},
		Fold{Summary: more, Blocks: rest},
	}
}

// Section puts the first items of l under a heading, and the rest in [More].
// An empty list has no section.
func (l List) Section(heading string, most int) []Block {
	switch {
	case len(l) == 0:
		return nil
	case len(l) <= most:
		return []Block{Heading(heading), l}
	}
	return append([]Block{Heading(heading), l[:most]}, More(len(l)-most, l[most:])...)
}
