package analyze_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/wire"
)

// readerTests use a report as its readers do. TestHTML runs them in its browser.
var readerTests = []struct {
	name string
	run  func(*testing.T, context.Context)
}{
	{"a suite's failure", readSuiteFailure},
	{"the address", followAddress},
	{"a comparison's links", followComparison},
	{"a sweep's items", readSweepItems},
	{"a private sweep", readPrivateSweep},
	{"a comparison of sweeps", filterSweepComparison},
	{"every part of a conversation", readEveryPart},
}

// steps is an expression: a line for each step that the selector finds.
func steps(selector string) string {
	return "[...document.querySelectorAll(`" + selector + "`)].map((step) => " +
		`[...step.querySelectorAll(".role, .name, .text, summary")].map((e) => e.textContent).filter(Boolean).join(" | ")).join("\n")`
}

func lines(all ...string) string { return strings.Join(all, "\n") }

const (
	openSteps = ".entries > [open] .steps > li"
	address   = "location.hash"
	focused   = "document.activeElement"
)

func readSuiteFailure(t *testing.T, browser context.Context) {
	s := newShop(t, "note: Saved.", "note: Saved., web: No news.")
	s.replies = replies{"stock/2": {web}}
	b := open(t, browser, htmlOf(t, graded(t, s.record(t, "run"), "")))
	b.click("#failures-row a")
	b.want(text(status), "3 of 18 transcripts, for stock")
	b.want(steps(openSteps), lines(
		"note | Rep 2. Asking is not buying.",
		"expected | find | Find a product and its price.",
		"called | web | Search the web.",
		"offered | 3 tools: buy, find, web",
		"system | Be brief.",
		"user | Is there any tea?",
		"exchange | 4 · 100 tokens in, 10 out",
		"call | web | {}",
		"result | web | No news.",
		"exchange | 22 · 100 tokens in, 10 out",
		"assistant | Done."))
	b.click("[data-role=offered] summary")
	b.want(texts("[data-role=offered] dd")+".sort()", "Buy a product.,Find a product and its price.,Search the web.")

	// Each of these words is on the page, but was not said in any conversation.
	for _, label := range []string{"assistant", "exchange", "tokens", "Rep", "fail", "eager", "browse", "offered", "product"} {
		b.goTo("#transcripts?q=" + label)
		b.want(text(status), "0 of 18 transcripts")
	}
	b.goTo("#transcripts?q=any+tea%3F+web")
	b.want(text(status), "4 of 18 transcripts")
}

func followAddress(t *testing.T, browser context.Context) {
	s := newShop(t)
	s.replies = replies{"price": {find, buy}, "stock/1": {web}}
	b := open(t, browser, htmlOf(t, graded(t, s.record(t, "run"), "")))
	wantView := func(outcome, search, listed string) {
		t.Helper()
		b.await(text(status), listed)
		b.want(text("select[name=outcome] :checked"), outcome)
		b.want(`document.querySelector(".query input").value`, search)
	}
	b.do(chromedp.SendKeys(chromedp.CSS("select[name=outcome]"), "f"))
	b.do(chromedp.SendKeys(chromedp.CSS(".query input"), "cost"))
	b.click(".entries > :nth-child(2) > summary")
	b.await(address, "#transcripts?outcome=fail&q=cost&open=price/2")
	link := b.eval(`document.querySelector(".entries .links a").href`)
	b.click(`nav a[href="#terms"]`)

	b.do(chromedp.Reload())
	wantView("fail (3)", "cost", "3 of 18 transcripts")
	b.want(text(openSteps+" .text"), "Rep 2.")

	b.eval("history.go(-2)")
	wantView("fail (4)", "", "4 of 18 transcripts")
	b.eval("history.back()")
	wantView("all", "", "18 transcripts, failures first")
	b.eval("history.forward()")
	wantView("fail (4)", "", "4 of 18 transcripts")

	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link))
	b.want(text(openSteps+" .text"), "Rep 2.")
	b.want(focused+".parentElement.dataset.id", "price/2")
	b.want("scrollY > 0 && "+focused+".getBoundingClientRect().bottom < innerHeight", "true")
}

func followComparison(t *testing.T, browser context.Context) {
	// Among 40 cases, 34 that always fail would hide the one that fell to 1 in 3.
	filler := "cases:\n"
	for i := range 34 {
		filler += fmt.Sprintf("  - {id: filler%d, prompt: Number %[1]d., expect: {must: [web]}}\n", i)
	}
	before, after := newShop(t, "cases:\n", filler), newShop(t, "cases:\n", filler)
	before.replies = replies{"news/1": {find}}
	after.replies = replies{"stock/2": {web}, "stock/3": {web}}
	after.plan.Suite.Tools[1].Description = "Find things."
	c, _ := compared(t, analyze.CompareOptions{}, before.record(t, "before"), after.record(t, "after"))
	b := open(t, browser, htmlOf(t, c), chromedp.EmulateViewport(1280, 900))
	b.want(texts(".grid tbody tr")+".slice(0, 3)", "stock3/31/3−66.7,news2/33/3+33.3,filler00/30/3")

	b.click("#cases-moved-on-pass a")
	b.want(texts(".side-head b"), "before,after")
	b.want(texts(".side-head .status"), "pass,fail")
	b.want(texts(".side [data-role^=expected] .text"), "Find a product and its price.,Find things.")
	b.want(`((a, b) => a.top === b.top && a.right <= b.left)(...[...document.querySelectorAll(".side")].map((s) => s.getBoundingClientRect()))`, "true")

	b.want(texts(".entries .links a"), "Link to this transcript,pass: 3/3 → 1/3,edited: description of find")
	b.click(".entries .links a:nth-child(3)")
	b.want(focused+`.querySelector("figcaption").textContent`, "description of find changed")
	b.click(".diff .links a")
	b.want(focused+".firstChild.textContent", "stock: 3/3 → 1/3")
	b.click(":focus div a")
	b.want(focused+".className", "diff")
	b.click(".entries .links a:nth-child(2)")
	b.want(focused+".firstChild.textContent", "stock: 3/3 → 1/3")
}

// chatty is a sweep of one target. With near neighbours the model calls one of
// them and then the target. Otherwise it runs out of tokens.
func chatty(t *testing.T) (r *cassettes.Recording, target, neighbour catalog.Tool) {
	levels := sweep.Default()
	levels.Limit, levels.Counts, levels.Cues = 1, []int{1, 8}, []string{"literal"}
	grid := sweep.New(catalog.Builtin())
	r = swept(t, levels, func(it sweep.Item, l sweep.Layout) fakeprovider.Reply {
		if it.Similarity != "near" {
			return fakeprovider.Reply{Text: "Well", Stop: wire.StopLength}
		}
		target, neighbour = grid.Tool(it.Target), grid.Tool(l.Names[l.Neighbours[0]])
		return fakeprovider.Reply{Reasoning: "Hmm.", Input: 700, Calls: []wire.Call{{Name: neighbour.Name}, {Name: target.Name}}}
	})
	return r, target, neighbour
}

func readSweepItems(t *testing.T, browser context.Context) {
	recording, target, neighbour := chatty(t)
	b := open(t, browser, htmlOf(t, graded(t, recording, "")))
	b.want(text(".answer .warning")+`.split(" ran ")[0]`, "Warning: 2 answers plus 1 in the control")
	b.want(texts("#outcomes tbody tr:last-child td")+".slice(0, 2)", "truncated,2")

	b.click("#in-detail .fold:last-child > summary")
	b.click("#in-detail .fold:last-child tr:nth-child(1) a")
	b.want(steps(openSteps+":not([data-role=note], [data-role=offered], [data-role=user])"), lines(
		"expected, called | "+target.Name+" | "+target.Description,
		"called | "+neighbour.Name+" | "+neighbour.Description,
		"exchange | 1 · 700 tokens in, 10 out",
		"reasoning | Hmm.",
		"call | "+neighbour.Name+" | {}",
		"call | "+target.Name+" | {}"))
	b.click("[data-role=offered] summary")
	b.want(texts("[data-role=offered] small")+".sort()", ",,,,neighbour,neighbour,neighbour,target")
}

func readPrivateSweep(t *testing.T, browser context.Context) {
	recording, _, _ := chatty(t)
	p, err := plan.Of(recording.Manifest)
	check(t, err)
	p.Sweep.Private = true
	recording.Manifest.Plan, err = json.Marshal(p)
	check(t, err)
	file := htmlOf(t, graded(t, recording, ""))
	secrets := []string{"Hmm."}
	grid := sweep.New(p.Sweep.Catalog)
	items, err := grid.Items(p.Sweep.Grids...)
	check(t, err)
	for _, it := range items {
		secrets = append(secrets, grid.Layout(it).Query)
		for _, tool := range grid.Tools(it) {
			secrets = append(secrets, tool.Name, tool.Description)
		}
	}
	for _, secret := range secrets {
		if bytes.Contains(file, []byte(secret)) {
			t.Errorf("the report of a private catalog has %q", secret)
		}
	}
	b := open(t, browser, file)
	b.click("#in-detail .fold:last-child > summary")
	b.click("#in-detail .fold:last-child tr:nth-child(1) a")
	b.click("[data-role=offered] summary")
	b.want(texts("[data-role=called] .text, [data-role=offered] dd"), strings.Join(slices.Repeat([]string{"(withheld)"}, 9), ","))
}

func filterSweepComparison(t *testing.T, browser context.Context) {
	levels := sweep.Default()
	levels.Limit, levels.Counts = 2, []int{4, 8}
	good := swept(t, levels, func(it sweep.Item, _ sweep.Layout) fakeprovider.Reply { return fakeprovider.Call(it.Target, "") })
	bad := swept(t, levels, func(sweep.Item, sweep.Layout) fakeprovider.Reply { return fakeprovider.Reply{Text: "No."} })
	good.Name, bad.Name = "good", "bad"
	c, _ := compared(t, analyze.CompareOptions{}, good, bad)
	b := open(t, browser, htmlOf(t, c))
	for menu, key := range map[string]string{"count": "8", "similarity": "n", "cue": "i"} {
		b.do(chromedp.SendKeys(chromedp.CSS("select[name="+menu+"]"), key))
	}
	b.want(text(status), "4 of 48 transcripts")
	b.want(text(".entries .tags"), "bad · near · count 8 · implied")
	b.click(".entries summary")
	b.await(texts(".side-head .status"), "correct,no_call")
}

func readEveryPart(t *testing.T, browser context.Context) {
	exchange := &cassettes.Exchange{
		Request: cassettes.Request{Method: "POST", URL: "http://127.0.0.1:1/v1/messages", Body: []byte(`{"model":"m",
			"tools":[{"name":"tide","description":"Tide times.","input_schema":{"required":["port"]},"defer_loading":true}],
			"messages":[{"role":"user","content":[
				{"type":"image","source":{"media_type":"image/png","data":"AAAA"}},{"type":"text","text":"Where is this?"}]}]}`)},
		Response: cassettes.Response{Status: 200, Body: []byte(`{"content":[
			{"type":"text","text":"I will look."},
			{"type":"server_tool_use","id":"s","name":"web_search","input":{}},
			{"type":"web_search_tool_result","tool_use_id":"s","content":[{"title":"<b>Oban</b>"}]},
			{"type":"tool_use","id":"c","name":"tide","input":{}},
			{"type":"text","text":"It is"}],
			"stop_reason":"refusal","stop_details":{"category":"cyber","explanation":"Unsafe."},
			"usage":{"input_tokens":20,"cache_read_input_tokens":1000,"output_tokens":5}}`)},
	}
	recording := &cassettes.Recording{Name: "traffic", Exchanges: func(yield func(*cassettes.Exchange, error) bool) { yield(exchange, nil) }}
	b := open(t, browser, htmlOf(t, graded(t, recording, "")))
	b.click("#arguments-that-break-their-schema a")
	b.want(steps(openSteps), lines(
		"called | tide | Tide times.",
		"offered | 1 tool: tide",
		"attachment | image | image/png, 3 bytes",
		"user | Where is this?",
		"exchange | 0 · 1,020 tokens in (1,000 cached), 5 out",
		"assistant | I will look.",
		"search | web_search | {}",
		"result | web_search | <b>Oban</b>",
		"call | tide | {}",
		"assistant | It is",
		"refusal | cyber: Unsafe."))
}
