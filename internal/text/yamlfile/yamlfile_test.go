package yamlfile_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tooltape/tooltape/internal/text/withhold"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

func toJSON(name, text string) (string, error) {
	n, err := yamlfile.Parse(name, []byte(text))
	if err != nil {
		return "", err
	}
	data, err := yamlfile.JSON(n)
	return string(data), err
}

var values = []struct{ name, text, want string }{
	{"order.yaml", "b: 1\na: [x, null, True]", `{"b":1,"a":["x",null,true]}`},
	{"numbers.yaml", "[1.50, 12345678901234567890123, 0x1F, .5, 1e3, '7', 2026-12-01, no]", `[1.50,12345678901234567890123,31,0.5,1e3,"7","2026-12-01","no"]`},
	{"keys.yaml", "{1: a, true: b}", `{"1":"a","true":"b"}`},
	{"markers.yaml", "---\na: 1\n---\n", `{"a":1}`},
	{"alias.yaml", "a: &x {k: 1}\nb: *x", `{"a":{"k":1},"b":{"k":1}}`},
	{"merge.yaml", "- &x {a: 1, b: 2}\n- &y {<<: *x, b: 3}\n- {c: 4, <<: [*y, {a: 9, d: 5}]}", `[{"a":1,"b":2},{"a":1,"b":3},{"c":4,"a":1,"b":3,"d":5}]`},
	{"block.yaml", "a: |\r\n  one\r\n  <<<<<<< two\r\n", `{"a":"one\n<<<<<<< two\n"}`},
	{"escapes.json", "{\n\t\"a\\/b\":\t\"\\ud83d\\ude00 <\\u00e9>\"\n}", `{"a/b":"😀 <é>"}`},
	{"json.txt", "[\n\t\"\\ud83d\\ude00\"]", `["😀"]`},
	{"strings.json", `{"<<":{"a":"null"},"n":[1e400,-0,null,false]}`, `{"<<":{"a":"null"},"n":[1e400,-0,null,false]}`},
}

func TestValuesAsEditorsSaveThem(t *testing.T) {
	for _, c := range values {
		forms := []string{c.text, "\ufeff" + c.text, "\n\n" + c.text + "\n\n"}
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			wide, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(c.text)
			forms = append(forms, wide)
		}
		for _, form := range forms {
			if got, err := toJSON(c.name, form); got != c.want {
				t.Errorf("%s as %q: got %s, %v; want %s", c.name, form, got, err, c.want)
			}
		}
	}
}

func TestJSONHasLines(t *testing.T) {
	n, err := yamlfile.Parse("f.json", []byte("{\r\n\"a\": 1,\r\n\r\n\"b\":\r\n [2,\r\n3]}"))
	if err != nil {
		t.Fatal(err)
	}
	b := yamlfile.Get(n, "b")
	if got := fmt.Sprint(n.Line, n.Content[2].Line, b.Line, b.Content[1].Line); got != "1 4 5 6" {
		t.Errorf("lines are %s", got)
	}
}

func TestProblems(t *testing.T) {
	repeated := "a0: &a0 [secret, secret]\n"
	for i := 1; i < 40; i++ {
		repeated += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	for _, c := range []struct{ name, text, want string }{
		{"f", " \n", "f: the file is empty"},
		{"f", "# secret\n", "f: the file is empty"},
		{"f", "a: 1\nb: secret caf\xe9\n", "f:2: this is not UTF-8 text"},
		{"f", "a\x00:\x00 \x001\x00", "f:1: this is not UTF-8 text"},
		{"f", "a: 1\nb: \x1b[0m\n", "f:2: this is not valid YAML"},
		{"f", "secret: 1\nb: 2\nsecret: 3", `f:3: duplicate key "secret", first set on line 1`},
		{"f.json", "{\"secret\": 1,\n\"secret\": 3}", `f.json:2: duplicate key "secret"`},
		{"f", "a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> secret\n", "f:2: the file holds a merge conflict"},
		{"f", "<<<<<<< HEAD\n- 1\n=======\n- 2\n>>>>>>> secret\n", "f:1: the file holds a merge conflict"},
		{"f.json", "{\n<<<<<<< HEAD\r\n}", "f.json:2: the file holds a merge conflict"},
		{"f", "a: 1\nb: *secret", "f:2: this is not valid YAML: unknown anchor 'secret'"},
		{"f", "a:\n\tb: secret", "indent with spaces"},
		{"f", "a:\u00a0secret\nb: 2", "line 1 has a no-break space"},
		{"f", "```yaml\na: 1\n```", "Markdown fence"},
		{"f", "a: [" + strings.Repeat("0,", yamlfile.MaxValues), "YAML is limited to 1,000,000 commas"},
		{"f.json", "{\"secret\": [1,\n]}", "this is not valid JSON"},
		{"f.json", "{\"secret\":\n", "f.json:2: this is not valid JSON"},
		{"f.json", "{}\n{}", "f.json:2: a second JSON value"},
		{"f", "a: 1\n---\nb: 2", "f:2: a second YAML document"},
		{"f", "a: {{secret}}", "f:1: a key must be text"},
		{"f", "<<: secret", "f:1: << takes a mapping"},
		{"f", "a: &secret [*secret]", "f:1: this alias is inside"},
		{"f", repeated, "more than the limit of 1,000,000 values"},
		{"f", "- &a " + strings.Repeat("x", 1<<16) + strings.Repeat("\n- *a", 300), "with its aliases written out"},
		{"f", strings.Repeat("[", 101) + strings.Repeat("]", 101), "deeper than the limit of 100"},
		{"f", strings.Repeat(" ", yamlfile.MaxBytes+1), "larger than the limit of 16 MiB"},
	} {
		_, err := toJSON(c.name, c.text)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.text, err, c.want)
		} else if safe := withhold.Error(err).Error(); strings.Contains(safe, "secret") || !strings.Contains(safe, c.name) {
			t.Errorf("%.40q: withheld as %s", c.text, safe)
		}
	}
}

func TestNumberThatJSONLacks(t *testing.T) {
	if _, err := toJSON("f", "\nmaximum: .inf"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}

func TestNearest(t *testing.T) {
	known := []string{"must", "must_not", "prompt", "id"}
	for word, want := range map[string]string{"msut": "must", "mustnot": "must_not", "PROMPT": "prompt", "ids": "id", "zebra": ""} {
		if got := yamlfile.Nearest(word, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range values {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := toJSON("f", text)
		if err != nil {
			return
		}
		if second, err := toJSON("f.json", first); second != first || !json.Valid([]byte(first)) {
			t.Errorf("%q gave %s, and that gave %s, %v", text, first, second, err)
		}
	})
}
