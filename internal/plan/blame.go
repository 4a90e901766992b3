package plan

import (
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/plan/suite"
)

// A Blame is the plan of an inquiry by blame. It lists no rows, since those
// follow from the two recordings and from the answers so far.
type Blame struct {
	// Base and Other are hashes of the content of the two recordings.
	Base  string `json:"base"`
	Other string `json:"other"`
}

// An Inquiry is what the analyzer hands to the runner to have a [Blame] recorded.
type Inquiry struct {
	// Plan is the plan for the inquiry's own cassette.
	Plan Plan
	// Upstream is the URL at which the second recording was made. It is never
	// used to send a request.
	Upstream string
	// Sealed is true if either recording is sealed.
	Sealed bool
	// Pursue holds the inquiry, and gets its rows from play.
	Pursue func(play Player)
}

// A Trial is one row of an inquiry.
type Trial struct {
	// Plan is the version of the suite and the settings that the row runs with.
	Plan *Plan
	Row  suite.Row
	// RepTag names the inquiry, the version and the rep. It takes the place of the row's own.
	RepTag string
}

// A Player returns the exchanges of each trial's conversation, or nil for a
// trial that was not answered to its end.
type Player func([]Trial) [][]*cassettes.Exchange
