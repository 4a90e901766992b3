package keep_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/proxy/internal/keep"
)

// The tests write an exchange as a word. Its first letter is the case, its second
// is the request, and the rest is the answer: "ax1" is answer 1 to request x of
// case a. A "~" at the end marks a superseded failure.
func entry(word string) *tape.Entry {
	name, superseded := strings.CutSuffix(word, "~")
	e := &tape.Entry{Summary: tape.Summary{Upstream: "openai", Case: strings.Trim(name[:1], "_"), Superseded: superseded}}
	e.Summary.Request.URL = name
	e.Key[0] = name[1]
	return e
}

func spell(entries []*tape.Entry) string {
	var words []string
	for _, e := range entries {
		word := e.Summary.Request.URL
		if e.Summary.Superseded {
			word += "~"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

type situation struct {
	name   string
	policy keep.Policy
	// saved is in the cassette. unsaved is from a killed run, and resumed is from
	// a killed run with --fresh or --approve.
	saved, unsaved, resumed string
	// asked and recalled list requests. In added, "ax2>ax1" is a retry of ax1.
	asked, recalled, added string
	failed                 bool

	want        string
	wantRemoved int
	wantSave    bool
}

func (s situation) build() (*tape.Tape, keep.Run) {
	old := tape.New("run.yaml")
	old.Manifest.Upstreams = []cassettes.Upstream{{Name: "openai", URL: "http://127.0.0.1:1"}}
	old.Replacements = map[*tape.Entry]bool{}
	byName := map[string]*tape.Entry{}
	for source, words := range []string{s.saved, s.unsaved, s.resumed} {
		for word := range strings.FieldsSeq(words) {
			e := entry(word)
			old.Entries, byName[word] = append(old.Entries, e), e
			old.Unsaved[e], old.Replacements[e] = source > 0, source == 2
		}
	}
	run := keep.Run{Policy: s.policy, Manifest: old.Manifest, Succeeded: !s.failed, Requests: map[tape.RequestID]keep.Use{}}
	for word := range strings.FieldsSeq(s.recalled) {
		run.Requests[entry(word).ID()] = keep.Use{Recalled: true}
	}
	for word := range strings.FieldsSeq(s.asked) {
		use := run.Requests[entry(word).ID()]
		use.Asked++
		run.Requests[entry(word).ID()] = use
	}
	for word := range strings.FieldsSeq(s.added) {
		name, failure, _ := strings.Cut(word, ">")
		e := entry(name)
		e.Supersedes = byName[failure]
		run.Added, byName[name] = append(run.Added, e), e
	}
	return old, run
}

var (
	fresh        = keep.Policy{Fresh: true}
	prune        = keep.Policy{Prune: true}
	approve      = keep.Policy{Prune: true, AllCases: true}
	freshPlanned = keep.Policy{Fresh: true, AllCases: true}
)

func TestWhatARunKeeps(t *testing.T) {
	for _, s := range []situation{
		{name: "a first recording", asked: "ax", added: "ax1", want: "ax1", wantSave: true},
		{name: "nothing changed, so the file is not touched", saved: "ax1", asked: "ax", want: "ax1"},
		{name: "a narrower run drops nothing", saved: "ax1 ay1", asked: "ax az", added: "az1", want: "ax1 ay1 az1", wantSave: true},
		{name: "a failed run still saves what it paid for", saved: "ax1", asked: "ay", added: "ay1", failed: true, want: "ax1 ay1", wantSave: true},
		{name: "a killed run's exchanges are saved by the next", saved: "ax1", unsaved: "ay1", want: "ax1 ay1", wantSave: true},
		{name: "a retry follows the failure that it supersedes", saved: "ax500 ax1", asked: "ax ax", added: "ax2>ax500", want: "ax500~ ax2 ax1", wantSave: true},
		{name: "retries within one run", asked: "ax ay ax ax", added: "ax429 ay1 ax503>ax429 ax1>ax503", want: "ax429~ ax503~ ax1 ay1", wantSave: true},

		{name: "--prune drops what was not used", policy: prune, saved: "ax1 ay1", asked: "ax", want: "ax1", wantRemoved: 1, wantSave: true},
		{name: "--prune drops spare answers to one request", policy: prune, saved: "ax1 ax2 ax3", asked: "ax ax", want: "ax1 ax2", wantRemoved: 1, wantSave: true},
		{name: "--prune leaves cases that the run did not see", policy: prune, saved: "ax1 bx1", asked: "ax", want: "ax1 bx1"},
		{name: "--prune keeps a failure only with its retry", policy: prune, saved: "ax429~ ax1 ay429~ ay1", asked: "ax", want: "ax429~ ax1", wantRemoved: 2, wantSave: true},
		{name: "--prune saves nothing if the command fails", policy: prune, saved: "ax1 ay1", asked: "ax", failed: true, want: "ax1", wantRemoved: 1},
		{name: "--prune keeps an answer copied with --reuse", policy: prune, saved: "ax1", asked: "ay", added: "aycopy", want: "aycopy", wantRemoved: 1, wantSave: true},

		{name: "--fresh replaces the cases that the run saw", policy: fresh, saved: "ax1 ay1 bx1", asked: "ax", added: "ax2", want: "bx1 ax2", wantRemoved: 2, wantSave: true},
		{name: "--fresh saves nothing if the command fails", policy: fresh, saved: "ax1", asked: "ax", added: "ax2", failed: true, want: "ax2", wantRemoved: 1},
		{name: "an interrupted --fresh resumes", policy: fresh, saved: "ax1 ay1", resumed: "ax2", asked: "ax ay", added: "ay2", want: "ax2 ay2", wantRemoved: 2, wantSave: true},
		{name: "a resumed answer was never in the cassette, so it is not counted as removed", policy: fresh, saved: "ax1", resumed: "ay2", asked: "ax", added: "ax2", want: "ax2", wantRemoved: 1, wantSave: true},
		{name: "sweep --fresh keeps the rows that it leaves out", policy: freshPlanned, saved: "ax1 bx1 cx1", recalled: "ax bx", asked: "ax", added: "ax2", want: "bx1 ax2", wantRemoved: 2, wantSave: true},

		{name: "--approve drops what the new plan does not ask", policy: approve, saved: "ax1 bx1 cx1", recalled: "ax", asked: "by", added: "by1", want: "ax1 by1", wantRemoved: 2, wantSave: true},
		{name: "--approve waits until every row has an answer", policy: approve, saved: "ax1", asked: "ay", added: "ay500", failed: true, want: "ay500", wantRemoved: 1},
		{name: "an interrupted --approve resumes", policy: approve, saved: "ax1", resumed: "ay1", recalled: "ay", want: "ay1", wantRemoved: 1, wantSave: true},
		{name: "no run empties a cassette", policy: approve, saved: "ax1", wantRemoved: 1},
	} {
		t.Run(s.name, func(t *testing.T) {
			old, run := s.build()
			result := keep.Apply(old, run)
			if got := spell(result.Tape.Entries); got != s.want || result.Removed != s.wantRemoved || result.Save != s.wantSave {
				t.Errorf("got %q, %d removed, save %t; want %q, %d, %t", got, result.Removed, result.Save, s.want, s.wantRemoved, s.wantSave)
			}
			oldBefore, runBefore := s.build()
			if !reflect.DeepEqual(old.Entries, oldBefore.Entries) || !reflect.DeepEqual(run, runBefore) {
				t.Error("Apply changed its arguments")
			}
		})
	}
}

func TestWhenAManifestAloneIsSaved(t *testing.T) {
	newPlan := func(m *cassettes.Manifest) { m.Plan = []byte(`{}`) }
	newRule := func(m *cassettes.Manifest) { m.Ignore = []string{"$.user"} }
	newAddress := func(m *cassettes.Manifest) {
		m.Upstreams = []cassettes.Upstream{{Name: "openai", URL: "http://127.0.0.1:2"}}
	}
	for _, c := range []struct {
		name         string
		change       func(*cassettes.Manifest)
		policy       keep.Policy
		failed, want bool
	}{
		{name: "a new plan", change: newPlan, failed: true, want: true},
		{name: "a new match rule", change: newRule, want: true},
		{name: "a new match rule in a failed run", change: newRule, failed: true},
		{name: "a new address under record --prune", change: newAddress, policy: prune},
		{name: "a new address in a sweep", change: newAddress, policy: keep.Policy{AllCases: true}},
		{name: "a new address under --approve", change: newAddress, policy: approve, want: true},
	} {
		old, run := situation{policy: c.policy, saved: "ax1", asked: "ax", failed: c.failed}.build()
		c.change(&run.Manifest)
		if got := keep.Apply(old, run).Save; got != c.want {
			t.Errorf("%s: save is %t, want %t", c.name, got, c.want)
		}
	}
}

func TestOrderSortsCasesAndKeepsEachInSequence(t *testing.T) {
	old, run := situation{saved: "bx1 by1", added: "ay1 ax1"}.build()
	run.Order = func(caseID, _ string) int { return int(caseID[0]) }
	if got, want := spell(keep.Apply(old, run).Tape.Entries), "ay1 ax1 bx1 by1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
