package plain

import "testing"

func TestPlain(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Text("a\x1b[31m\r\n\tb\u202e"), "a\\x1b[31m\\r\n\tb\\u202e"},
		{Line(" a\r\n b\x07 "), `a b\a`},
		{Clip("abcde", 5), "abcde"},
		{Clip("abcdef", 5), "abcd…"},
		{Clip("日本語です", 6), "日本…"},
		{Wrap("  aaa bbb ccc\nd  e\n", 9), "  aaa bbb\n  ccc\nd  e\n"},
		{Wrap("a /a/long/path b", 5), "a\n/a/long/path\nb"},
		{Count(1, "request"), "1 request"},
		{Count(1234567, "request"), "1,234,567 requests"},
		{Number(-123), "-123"},
		{Command("ls", "a b", "\x1b"), `ls 'a b' '\x1b'`},
		{Excerpt("a\n b\x07cde", 6), `a b\a…`},
		{JSON("[\n\"é\u009b\u202e\x7f\"]"), "[\n\"é\\u009b\\u202e\\u007f\"]"},
		{Money(0) + Money(0.01234) + Money(1.5), "$0.00$0.0123$1.50"},
		{List([]string{"a"}, "or"), "a"},
		{List([]string{"a", "b", "c"}, "or"), "a, b or c"},
		{ShortList(ByCount(map[string]int{"b": 1, "c": 2, "a": 1})), "c, a, b"},
		{Quote("testdata/a.yaml"), "testdata/a.yaml"},
		{Quote("it's $x"), `'it'\''s $x'`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
