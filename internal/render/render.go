// Package render is a report before it has a format.
//
// An analyzer fills a [Document] with blocks, the answer first, and [Text],
// [Markdown] or package html renders it. Every string in a document is plain text
// and may come from a model: escaping is the renderer's job, never the caller's.
//
// [Chart], [Grid] and [Transcripts] need a screen to draw on, so Text and
// Markdown pass over them. What those formats must say goes in a [Table] too.
package render

import "github.com/tooltape/tooltape/internal/text/tally"

// A Document is a titled sequence of blocks.
type Document struct {
	Title    string
	Subtitle string
	Blocks   []Block
}

// Add appends blocks to the document.
func (d *Document) Add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

// A Block is one of the types below, as a value.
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

// The tones.
const (
	Neutral Tone = iota
	Good
	Bad
	Warning
	Muted
)

// A Heading starts a section.
type Heading string

// A Paragraph is prose. Renderers label one whose tone is [Warning].
type Paragraph struct {
	Text string
	Tone Tone
}

// Code is text whose lines and spacing matter, such as a command.
type Code string

// Facts are named values, such as the model and the cost.
type Facts []Fact

// A Fact is one of some [Facts].
type Fact struct{ Name, Value string }

// A List is a bulleted list.
type List []Item

// An Item is an entry of a [List].
type Item struct {
	Text  string
	Tone  Tone
	Lines []string // shown under Text
}

// An Estimate is a rate, or a difference of rates, with its 95% interval, all
// as fractions.
type Estimate struct{ Value, Low, High float64 }

// A Headline holds the few rates that answer the reader's question.
type Headline []Figure

// A Figure is one rate of a [Headline].
type Figure struct {
	Label string
	Rate  *Estimate // nil if there were no trials
	Count tally.Count
	Note  string // a caveat that must stay beside the rate
}

// A Table has a header and rows. A row may have fewer cells than there are
// columns.
type Table struct {
	Caption string
	Columns []Column
	Rows    [][]Cell
	Note    string
	// Bars, if any, has a fraction for each row, which a screen draws under the heading BarName.
	Bars    []float64
	BarName string
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// A Column heads a [Table]. In a terminal, a table that is too wide has its
// text wrapped; if its numbers still do not fit, it continues below, repeating
// the text columns that it starts with.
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
	list := make([]Column, len(names))
	for i, name := range names {
		list[i] = Column{Name: name, Numeric: numeric}
	}
	return list
}

// A Cell is one value of a [Table].
type Cell struct {
	Text  string
	Aside string // follows Text more quietly, as an interval does
	Tone  Tone
}

// Cells returns a plain cell for each text.
func Cells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// A Diff shows how one text changed.
type Diff struct {
	Title string
	Spans []Span
}

// A Span is a run of a [Diff], with its white space.
type Span struct {
	Op   Op
	Text string
}

// An Op says which versions have a [Span].
type Op int

// The ops.
const (
	Same Op = iota
	Removed
	Added
)

// A Forest plots differences of rates around zero, on one scale.
type Forest struct {
	Caption string
	Effects []Effect
	Note    string
}

// An Effect is one line of a [Forest].
type Effect struct {
	Group      string // heads a run of effects, or is empty
	Label      string
	Difference *Estimate // nil if it could not be estimated
	Marked     bool      // unlikely to be chance; shown with an asterisk
}

// A Chart plots rates, with their intervals as bands, against a count on a
// logarithmic axis. Adjacent charts are meant to be seen side by side.
type Chart struct {
	Title  string
	XLabel string
	Series []Series
}

// A Series is one line of a [Chart]. It may have a single point.
type Series struct {
	Name   string
	Points []Point // by rising X
}

// A Point is a rate at one count.
type Point struct {
	X    int
	Rate Estimate
}

// A Grid shows at a glance which cases pass where: a row for each case and a
// column for each recording, mode or level.
type Grid struct {
	Caption string // heads the section that a grid makes
	Columns []Column
	Rows    []GridRow
}

// A GridRow is one case of a [Grid].
type GridRow struct {
	Group  string // heads a run of rows, or is empty
	Label  string // also the Title of the case's transcripts
	Scores []tally.Count
}

// Transcripts are conversations to filter and search, in the order given:
// failures first. Entries repeat many of their strings, so a renderer should
// store each string once.
type Transcripts struct {
	Facets  []string // the names of the filters, such as "outcome" and "mode"
	Entries []Transcript
	Note    string // says which conversations these are, if not all
}

// A Transcript is one conversation.
type Transcript struct {
	Title  string // the case or target
	Status string // such as "pass" or "wrong_neighbour"
	Tone   Tone
	Reason string   // why it failed, in a line
	Facets []string // a value for each of the filters
	Steps  []Step
}

// A Step is a message of a [Transcript].
type Step struct {
	Role Role
	Name string // of the tool, for a call, search or result
	Text string
}

// A Role says what a [Step] is.
type Role string

// The roles.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Reasoning Role = "reasoning"
	Call      Role = "call"
	Search    Role = "search" // a call that the provider ran
	Result    Role = "result"
	Failure   Role = "error"
	Remark    Role = "note" // by the report, not part of the conversation
)

// ExceptTerminal holds blocks that the terminal leaves out.
type ExceptTerminal []Block

// TerminalOnly holds blocks for the terminal alone, such as a summary of a [ExceptTerminal].
type TerminalOnly []Block

// HTMLOnly holds blocks that only repeat others as a picture. Text and Markdown
// leave them out.
type HTMLOnly []Block

// A Fold holds blocks that a reader opens on demand. The terminal leaves it out.
type Fold struct {
	Summary string
	Blocks  []Block
	Section bool // a screen, which has room, shows it open under a heading
}
