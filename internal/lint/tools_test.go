package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/catalog"
)

const fine = "Returns tomorrow's forecast for one city."

func TestToolRules(t *testing.T) {
	property := func(schema string) string { return `{"type":"object","properties":{"p":` + schema + `}}` }
	for _, c := range []struct{ name, description, schema, want string }{
		{"a", fine, "", ""},
		{"a", fine, `{"type":"OBJECT","properties":{"type":{"type":["string","null"],"pattern":"(?=a)"},"items":true}}`, ""},
		{"a", fine, property(`{"type":"object","default":{"type":"array"},"properties":{"odd name":{}}}`), ""},
		{"a", fine, `{"type":6,"properties":{"p":{"type":5}}}`, "an array without items"},
		{"a.b", fine, "", `error a.b: OpenAI and Anthropic reject the name "a.b"`},
		{"3d", fine, "", "Gemini rejects the name"},
		{strings.Repeat("a", 65), fine, "", "OpenAI rejects the name"},
		{"a b", fine, "", "OpenAI, Anthropic and Gemini reject the name"},
		{"a", fine, `{"type":"object","properties":{"max-age":{}}}`, `Gemini rejects the parameter name "max-age"`},
		{"a", fine, `{"type":"object","properties":{"$top":{}}}`, "Anthropic and Gemini reject the parameter name"},
		{"a", fine, `{"type":"string"}`, "(schema-root)"},
		{"a", fine, `{"type":"object","properties":{},"anyOf":[{"required":["p"]}]}`, "OpenAI and Anthropic reject anyOf at the top"},
		{"a", fine, `{"type":"object","properties":{},"not":{}}`, "OpenAI rejects not at the top"},
		{"a", fine, property(`{"anyOf":[{},{"type":"array"}]}`), "a, properties.p.anyOf[1]: OpenAI and Gemini reject an array without items"},
		{"a", fine, property(`{"type":"array","items":[{},{}]}`), "a list as items"},
		{"a", fine, property(`{"type":"str"}`), "properties.p.type: this is not valid JSON Schema: \"value must be one of 'array'"},
		{"a", fine, property(`"string"`), "got string, want boolean or object"},
		{"a", fine, property(`{"required":true}`), "got boolean, want array"},
		{"a", fine, `{"type":"object","properties":{},"required":null}`, "a, required: this is not valid JSON Schema"},
		{"a", fine, `{"type":"object","properties":null}`, "got null, want object"},
		{"a", fine, property(`{"minimum":"1"}`), "got string, want number"},
		{"a", fine, property(`{"enum":"x"}`), "got string, want array"},
		{"a", fine, property(`{"$ref":"#/$defs/gone"}`), "#/$defs/gone"},
		{"a", fine, property(`{"$ref":"other.json"}`), ""},
		{"a", fine, property(`{"type":"ARRAY","items":{},"maxItems":"3"}`), ""},
		{"a", fine, `{"type":"object"}`, "error a: OpenAI rejects an object without properties"},
		{"a", fine, property(`{"type":"object"}`), "warning a, properties.p: some servers reject an object without properties"},
		{"a", fine, property(`{"type":"object","additionalProperties":true}`), ""},
		{"a", " ", "", "warning a: there is no description"},
		{"getWeather", "Get the weather.", "", "(thin-description)"},
		{"weather", "查询城市的天气预报", "", ""},
	} {
		tool := catalog.Tool{Name: c.name, Description: c.description}
		if c.schema != "" {
			tool.Parameters = []byte(c.schema)
		}
		found := Server("s", []catalog.Tool{tool}, Options{Disable: []string{ruleUndescribedParameter}}).Findings
		if c.want == "" {
			expect(t, found)
		} else {
			expect(t, found, c.want)
		}
	}
}

func TestListRules(t *testing.T) {
	tools := []catalog.Tool{{Name: "a", Description: fine}, {Name: "a", Description: fine}, {Name: "b", Description: fine}}
	for i := range 126 {
		tools = append(tools, catalog.Tool{Name: fmt.Sprint("t", i), Description: fmt.Sprint(fine, i)})
	}
	expect(t, Server("s", tools, Options{}).Findings, "more than 128 tools in a request, and there are 129", "(duplicate-tool)", `the same as that of "a"`)

	r := Server("s", tools, Options{Providers: []string{"gemini"}, Disable: []string{"duplicate-tool"}})
	expect(t, r.Findings, "(same-description)")
	if r.Check(false) != nil || r.Check(true) == nil {
		t.Error("a warning should fail only a strict check")
	}
}

func TestPairsInAnyLanguage(t *testing.T) {
	for _, descriptions := range [][3]string{
		{"Lists a customer's open invoices.", "Sends mail.", "Lists a customer's paid invoices."},
		{"列出客户的未付发票", "发送电子邮件", "列出客户的已付发票"},
		{"Показывает открытые счета клиента", "Отправляет письмо", "показывает оплаченные счета клиента"},
	} {
		var tools []catalog.Tool
		for i, name := range []string{"listOpenInvoices", "mail", "ListPaidInvoices"} {
			tools = append(tools, catalog.Tool{Name: name, Description: descriptions[i]})
		}
		pairs := Server("s", tools, Options{}).Pairs
		if len(pairs) != 1 || pairs[0].Tools != [2]string{"ListPaidInvoices", "listOpenInvoices"} || pairs[0].Tier != "near" {
			t.Errorf("%s: %v", descriptions[0], pairs)
		}
	}
}

func TestCostIgnoresLayout(t *testing.T) {
	// {"name":"ab","description":"cd","parameters":{"type":"object"}} is 63 bytes.
	r := Server("s", []catalog.Tool{{Name: "ab", Description: "cd", Parameters: []byte("{\n        \"type\": \"object\"\n}")}}, Options{})
	if r.Tools[0] != (Cost{"ab", 16}) {
		t.Errorf("got %v", r.Tools)
	}
}

func TestJSONIsSafeToPrint(t *testing.T) {
	var out strings.Builder
	r := Server("s\u009b", []catalog.Tool{{Name: "a\u009b31m\u202e"}}, Options{})
	if err := r.Write(&out, "json"); err != nil {
		t.Fatal(err)
	}
	if got := out.String(); strings.ContainsAny(got, "\u009b\u202e") || !strings.Contains(got, `"a\u009b31m\u202e"`) {
		t.Errorf("got %q", got)
	}
}
