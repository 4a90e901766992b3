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
		{Quote("testdata/a.yaml"), "testdata/a.yaml"},
		{Quote("it's $x"), `'it'\''s $x'`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
