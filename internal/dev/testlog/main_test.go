package main

import (
	"strings"
	"testing"
)

func TestSummaryShowsFailuresAndSkips(t *testing.T) {
	const events = `
{"Action":"output","Package":"p","Test":"TestFine","Output":"chatter\n"}
{"Action":"pass","Package":"p","Test":"TestFine"}
{"Action":"output","Package":"p","Test":"TestCorpus","Output":"=== RUN   TestCorpus\n"}
{"Action":"output","Package":"p","Test":"TestCorpus","Output":"    the corpus is missing\n"}
{"Action":"output","Package":"p","Test":"TestCorpus","Output":"--- SKIP: TestCorpus\n"}
{"Action":"skip","Package":"p","Test":"TestCorpus"}
{"Action":"output","Package":"p","Test":"TestBroken","Output":"got 1, want 2\n"}
{"Action":"fail","Package":"p","Test":"TestBroken"}
{"Action":"output","Package":"p","Test":"TestStuck","Output":"panic: test timed out\n"}
{"Action":"output","Package":"p","Output":"FAIL p\n"}
`
	const want = `got 1, want 2
FAIL p
panic: test timed out
1 tests passed, 1 skipped
skipped TestCorpus: the corpus is missing
`
	var got strings.Builder
	if err := summarize(strings.NewReader(events), &got); err != nil {
		t.Fatal(err)
	}
	if got.String() != want {
		t.Errorf("got:\n%swant:\n%s", got.String(), want)
	}
}
