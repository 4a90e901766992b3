package trafficdiff

import (
	"cmp"
	"slices"

	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/wire"
)

// A difference is what changed in one conversation. Its turns are counted from 1,
// and 0 means that there is no such turn.
type difference struct {
	base, other *thread
	edits       []*edit
	// callsTurn is the first turn in which the model did something else.
	callsTurn int
	// replyTurn is the first turn before callsTurn in which the model wrote other text.
	replyTurn int
	// unexplainedTurn is a turn whose request differs although no edit says how.
	unexplainedTurn int
}

func (d *difference) isEmpty() bool {
	return len(d.edits) == 0 && d.callsTurn == 0 && d.replyTurn == 0 && d.unexplainedTurn == 0
}

// rank puts the conversations whose calls differ first, and those with only other wording last.
func (d *difference) rank() int {
	switch {
	case d.callsTurn > 0:
		return 0
	case d.unexplainedTurn > 0:
		return 1
	case len(d.edits) > 0:
		return 2
	}
	return 3
}

// compareThreads compares two versions of a conversation, and adds its edits to the list.
func compareThreads(base, other *thread, edits *editList) *difference {
	d := &difference{base: base, other: other}
	d.compareAnswers()
	found := slices.Concat(d.setupEdits(edits), d.messageEdits(edits), d.firstResultEdit(edits))
	for _, e := range found {
		if e.lastSeenIn != d {
			e.lastSeenIn = d
			e.conversations++
			d.edits = append(d.edits, e)
		}
	}
	if len(d.edits) == 0 {
		d.findUnexplained()
	}
	return d
}

// commonTurns counts the turns that both versions have.
func (d *difference) commonTurns() int {
	return min(len(d.base.Conversation), len(d.other.Conversation))
}

func (d *difference) compareAnswers() {
	for turn := range max(len(d.base.Conversation), len(d.other.Conversation)) {
		if d.base.action(turn) != d.other.action(turn) {
			d.callsTurn = turn + 1
			return
		}
		if d.replyTurn == 0 && d.base.Conversation[turn].Turn.Text != d.other.Conversation[turn].Turn.Text {
			d.replyTurn = turn + 1
		}
	}
}

// requestsMatch reports whether a replay would take a turn's two requests for the same.
// Whatever differs in them is then covered by the cassettes' ignore rules and masks.
func (d *difference) requestsMatch(turn int) bool {
	sameHost := d.base.Conversation[turn].Host == d.other.Conversation[turn].Host
	return sameHost && d.base.exchange(turn).request == d.other.exchange(turn).request
}

// setupEdits compares the system prompts, tools and settings of each turn. It stops once
// the model has called other tools, because the program may then be on another path.
func (d *difference) setupEdits(edits *editList) (found []*edit) {
	var previous [2]setup
	for turn := range d.commonTurns() {
		setups := [2]setup{setupOf(d.base, turn), setupOf(d.other, turn)}
		if setups != previous && !d.requestsMatch(turn) {
			previous = setups
			found = append(found, edits.between(setups[0], setups[1])...)
		}
		before, after := d.base.Conversation[turn], d.other.Conversation[turn]
		if !slices.Equal(wire.CallNames(before.Turn.Calls), wire.CallNames(after.Turn.Calls)) {
			break
		}
	}
	return found
}

// messageEdits compares what the program said. It goes by the order of the messages
// and not by their turns, which shift when the model makes more or fewer calls.
func (d *difference) messageEdits(edits *editList) (found []*edit) {
	if len(d.base.Conversation) == len(d.other.Conversation) && d.requestsMatch(d.commonTurns()-1) && d.requestsMatch(0) {
		return nil
	}
	before, after := withoutCommonEnds(d.base.messages(), d.other.messages())
	for i := range max(len(before), len(after)) {
		found = append(found, edits.of(messageChange(changes.Message, before, after, i))...)
	}
	return found
}

// firstResultEdit returns the first difference in what a tool gave back for the same
// call. Later ones often follow from it, or are as random as it is.
func (d *difference) firstResultEdit(edits *editList) []*edit {
	for turn := range min(d.commonTurns(), cmp.Or(d.callsTurn, d.commonTurns())) {
		if d.requestsMatch(turn) {
			continue
		}
		before, after := d.base.results(turn), d.other.results(turn)
		for i := range max(len(before), len(after)) {
			if found := messageChange(changes.Result, before, after, i); len(found) > 0 {
				return edits.of(found)
			}
		}
	}
	return nil
}

// findUnexplained looks for a request that differs. It stops at the first answer that
// is not the same bytes, because every later request repeats that answer's ids.
func (d *difference) findUnexplained() {
	for turn := range d.commonTurns() {
		if !d.requestsMatch(turn) {
			d.unexplainedTurn = turn + 1
			return
		}
		if d.base.exchange(turn).answer != d.other.exchange(turn).answer {
			return
		}
	}
}

// withoutCommonEnds drops the messages with which both lists begin, and those with which both end.
func withoutCommonEnds(a, b []message) ([]message, []message) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// messageChange compares the ith messages of two lists, one of which may be too short.
func messageChange(part changes.Part, before, after []message, i int) []changes.Change {
	var a, b message
	if i < len(before) {
		a = before[i]
	}
	if i < len(after) {
		b = after[i]
	}
	return changes.Text(changes.Subject{Part: part, Name: cmp.Or(b.author, a.author)}, a.text, b.text)
}
