package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// gateLine says whether the gate passed and, if it failed, why.
func (c *Comparison) gateLine() render.Paragraph {
	name, found := "Gate", "no regression found"
	if c.options.Strict {
		name, found = "Strict gate", "no regression or broken "+c.caseNoun+" found"
	}
	if failures := c.gateFailures(c.options.Strict); len(failures) > 0 {
		return render.Paragraph{Text: fmt.Sprintf("%s failed: %s.", name, strings.Join(failures, "; ")), Tone: render.Bad}
	}
	if slices.ContainsFunc(c.verdicts, func(v Verdict) bool { return len(v.Broken) > 0 }) {
		return render.Paragraph{Text: fmt.Sprintf("Gate passed: no verdict is a regression. --gate=strict would fail, since a %s broke.", c.caseNoun)}
	}
	return render.Paragraph{Text: fmt.Sprintf("%s passed: %s.", name, found), Tone: render.Good}
}

// verdictParagraphs states a verdict with its counts and p-value. For an
// inconclusive verdict it adds how large a drop the test could have detected.
func (c *Comparison) verdictParagraphs(v Verdict) []render.Block {
	finding := strings.ToUpper(string(v.Verdict[:1])) + string(v.Verdict[1:]) + c.inRecording(v.Recording)
	didNotFall := v.Difference != nil && *v.Difference >= 0 && len(v.Broken) == 0
	// The report says "no regression" only if the test had enough trials to find one.
	noSignOfDrop := v.Verdict == stats.Inconclusive && didNotFall && v.SmallestDrop > 0
	if noSignOfDrop {
		finding = "No regression found" + c.inRecording(v.Recording)
	}
	if v.Difference == nil {
		return []render.Block{render.Paragraph{Text: fmt.Sprintf("%s: %s has no %s that counts in both recordings.", finding, v.Metric, c.trialNoun)}}
	}
	p := render.Paragraph{
		Text: fmt.Sprintf("%s: %s %s, from %s to %s (%s).%s",
			finding, v.Metric, movement(*v.Difference), ratioText(v.Base), ratioText(v.Other), v.pValueText(), c.movesSentence(v)),
		Tone: map[stats.Verdict]render.Tone{stats.Regressed: render.Bad, stats.Improved: render.Good}[v.Verdict],
	}
	switch {
	case v.Verdict != stats.Inconclusive: // A conclusive verdict needs no explanation.
	case noSignOfDrop:
		p.Text += fmt.Sprintf(" The test is inconclusive about a drop of fewer than %s of %s.", plain.Number(v.SmallestDrop), plain.Count(v.trials, c.trialNoun))
	case v.SmallestDrop == 0:
		p.Text += fmt.Sprintf(" With so few %ss, no drop could have shown; record more.", c.trialNoun)
	default:
		p.Text += fmt.Sprintf(" A verdict needs p ≤ %g; the smallest drop that could reach it is %s of %s.",
			stats.Level, plain.Number(v.SmallestDrop), plain.Count(v.trials, c.trialNoun))
	}
	p.Text += plain.CountIfAny(v.shared, c.trialNoun, " The test leaves out %s recorded once and used on both sides.")
	if len(v.Broken) == 0 {
		return []render.Block{p}
	}
	return []render.Block{p, render.Paragraph{Text: fmt.Sprintf("Broken, from always passing to never: %s.", plain.ShortList(v.Broken))}}
}

// movement puts a difference in words, such as "fell by 2.1 points".
func movement(difference float64) string {
	switch {
	case difference < 0:
		return "fell by " + render.PercentNumber(-difference) + " points"
	case difference > 0:
		return "rose by " + render.PercentNumber(difference) + " points"
	}
	return "held level"
}

// movesSentence counts the cases that moved each way, since gains can hide losses
// in the total. It starts with a space, and is empty if no case moved.
func (c *Comparison) movesSentence(v Verdict) string {
	parts := lists.NonEmpty(
		plain.CountIfAny(countMoved(v.Moved, Move.fell), c.caseNoun, "%s fell"),
		plain.CountIfAny(countMoved(v.Moved, Move.rose), c.caseNoun, "%s rose"),
	)
	if len(parts) == 0 {
		return ""
	}
	return " " + strings.Join(parts, " and ") + "."
}

// blameAdvice points to "tooltape blame" if a case passes less often than it did.
func (c *Comparison) blameAdvice() []render.Block {
	someFell := slices.ContainsFunc(c.columns[1:], func(other *column) bool {
		return slices.ContainsFunc(moves(c.pairs(other, suite.MetricPass), suite.MetricPass), Move.fell)
	})
	if !c.canBlame || !someFell {
		return nil
	}
	return []render.Block{render.Paragraph{
		Text: "To confirm each fall and find the edit that caused it, run `tooltape blame` on the two recordings.",
	}}
}
