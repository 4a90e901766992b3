package match

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// request reads "TARGET BODY".
func request(text string) Request {
	target, body, _ := strings.Cut(text, " ")
	u, err := url.Parse(target)
	if err != nil {
		u = new(url.URL)
	}
	return Request{Method: "POST", URL: u, ContentType: "multipart/form-data; boundary=b", Body: []byte(body)}
}

func same(rules Rules, a, b Request) bool {
	aKey, _ := rules.Key(a)
	bKey, _ := rules.Key(b)
	return aKey == bKey
}

func TestWhatMatches(t *testing.T) {
	for _, c := range []struct {
		a, b, ignore, mask string
		same               bool
	}{
		{a: `/ {"a":1,"b":{"c":"é","d":1.0}}`, b: `/ { "b": {"d": 1, "c": "\u00e9"}, "a": 1 }`, same: true},
		{a: `/ [1,2]`, b: `/ [2,1]`},
		{a: `/ {"n":9007199254740993}`, b: `/ {"n":9007199254740992}`},
		{a: `/ {"n":9007199254740993}`, b: `/ {"n":9007199254740992}`, ignore: "$.x"},
		{a: `/ {"a":null}`, b: `/ {}`},
		{a: `/ {"a":1,"a":2}`, b: `/ {"a":2}`},
		{a: "/ \"\xff\"", b: "/ \"\xfe\"", mask: "x"},
		{a: `/ a=1&b=2`, b: `/ b=2&a=1`},
		{a: `/?a=1&b=x+y`, b: `/?b=x%20y&a=1`, same: true},
		{a: `/?a=1%26b=2`, b: `/?a=1&b=2`},
		{a: `/?api-version=1`, b: `/?api-version=2`},
		{a: `/a`, b: `/b`},
		{a: `/ {"user":1,"q":2}`, b: `/ {"q":2}`, ignore: "$.user", same: true},
		{a: `/ {"user":1,"q":2}`, b: `/ {"q":3}`, ignore: "$.user"},
		{a: `/ [{"id":1},{"x":{"id":2}}]`, b: `/ [{"id":3},{"x":{"id":4}}]`, ignore: "$..id", same: true},
		{a: `/ [[1],[2]]`, b: `/ [[3],[4]]`, ignore: "$..*", same: true},
		{a: `/ {"m":[{"r":"s","c":1},{"r":"u","c":2}]}`, b: `/ {"m":[{"r":"s","c":9},{"r":"u","c":2}]}`, ignore: `$.m[?@.r=="s"].c`, same: true},
		{a: `/ {"a":"on 1","z":1}`, b: `/ {"a":"on 2","z":1}`, mask: "on .*", same: true},
		{a: `/ {"a":"on 1","z":1}`, b: `/ {"a":"on 2","z":2}`, mask: "on .*"},
		{a: `/ {"a":"C:\\tmp\\x"}`, b: `/ {"a":"C:\\tmp\\y"}`, mask: `tmp\\\w`, same: true},
		{a: `/jobs/17?t=1 at 1`, b: `/jobs/4?t=22 at 3`, mask: `\d+`, same: true},
	} {
		rules, err := NewRules(strings.Fields(c.ignore), strings.FieldsFunc(c.mask, func(rune) bool { return false }))
		if err != nil {
			t.Fatal(err)
		}
		a, b := request(c.a), request(c.b)
		if same(rules, a, b) != c.same || (len(rules.Differences(a, b)) == 0) != c.same {
			t.Errorf("%+v: the differences are %v", c, rules.Differences(a, b))
		}
	}
}

func TestSpellingNeverMatters(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		object := rapid.MapOf(rapid.String(), rapid.SliceOf(rapid.Int64())).Draw(t, "object")
		sorted, _ := json.Marshal(object)
		var members []string
		for name, value := range object {
			quoted, _ := json.Marshal(name)
			spaced, _ := json.MarshalIndent(value, "", "\t")
			members = append(members, fmt.Sprintf("%s :\r\n%s", quoted, spaced))
		}
		if respelled := "{" + strings.Join(members, " , ") + "}"; !same(Rules{}, request("/ "+string(sorted)), request("/ "+respelled)) {
			t.Fatalf("%s and %s do not match", sorted, respelled)
		}
	})
}

// FuzzKey checks that a miss always has a difference to show.
func FuzzKey(f *testing.F) {
	f.Add(`/a?b=1 {"tools":[{"name":"a"},{"name":"b"}],"id":1}`, `/a?b=2 {"tools":[{"name":"b"}]}`)
	f.Add("/ --b\r\nContent-Disposition: form-data; name=a\r\n\r\n1\r\n--b--", "/ 1")
	rules, _ := NewRules([]string{"$..id"}, []string{`x\d+`})
	f.Fuzz(func(t *testing.T, a, b string) {
		if a, b := request(a), request(b); !same(rules, a, b) && len(rules.Differences(a, b)) == 0 {
			t.Error("the keys differ, and no difference is found")
		}
	})
}

// FuzzDigest checks the digest against the JSON library's canonical form.
func FuzzDigest(f *testing.F) {
	f.Add(`{"a":[1.0,"\u00e9\"",{}],"b":{"c":null}}`, `{"b":{"c":null},"a":[1,"é\"",{ }]}`)
	f.Add(`[["a"],"b"]`, `[["a","b"]]`)
	f.Add(`{"a":"1","b":true}`, `{"a":1,"b":"true"}`)
	canonical := func(text string) ([]byte, error) {
		return jsontext.AppendFormat(nil, text, jsontext.ReorderRawObjects(true), jsontext.CanonicalizeRawFloats(true))
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		aDigest, _, aOK := appendDigest(nil, []byte(a))
		bDigest, _, _ := appendDigest(nil, []byte(b))
		aText, aErr := canonical(a)
		bText, bErr := canonical(b)
		if aOK && !json.Valid([]byte(a)) || !aOK && aErr == nil && !TooDeep([]byte(a)) {
			t.Fatalf("digested = %v, but the library says %v", aOK, aErr)
		}
		if !aOK || aErr != nil || bErr != nil {
			return
		}
		if bytes.Equal(aDigest, bDigest) && !bytes.Equal(aText, bText) {
			t.Fatal("different values have one digest")
		}
		// The library also folds -0 into 0, and overflows into the largest float.
		if again, _, _ := appendDigest(nil, aText); !bytes.Equal(aDigest, again) && !strings.Contains(a, "-0") && !bytes.Contains(aText, []byte("e+308")) {
			t.Fatal("one value has two digests")
		}
	})
}
