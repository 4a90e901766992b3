package plan

import (
	"fmt"
	"strings"
	"testing"
)

func TestSentSchema(t *testing.T) {
	for _, c := range []struct{ name, api, schema, want string }{
		{"no parameters", "chat", `{"type":"object"}`, `{"type":"object","properties":{}}`},
		{"no parameters at Anthropic", "anthropic", `{}`, `{"type":"object","properties":{}}`},
		{
			"nested objects", "responses",
			`{"type":"object","properties":{"a":{"type":["object","null"]},"b":{"type":"object","additionalProperties":{"type":"string"}}}}`,
			`{"type":"object","properties":{"a":{"type":["object","null"],"properties":{},"additionalProperties":true},"b":{"type":"object","additionalProperties":{"type":"string"},"properties":{}}}}`,
		},
		{
			"Anthropic takes nested objects as they are", "anthropic",
			`{"type":"object","properties":{"a":{"type":"object"}}}`,
			`{"type":"object","properties":{"a":{"type":"object"}}}`,
		},
		{
			"a union", "chat",
			`{"oneOf":[{"properties":{"action":{"const":"renew"},"weeks":{}},"required":["action","weeks"]},{"properties":{"action":{"const":"cancel"}},"required":["action"]}]}`,
			`{"properties":{"action":{"anyOf":[{"const":"renew"},{"const":"cancel"}]},"weeks":{}},"required":["action"],"type":"object"}`,
		},
		{
			"allOf requires what any part does", "anthropic",
			`{"type":"object","required":["c"],"allOf":[{"properties":{"a":{"minimum":1}},"required":["a"]},{"properties":{"a":{"maximum":2}}}]}`,
			`{"type":"object","required":["c","a"],"properties":{"a":{"allOf":[{"minimum":1},{"maximum":2}]}}}`,
		},
		{
			"one branch does not narrow a shared property", "chat",
			`{"type":"object","properties":{"a":{"type":"string"}},"anyOf":[{"properties":{"a":{"const":"x"}}},{"required":["a"]}]}`,
			`{"type":"object","properties":{"a":{"type":"string"}}}`,
		},
		{
			"branches by reference, with a loop", "chat",
			`{"$defs":{"A":{"properties":{"k":{"const":1}},"required":["k"],"$ref":"#/$defs/A"}},"anyOf":[{"$ref":"#/$defs/A"},{"oneOf":[{"properties":{"k":{"const":2}},"required":["k"]}]}]}`,
			`{"$defs":{"A":{"properties":{"k":{"const":1}},"required":["k"],"$ref":"#/$defs/A"}},"properties":{"k":{"anyOf":[{"const":1},{"const":2}]}},"required":["k"],"type":"object"}`,
		},
		{
			"a reference into a branch", "chat",
			`{"anyOf":[{"properties":{"a":{"type":"string"},"b":{"$ref":"#/anyOf/0/properties/a"}}}]}`,
			`{"$defs":{"anyOf-0":{"properties":{"a":{"type":"string"},"b":{"$ref":"#/$defs/anyOf-0/properties/a"}}}},"properties":{"a":{"type":"string"},"b":{"$ref":"#/$defs/anyOf-0/properties/a"}},"type":"object"}`,
		},
	} {
		if got := string(Settings{API: c.api, Revision: Revision2}.SentSchema([]byte(c.schema))); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestBranchesThatDoubleStaySmall(t *testing.T) {
	defs := []string{`"d0":{"properties":{"a":{"const":0}}}`}
	for i := 1; i <= 60; i++ {
		defs = append(defs, fmt.Sprintf(`"d%[1]d":{"$ref":"#/$defs/d%[2]d","anyOf":[{"$ref":"#/$defs/d%[2]d"},{"properties":{"a":{"const":%[1]d}}}]}`, i, i-1))
	}
	schema := `{"allOf":[{"$ref":"#/$defs/d60"}],"$defs":{` + strings.Join(defs, ",") + `}}`
	if sent := (Settings{Revision: Revision2}).SentSchema([]byte(schema)); len(sent) > 1<<20 {
		t.Errorf("the schema grew to %d bytes", len(sent))
	}
}
