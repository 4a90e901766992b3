package analyze_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/plan/sweep"
)

// markup would run, load or hide something if it did not stay text. It reads as spelled.
const (
	markup  = "</script><!--<script> <img src=x onerror=console.log(1)> a|b\r\x1b[31m\u202e=zebra(+"
	spelled = `</script><!--<script> <img src=x onerror=console.log(1)> a|b\r\x1b[31m\u202e=zebra(+`
)

const status = "#transcripts [role=status]"

func TestHTML(t *testing.T) {
	browser := startBrowser(t)

	levels := sweep.Default()
	levels.Limit, levels.Counts = 4, []int{1, 4, 8}
	recording := swept(t, levels, func(it sweep.Item, l sweep.Layout) fakeprovider.Reply {
		switch {
		case it.Similarity == "near":
			return fakeprovider.Call(l.Names[l.Neighbours[0]], "")
		case it.Similarity == "related" && it.Count == 8 && it.Cue == "implied":
			return fakeprovider.Reply{Text: markup}
		}
		return fakeprovider.Call(it.Target, "")
	})
	s := newShop(t)
	s.plan.Suite.Tools[1].Description = markup
	s.replies = map[string][]fakeprovider.Reply{
		"price": {find, buy}, "stock/1": {web, {Text: markup}}, "news/1": {fakeprovider.Call(strings.Repeat("long", 50), "")},
	}
	branch := s.record(t, "branch")

	for _, kind := range []htmlKind{{
		name: "sweep", report: func() writer { return graded(t, recording, "") },
		answer: "63.6%", shows: []string{".chart polygon", ".forest circle", ".grid .none"},
		total: 56, outcome: "wrong_neighbour", withOutcome: 16, withMarkup: 4,
	}, {
		name: "suite", report: func() writer { return graded(t, branch, "") },
		answer: "72.2%", shows: []string{".grid .some", ".list"},
		total: 18, outcome: "fail", withOutcome: 5, withMarkup: 1,
	}, {
		name: "comparison", report: func() writer {
			c, _ := compared(t, analyze.CompareOptions{}, failing(t, "base"), branch)
			return c
		},
		answer: "pass fell by 27.8 points, from 18/18 to 13/18", shows: []string{".forest circle", ".grid .none", ".diff ins", ".diff del"},
		total: 36, outcome: "fail", withOutcome: 5, withMarkup: 1,
	}, {
		name: "traffic", report: func() writer { return graded(t, stripped(branch), "") },
		answer: "scripted", shows: []string{".table .bar"},
		total: 18, outcome: "bad_call", withOutcome: 1, withMarkup: 1,
	}} {
		t.Run(kind.name, func(t *testing.T) { kind.explore(t, browser) })
	}

	for _, test := range readerTests {
		t.Run(test.name, func(t *testing.T) { test.run(t, browser) })
	}

	t.Run("a grid leads to its transcripts", func(t *testing.T) {
		b := open(t, browser, htmlOf(t, graded(t, branch, "")))
		b.do(chromedp.Click(chromedp.CSS(".grid a")))
		b.want(text(status), "3 of 18 transcripts, for price")
	})

	t.Run("without JavaScript", func(t *testing.T) {
		noScripts := chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
			return err
		})
		b := open(t, browser, htmlOf(t, graded(t, recording, "")), noScripts)
		b.want(text(status), "The first 20 of 56, failures first. With JavaScript you can search them all.")
		b.want(`document.querySelector(".filters").checkVisibility()`, "false")
		b.want(count(".entries .bad [data-role=user]"), "20")
	})

	t.Run("ten thousand items", func(t *testing.T) {
		levels := sweep.Default()
		levels.Trials = 5
		file := htmlOf(t, graded(t, swept(t, levels, func(it sweep.Item, _ sweep.Layout) fakeprovider.Reply {
			return fakeprovider.Reply{Text: it.Case() + "/" + it.Rep() + strings.Repeat(" I cannot tell.", 20)}
		}), ""))
		if len(file) >= 10_000_000 {
			t.Errorf("the file has %d bytes", len(file))
		}
		b := open(t, browser, file)
		b.want(text(status), "10,880 transcripts, failures first")
		b.want(count(".entries > details"), "20")
		b.do(chromedp.Click(chromedp.CSS(".more")))
		b.want(count(".entries > details"), "120")
		b.do(chromedp.KeyEvent("/"))
		b.want("document.activeElement.type", "search")
		b.eval("document.activeElement.select()") // chromedp types a key even when the page has cancelled it
		b.do(chromedp.KeyEvent("/3"))
		b.want(text(status), "2,176 of 10,880 transcripts")
	})
}

// An htmlKind is a report, and what a reader should find in it.
type htmlKind struct {
	name   string
	report func() writer
	answer string   // is above the first section
	shows  []string // selectors

	outcome                        string // of a failure
	total, withOutcome, withMarkup int    // transcripts
}

// explore reads a report on a phone's screen, by keyboard alone.
func (k htmlKind) explore(t *testing.T, browser context.Context) {
	file := htmlOf(t, k.report())
	if !bytes.Equal(file, htmlOf(t, k.report())) {
		t.Error("the same recording gave other bytes")
	}
	b := open(t, browser, file, chromedp.EmulateViewport(390, 844))
	if got := b.eval(text(".answer")); !strings.Contains(got, k.answer) {
		t.Errorf("the answer lacks %q: %s", k.answer, got)
	}
	for _, selector := range k.shows {
		b.want(count(selector)+" > 0", "true")
	}
	b.want(`[...document.querySelectorAll("nav a")].every((a) => document.querySelector(a.hash))`, "true")
	b.want(text(status), fmt.Sprintf("%d transcripts, failures first", k.total))
	b.want(count(".entries > .bad:first-child"), "1")
	some := func(n int) string { return fmt.Sprintf("%d of %d transcripts", n, k.total) }

	b.do(chromedp.SendKeys(chromedp.CSS("select[name=outcome]"), k.outcome[:1]))
	b.want(text(status), some(k.withOutcome))
	b.want(text("select[name=outcome] :checked"), fmt.Sprintf("%s (%d)", k.outcome, k.withOutcome))
	b.want(`[...new Set([...document.querySelectorAll(".entries .status")].map((s) => s.textContent))]`, k.outcome)

	b.do(chromedp.SendKeys(chromedp.CSS(".clear"), kb.Enter), chromedp.KeyEvent("RA(+"))
	b.want(text(status), some(k.withMarkup))
	b.do(chromedp.SendKeys(chromedp.CSS(".entries summary"), kb.Enter), chromedp.WaitVisible(chromedp.CSS(".steps mark")))
	b.want(text(".steps .text:has(mark)"), spelled)
	b.want(text(".steps mark"), "ra(+")

	b.want(count("img")+" + "+count("script"), "2")
	b.eval(`document.querySelectorAll("details").forEach((d) => { d.open = true })`)
	b.want("document.documentElement.scrollWidth <= innerWidth", "true")
}
