package render

import "slices"

// Transcripts are conversations that the reader can filter and search. They are
// shown in the order given, so put failures first. Entries repeat many strings,
// so a renderer should store each string once.
type Transcripts struct {
	Facets  []string // the names of the filters, such as "outcome" and "mode"
	Entries []Transcript
	Note    string // if some conversations are left out, says which are included
	// Base is the Side with which the others are compared, if there is one. A
	// transcript of another side opens beside the base's of the same Case.
	Base string
}

// SortFailuresFirst orders the entries by their tone, and otherwise keeps their order.
func (ts Transcripts) SortFailuresFirst() {
	order := []Tone{Bad, Warning, Good}
	slices.SortStableFunc(ts.Entries, func(a, b Transcript) int { return slices.Index(order, a.Tone) - slices.Index(order, b.Tone) })
}

// A Transcript is one conversation.
type Transcript struct {
	Title  string // the case or target
	Status string // such as "pass" or "wrong_neighbour"
	Tone   Tone
	Reason string   // one line that says why it failed
	Facets []string // a value for each of the filters
	Steps  []Step
	Links  []Link // to the parts of the page that concern it

	// Side, Case and Rep together tell the transcript from all others. Side is
	// the recording that it comes from, if the page has several.
	Side, Case, Rep string
	// Offered returns the tools that the model had. It may be nil. It is a
	// function because the lists are long, and most formats show none of them.
	Offered func() []Tool `json:"-"`
}

// A Tool is one entry of the list that a model was offered.
type Tool struct {
	Name, Description string
	Note              string // such as "deferred"
}

// A Step is a message of a [Transcript].
type Step struct {
	Role Role
	Name string // the name of the tool, or the type of the attachment
	Text string
}

// A Role says who or what produced a [Step].
type Role string

// The roles of what was said in a conversation.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Reasoning Role = "reasoning"
	Refusal   Role = "refusal"
	Call      Role = "call"
	Search    Role = "search" // a call that the provider ran
	Result    Role = "result"
	Failure   Role = "error"
)

// The roles of what the report adds. A search does not match these steps.
const (
	Remark     Role = "note"
	Exchange   Role = "exchange"   // an answer's number in the recording, and its tokens
	Attachment Role = "attachment" // stands for an image or a file

	// A step with one of these roles has a tool's description.
	Expected          Role = "expected"
	Called            Role = "called"
	ExpectedAndCalled Role = "expected, called"
)

// A Link leads to another part of an HTML page. Other formats ignore it.
type Link struct {
	Text string
	// Place names the [Item] or [Diff] to which the link leads. If it is empty, the
	// link leads to the transcripts that have this Title, and opens the one with the ID Open.
	Place, Title, Open string
}

// ID returns the name of the transcript in the page's address.
func (t Transcript) ID() string {
	if t.Side == "" {
		return t.Case + "/" + t.Rep
	}
	return t.Side + "/" + t.Case + "/" + t.Rep
}

// Link returns a link that opens the transcript.
func (t Transcript) Link(text string) Link { return Link{Text: text, Title: t.Title, Open: t.ID()} }
