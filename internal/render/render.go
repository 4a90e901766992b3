// Package render describes a report independently of its format.
//
// An analyzer fills a [Document] with blocks, putting the main finding first.
// [Text], [Markdown] or package html then writes it. Every string in a document
// is plain text and may come from a model, so the renderer escapes it and the
// caller never does.
//
// Only HTML shows a [Chart], a [Grid] or [Transcripts]. If readers of the other
// formats need the same figures, add a [Table] as well.
package render

import (
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/tally"
)

// A Document is a titled sequence of blocks.
type Document struct {
	Title    string
	Subtitle string
	Blocks   []Block
}

// Add appends blocks to the document.
func (d *Document) Add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

// Warn adds a paragraph for each warning.
func (d *Document) Warn(warnings []string) {
	for _, warning := range warnings {
		d.Add(Paragraph{Text: warning, Tone: Warning})
	}
}

// A Block is one part of a document. Pass blocks by value: renderers ignore pointers.
type Block interface{ block() }

func (Heading) block()        {}
func (Paragraph) block()      {}
func (Code) block()           {}
func (Facts) block()          {}
func (List) block()           {}
func (Headline) block()       {}
func (Table) block()          {}
func (Diff) block()           {}
func (Forest) block()         {}
func (Chart) block()          {}
func (Grid) block()           {}
func (Transcripts) block()    {}
func (ExceptTerminal) block() {}
func (TerminalOnly) block()   {}
func (HTMLOnly) block()       {}
func (Fold) block()           {}

// A Tone colours text. Colour is never the only signal, so the text itself
// must say what the tone suggests.
type Tone int

// The tones that text can have.
const (
	Neutral Tone = iota
	Good
	Bad
	Warning
	Muted
)

// A Heading starts a section.
type Heading string

// A Paragraph is prose. If its tone is [Warning], it starts with "Warning:".
type Paragraph struct {
	Text string
	Tone Tone
}

// Code is text whose lines and spacing matter, such as a command.
type Code string

// Facts are named values, such as the model and the cost.
type Facts []Fact

// A Fact is one entry of [Facts].
type Fact struct{ Name, Value string }

// A List is a bulleted list.
type List []Item

// An Item is an entry of a [List].
type Item struct {
	Text  string
	Tone  Tone
	Lines []string // shown under Text
	// Links are looked for in Text and then in Lines, in order. One that is not found is left out.
	Links []Link
	Place string // the name by which a [Link] can lead here
}

// An Estimate is a rate, or a difference between rates, with its 95% interval.
// The numbers are fractions: 0.5 means 50%.
type Estimate struct {
	Value, Low, High float64
	// NoInterval is set for a difference that is shown alone. Low and High then equal Value.
	NoInterval bool
}

// A Headline holds the few rates that a report shows most prominently.
type Headline []Figure

// A Figure is one rate of a [Headline].
type Figure struct {
	Label string
	Rate  *Estimate // nil if there were no trials
	Count tally.Count
	Note  string // a caveat, shown beside the rate
}

// A Table has a header and rows. A row may have fewer cells than there are
// columns.
type Table struct {
	Caption string
	Columns []Column
	Rows    [][]Cell
	Note    string
	// Bars is optional and holds a fraction for each row. HTML draws them as an
	// extra column of bars, headed BarName.
	Bars    []float64
	BarName string
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// A Column describes one column of a [Table].
//
// If a table is too wide for the terminal, its text columns wrap. If it is still
// too wide, it is split into several tables that each repeat the leading text columns.
type Column struct {
	Name    string
	Numeric bool   // aligned right and never wrapped
	Group   string // a label that adjacent columns share
}

// Columns returns text columns with these names.
func Columns(names ...string) []Column { return columns(names, false) }

// Numbers returns numeric columns with these names.
func Numbers(names ...string) []Column { return columns(names, true) }

func columns(names []string, numeric bool) []Column {
	return lists.Map(names, func(name string) Column { return Column{Name: name, Numeric: numeric} })
}

// A Cell is one value of a [Table].
type Cell struct {
	Text  string
	Aside string // shown after Text in a fainter style; usually an interval
	Tone  Tone
	Link  *Link // if set, where Text leads
}

// Cells returns a plain cell for each text.
func Cells(texts ...string) []Cell {
	return lists.Map(texts, func(text string) Cell { return Cell{Text: text} })
}

// A Diff shows how one text changed.
type Diff struct {
	Title string
	Spans []Span
	// Cases lead to the cases that the change may have moved. Only HTML shows them.
	Cases []Link
	Place string // the name by which a [Link] can lead here
}

// A Span is a piece of text in a [Diff], including its white space.
type Span struct {
	Op   Op
	Text string
}

// An Op says whether a [Span] was kept, removed or added.
type Op int

// What can happen to a span.
const (
	Same Op = iota
	Removed
	Added
)

// A Forest is a forest plot: it draws differences between rates, with their
// intervals, on one axis centred on zero.
type Forest struct {
	Caption string
	Effects []Effect
	Note    string
}

// An Effect is one line of a [Forest].
type Effect struct {
	Group      string // an optional heading that consecutive effects share
	Label      string
	Difference *Estimate // nil if it could not be estimated
	Marked     bool      // unlikely to be chance; shown with an asterisk
}

// A Chart plots rates against a count on a logarithmic axis, and draws their
// intervals as bands. Consecutive charts appear side by side.
type Chart struct {
	Title  string
	XLabel string
	Series []Series
}

// A Series is one line of a [Chart]. It may have a single point.
type Series struct {
	Name   string
	Points []Point // in ascending order of X
}

// A Point is a rate at one count.
type Point struct {
	X    int
	Rate Estimate
}

// A Grid is a heat map of pass counts. It has a row for each case and a column
// for each recording, mode or level.
type Grid struct {
	Caption string // the heading of the grid's section
	Columns []Column
	Rows    []GridRow
	// ByChange is for a grid whose first column is a base for the others. It ranks
	// the rows by their change from it, and leaves out their groups.
	ByChange bool
}

// A GridRow is one case of a [Grid].
type GridRow struct {
	Group  string        // an optional heading that consecutive rows share
	Label  string        // links to the transcripts that have this Title
	Scores []tally.Count // one for each column; a count with no trials shows as a dash
}

// ExceptTerminal holds blocks that appear in Markdown and HTML only.
type ExceptTerminal []Block

// TerminalOnly holds blocks that appear in the terminal only, such as a summary
// of what the other formats show in full.
type TerminalOnly []Block

// HTMLOnly holds blocks that appear in HTML only, such as a plot of figures
// that a table already gives.
type HTMLOnly []Block

// A Fold holds blocks that stay collapsed until the reader opens them. The
// terminal leaves it out.
type Fold struct {
	Summary string
	Blocks  []Block
	Section bool // in HTML, show the blocks as an ordinary section instead
}
