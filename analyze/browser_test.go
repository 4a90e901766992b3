package analyze_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// startBrowser starts a headless Chromium that lasts as long as t.
func startBrowser(t *testing.T) context.Context {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Chromium(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	check(t, chromedp.Do(browser))
	return browser
}

// A tab shows one report.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func htmlOf(t *testing.T, report writer) []byte {
	t.Helper()
	var b bytes.Buffer
	check(t, report.Write(&b, "html"))
	return b.Bytes()
}

// open shows a file in a new tab, after the steps in before. When t ends, the
// page must have asked for nothing and written nothing to the console.
func open(t *testing.T, browser context.Context, file []byte, before ...chromedp.Action[chromedp.Void]) *tab {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(path, file, 0o644))
	ctx, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)

	var mu sync.Mutex
	var requests []string
	check(t, chromedp.Listen(ctx, func(event any) {
		if e, ok := event.(*network.EventRequestWillBeSent); ok {
			mu.Lock()
			defer mu.Unlock()
			requests = append(requests, e.Request.URL)
		}
	}))
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	console := chromedp.Console(ctx)
	b := &tab{t, ctx}
	t.Cleanup(func() {
		defer cancel()
		const last = "the test is over"
		b.do(chromedp.Evaluate[chromedp.Void](`console.log("` + last + `")`))
		for message, err := range console {
			if check(t, err); message.Text == last {
				break
			}
			t.Errorf("the console says: %s", message)
		}
		mu.Lock()
		defer mu.Unlock()
		requests = slices.Compact(requests) // A test may reload the page.
		if len(requests) != 1 || filepath.Base(requests[0]) != "report.html" {
			t.Errorf("want a request for the file alone, got %q", requests)
		}
	})
	b.do(append(before, chromedp.Navigate("file://"+path))...)
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

// eval returns a JavaScript expression's value as a string.
func (b *tab) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	check(b.t, err)
	return value
}

func (b *tab) want(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// await is like want, for a value that the page changes a moment later.
func (b *tab) await(expression, want string) {
	b.t.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for b.eval(expression) != want && time.Now().Before(deadline) {
		time.Sleep(10 * time.Millisecond)
	}
	b.want(expression, want)
}

// click clicks the first match, and fails at once if there is none.
func (b *tab) click(selector string) {
	b.t.Helper()
	b.eval("document.querySelector(`" + selector + "`).click()")
}

// goTo changes the end of the address, as a reader does by pasting a link.
func (b *tab) goTo(hash string) {
	b.t.Helper()
	b.eval("location.hash = `" + hash + "`")
	b.await("history.state !== null", "true")
}

// texts is an expression: an array of the text of every match.
func texts(selector string) string {
	return "[...document.querySelectorAll(`" + selector + "`)].map((e) => e.textContent)"
}

// text and count are expressions: the first match's text, and the number of matches.
func text(selector string) string  { return "document.querySelector(`" + selector + "`).textContent" }
func count(selector string) string { return "document.querySelectorAll(`" + selector + "`).length" }
