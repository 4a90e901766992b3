package sweepreport

import (
	"cmp"
	"strings"
	"time"

	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/wire"
)

// An Outcome is the grade of an item. Only the name in the first call decides
// it; arguments and later calls do not.
type Outcome string

// The outcomes.
const (
	Correct        Outcome = "correct"
	WrongNeighbour Outcome = "wrong_neighbour"
	WrongFiller    Outcome = "wrong_filler"
	Hallucinated   Outcome = "hallucinated"   // the model called a tool that was not offered
	MalformedCall  Outcome = "malformed_call" // the provider rejected the model's call
	NoCall         Outcome = "no_call"
	Truncated      Outcome = "truncated" // the model ran out of tokens before a call
	Error          Outcome = "error"     // the request got no answer

	notGraded Outcome = ""
)

// allOutcomes lists the outcomes in the order in which reports show them.
var allOutcomes = []Outcome{Correct, WrongNeighbour, WrongFiller, Hallucinated, MalformedCall, NoCall, Truncated, Error}

// An Item is one graded request. Every field but Key is safe to show, even if
// the catalog is private.
type Item struct {
	// Key identifies the same item in another sweep. It holds the target's real
	// name, which may be private.
	Key     sweep.Item
	Outcome Outcome

	Target   string // the right tool's name, or its alias
	Position int    // the target's index in the list
	Query    string

	Pick    string // the tool called first
	Reply   string // the start of the model's text
	Failure string // why there was no answer, or why the call was rejected
	// BadArguments says how the call's arguments break the tool's schema.
	BadArguments string
	// CallInText means that the reply has no call, but its text looks like one.
	CallInText bool

	Usage    wire.Usage
	Duration time.Duration
	Run      int

	// These are for the item's transcript.
	exchange      int // the position of its exchange in the recording
	calls         int // how many calls the answer has
	tools, answer []render.Step

	// These number the target and its family. The targets of a family are alike,
	// so intervals and tests treat each family as one cluster.
	targetIndex, familyIndex int
}

// Answered reports whether the model gave an answer, right or wrong.
func (it *Item) Answered() bool { return it.Outcome != notGraded && it.Outcome != Error }

func (it *Item) correct() bool { return it.Outcome == Correct }

func (it *Item) failed() bool { return !it.correct() }

// called reports whether the model called a tool, right or wrong.
func (it *Item) called() bool {
	return it.Answered() && it.Outcome != NoCall && it.Outcome != Truncated
}

// Case returns the item's id, with an alias for the target if the catalog is private.
func (it *Item) Case() string {
	shown := it.Key
	shown.Target = it.Target
	return shown.Case()
}

// Reason says briefly what went wrong. It returns "" for a correct item.
func (it *Item) Reason() string {
	switch it.Outcome {
	case WrongNeighbour, WrongFiller:
		return "picked " + it.Pick
	case Hallucinated:
		return "picked " + it.Pick + ", which was not offered"
	case MalformedCall:
		return "the provider rejected the call: " + it.Failure
	case NoCall:
		return "replied: " + cmp.Or(it.Reply, "(nothing)")
	case Truncated:
		return strings.TrimSuffix("ran out of tokens: "+it.Reply, ": ")
	}
	return it.Failure
}
