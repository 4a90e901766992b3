package keep_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/proxy/internal/keep"
)

// ordered applies a situation whose "asked" is in the order of the requests, and whose
// "added" is in the order of the answers. In "asked", a whole word names the added
// exchange that answered. The case "_" stands for untagged traffic.
func (s situation) ordered() string {
	old, run := s.build()
	for word := range strings.FieldsSeq(s.asked) {
		ask := keep.Ask{ID: entry(word).ID()}
		if i := slices.IndexFunc(run.Added, func(e *tape.Entry) bool { return e.Summary.Request.URL == word }); i >= 0 {
			ask.Added = run.Added[i]
		}
		run.Asks = append(run.Asks, ask)
	}
	return spell(keep.Apply(old, run).Tape.Entries)
}

func TestWhereNewExchangesGo(t *testing.T) {
	for _, s := range []situation{
		{name: "in the order of asking", asked: "_x1 _y1 _z1", added: "_z1 _x1 _y1", want: "_x1 _y1 _z1"},
		{name: "equal requests too", asked: "_x1 _x2", added: "_x2 _x1", want: "_x1 _x2"},
		{name: "a new case stays together", asked: "ax1 bx1 _x1 by1 ay1 _y1", added: "bx1 by1 _x1 ax1 ay1 _y1", want: "ax1 ay1 bx1 by1 _x1 _y1"},
		{name: "a retry stays with its failure", asked: "_x429 _y1 _x1", added: "_y1 _x429 _x1>_x429", want: "_x429~ _x1 _y1"},
		{name: "a retry of a saved failure stays there", saved: "_x500 _y1", asked: "_y _x1", added: "_x1>_x500", want: "_x500~ _x1 _y1"},
		{name: "nothing comes between a saved failure and its retry", saved: "_x429~ _x1", asked: "_y1 _x", added: "_y1", want: "_y1 _x429~ _x1"},
		{name: "a killed run's answers are put in order", unsaved: "_y1 _w1 _x1", asked: "_x _y _z1", added: "_z1", want: "_x1 _y1 _z1 _w1"},

		{name: "--fresh keeps a case's place", policy: fresh, saved: "ax1 bx1 by1 cx1", asked: "bx2 bz2", added: "bx2 bz2", want: "ax1 bx2 bz2 cx1"},
		{name: "whatever the order of the cases", policy: fresh, saved: "ax1 bx1 cx1", asked: "dx2 cx2 ax2", added: "ax2 cx2 dx2", want: "ax2 bx1 cx2 dx2"},
		{name: "--fresh drops the old failure", policy: fresh, saved: "ax429~ ax1 bx1", asked: "ax2", added: "ax2", want: "ax2 bx1"},
		{name: "--prune keeps a conversation's place", policy: prune, saved: "_x1 _y1 _z1", asked: "_x _w1 _z", added: "_w1", want: "_x1 _w1 _z1"},
		{name: "also the first one's", policy: prune, saved: "_x1 _y1", asked: "_w1 _y", added: "_w1", want: "_w1 _y1"},
		{name: "a new version follows the old one", saved: "_x1 _y1 _z1", asked: "_x _w1 _z", added: "_w1", want: "_x1 _y1 _w1 _z1"},
		{name: "and its case", saved: "ax1 ay1 bx1", asked: "az1", added: "az1", want: "ax1 ay1 az1 bx1"},
		{name: "a narrower run appends", saved: "_x1 _y1", asked: "_z1", added: "_z1", want: "_x1 _y1 _z1"},
		{name: "a turn never precedes one that came before it", saved: "_x1 _y1", asked: "_y _x _z1", added: "_z1", want: "_x1 _y1 _z1"},
		{name: "a further answer follows the saved ones", policy: prune, saved: "_y1 _x1", asked: "_x _y _x2", added: "_x2", want: "_y1 _x1 _x2"},
	} {
		if got := s.ordered(); got != s.want {
			t.Errorf("%s: got %q, want %q", s.name, got, s.want)
		}
	}
}
