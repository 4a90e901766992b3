package changes

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/render"
)

func TestWords(t *testing.T) {
	long := strings.Repeat("0123456789", 19)
	for _, c := range []struct{ before, after, want string }{
		{"Find a book.", "Find a book.", "Find a book."},
		{"Find a book by title.", "Find a film by title.", "Find a [-book-]{+film+} by title."},
		{"", "New.", "{+New.+}"},
		{"List open orders for one shop.", "Show all orders for every shop.", "[-List open-]{+Show all+} orders for [-one-]{+every+} shop."},
		{"Read a file", "Open a page", "[-Read a file-]{+Open a page+}"},
		{"天気を調べる", "時刻を調べる", "[-天気-]{+時刻+}を調べる"},
		{"Is \u00c9mile in?", "Is E\u0301mile in?", `Is [-\u00c9mile-]{+E\u0301mile+} in?`},
		{long + " a " + long, long + " b " + long, "…" + long[131:] + " [-a-]{+b+} " + long[:59] + "…"},
	} {
		if got := inline(shorten(diffWords(c.before, c.after))); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestSpansSpellBothTexts(t *testing.T) {
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"tool", "a", " ", "\n", ".", "größe", "\xff", "日"})),
		func(words []string) string { return strings.Join(words, "") })
	testenv.Check(t, func(t *rapid.T) { spells(t, text.Draw(t, "before"), text.Draw(t, "after")) })
	spells(t, strings.Repeat("a b ", 5000), strings.Repeat("c a d ", 5000)) // too long to align
}

func spells(t rapid.TB, before, after string) {
	var a, b string
	for _, s := range diffWords(before, after) {
		if s.Op != render.Added {
			a += s.Text
		}
		if s.Op != render.Removed {
			b += s.Text
		}
	}
	if a != before || b != after {
		t.Fatalf("%q and %q came back as %q and %q", before, after, a, b)
	}
}
