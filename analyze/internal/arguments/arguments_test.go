package arguments

import (
	"os"
	"path/filepath"
	"testing"
)

func TestProblem(t *testing.T) {
	const schema = `{"type":"object","required":["city"],"additionalProperties":false,
		"properties":{"city":{"type":"string"},"days":{"$ref":"#/$defs/days"}},"$defs":{"days":{"type":"integer"}}}`
	// If this were loaded, no arguments would meet it.
	outside := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(outside, []byte("false"), 0o644); err != nil {
		t.Fatal(err)
	}
	var checker Checker
	for _, c := range []struct{ schema, arguments, want string }{
		{schema, `{"city":"Oslo","days":3}`, ""},
		{schema, `{}`, "missing property 'city'"},
		{schema, `{"days":"3","city":1}`, "city: got number, want string; days: got string, want integer"},
		{schema, `{"city":"","c":1,"a":1,"b":1}`, "additional properties 'a', 'b', 'c' not allowed"},
		{schema, `{"city":`, "the arguments are not valid JSON"},
		{schema, `{} {}`, "the arguments are not valid JSON"},
		{``, `[]`, "the arguments are not a JSON object"},
		{`{"type":7}`, `{}`, ""},
		{`{"$ref":"file://` + filepath.ToSlash(outside) + `"}`, `{}`, ""},
	} {
		if got := checker.Problem([]byte(c.schema), c.arguments); got != c.want {
			t.Errorf("%s: got %q, want %q", c.arguments, got, c.want)
		}
	}
}
