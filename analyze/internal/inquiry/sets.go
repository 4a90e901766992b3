package inquiry

import "slices"

// An effect is what reverting some edits seems to do to a case. It guides the
// search, and is no proof.
type effect int

const (
	unclear     effect = iota
	fixed              // the case does as well as in the base
	stillBroken        // the case does as badly as in the other recording
)

const (
	// An effect is clear when it explains the rows this many times better than
	// its opposite does.
	clearRatio = 100
	// maxEffectRows is the most rows that are spent on one effect.
	maxEffectRows = 12
)

// revert runs the case with some edits reverted, until the effect is clear.
func (f *caseFile) revert(edits []int) effect {
	ratio := 1.0
	for range maxEffectRows {
		passed, ok := f.try(Version{Reverted: edits})
		if !ok {
			break
		}
		ratio *= chance(passed[0], estimate(f.base)) / chance(passed[0], estimate(f.other))
		if ratio >= clearRatio {
			return fixed
		}
		if ratio <= 1.0/clearRatio {
			return stillBroken
		}
	}
	return unclear
}

// findSet looks for a smallest set of edits that must all be reverted to fix
// the case, and tries to prove it.
func (f *caseFile) findSet() {
	ofAll := stillBroken
	if len(f.Edits) > 0 {
		ofAll = f.revert(f.Edits)
	}
	f.finding.NotInEdits = ofAll == stillBroken
	if ofAll != fixed {
		return
	}
	if cause, proved := f.prove(f.shrink(f.Edits)); proved {
		f.finding.Causes = []Cause{cause}
	}
}

// shrink is given edits that fix the case when all are reverted. It drops those that
// need not be reverted. As in delta debugging, it tries to drop halves, then
// quarters, and so on down to single edits.
func (f *caseFile) shrink(edits []int) []int {
	for size := len(edits); size > 1; {
		size = (size + 1) / 2
		for part := range slices.Chunk(edits, size) {
			rest := without(edits, part)
			if len(rest) > 0 && f.revert(rest) == fixed {
				edits = rest
			}
		}
	}
	return edits
}
