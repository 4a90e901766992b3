package scrub

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestParametersAreJudgedByWholeWords(t *testing.T) {
	const long = "0123456789abcdef"
	credentials := "tavilyApiKey=x private_token=x refresh_token=x app_key=x jwt=x APIKey=x APIkey=x apikey=x serpapikey=x api_key_v2=x " +
		"client-secret=x X-Amz-Credential=x X-Amz-Security-Token=x AWSAccessKeyId=x auth=x AUTHKEY=x sig=x key=" + long + " maps_key=" + long
	others := "keyword=x author=x monkey=x key=red issue_key=AB-1 token_type=x max_tokens=5 design=x pageToken=" + long +
		" next_page_token=" + long + " continuation-token=" + long + " $skiptoken=" + long + " idempotency_key=" + long
	for want, pairs := range map[bool]string{true: credentials, false: others} {
		for pair := range strings.FieldsSeq(pairs) {
			u := &url.URL{RawQuery: pair}
			s := New(u, nil, nil)
			s.KeepShortKey()
			if removed := s.URL(u).RawQuery == ""; removed != want {
				t.Errorf("%s: removed is %v", pair, removed)
			}
		}
	}
}

func TestLinksLoseTheirCredentials(t *testing.T) {
	got := New(new(url.URL), nil, nil).ResponseHeader(http.Header{
		"Location": {"https://app/back#access_token=abc&state=1"},
		"Link":     {`<https://host/?page=2&private_token=abc>; rel="next"`},
	})
	if got.Get("Location") != "https://app/back#access_token="+Placeholder+"&state=1" || strings.Contains(got.Get("Link"), "abc") {
		t.Errorf("got %v", got)
	}
}

// In these bodies, GONE must be replaced, and everything else must stay as it is.
var (
	requestBodies = []string{
		`{"tools":[{"type":"mcp","authorization":"GONE","headers":{"X-Team":"GONE","Authorization":"GONE"},"server_url":"https://h/mcp?tavilyApiKey=GONE\u0026v=1"}]}`,
		` {"mcp_servers": [{"name": "a", "authorization_token": "GONE"}], "max_tokens": 5, "prompt_cache_key": "KEPT"}`,
		`{"data_sources":[{"parameters":{"index_name":"KEPT","authentication":{"type":"api_key","key":"GONE"},"embedding_dependency":{"authentication":{"key":"GONE"}}}}]}`,
		`{"mcp_servers":[{"url":"https://KEPT:GONE@h:8443/mcp"},{"url":"https://h:8443/KEPT@1"}],"input":"https://u:KEPT@h/"}`,
		`{"dataSources":[{"parameters":{"key":"GONE","connectionString":"GONE"}}]}`,
		`{"tools":[{"container":{"network_policy":{"domain_secrets":[{"name":"KEPT","value":"GONE"}]}}},{"filters":{"key":"KEPT","value":"KEPT"}}]}`,
		`{"api_key":"GONE","provider":{"apiKey":"GONE"},"extra_headers":{"X-Api-Key":"GONE","X-Title":"KEPT"},"key":"KEPT","code":"KEPT"}`,
		`{"grant_type":"password","username":"KEPT","password":"GONE","client_secret":"GONE"}`,
		`grant_type=authorization_code&code=GONE&client_id=KEPT&client_secret=GONE&code_verifier=GONE`,
		`{"input":[{"content":[{"image_url":"https://b/a.png?X-Amz-Expires=60&X-Amz-Signature=GONE"}]}]}`,
		`{"messages":[{"content":"https://h/?token=KEPT"},{"content":"{\"api_key\":\"KEPT\"}"},{"content":[{"input":{"api_key":"KEPT","url":"https://h/?sig=KEPT"}}]}]}`,
		`{"tools":[{"parameters":{"properties":{"headers":{"type":"object"},"api_key":{"default":"KEPT"}}}}]}`,
		`{"method":"tools/call","params":{"arguments":{"access_token":"KEPT"}}}`,
	}
	answerBodies = []string{
		`{"access_token":"GONE","token_type":"Bearer","refresh_token":"GONE","id_token":"GONE"}`,
		`{"tools":[{"server_url":"https:\/\/u:GONE@h\/mcp"}]}`,
		`access_token=GONE&scope=KEPT`,
		`{"client_secret":{"value":"GONE"},"tools":[{"headers":{"A":"GONE"},"server_url":"https://h/?apiKey=GONE"}]}`,
		`{"data":[{"url":"https:\/\/b\/a.png?sp=r&sig=GONE"}],"next":"https://h/?pageToken=KEPT"}`,
		`{"content":[{"type":"tool_use","input":{"access_token":"KEPT","url":"https://h/?sig=KEPT"}}]}`,
	}
)

func TestCredentialFields(t *testing.T) {
	sent := strings.NewReplacer("GONE", "gone0123456789abcdef", "KEPT", "kept0123456789abcdef")
	saved := strings.NewReplacer("GONE", Placeholder, "KEPT", "kept0123456789abcdef")
	check := func(bodies []string, clean func(*Scrubber, []byte) []byte) {
		for _, body := range bodies {
			if got := clean(New(new(url.URL), nil, nil), []byte(sent.Replace(body))); string(got) != saved.Replace(body) {
				t.Errorf("%s became\n%s", body, got)
			}
		}
	}
	check(requestBodies, (*Scrubber).RequestBody)
	check(answerBodies, (*Scrubber).Answer)
}

func TestAnAnswerCannotRepeatAField(t *testing.T) {
	s := New(new(url.URL), nil, nil)
	s.RequestBody([]byte(`{"tools":[{"authorization":"Bearer 0123456789abcdef","headers":{"Accept":"application/json"}}]}`))
	got := s.Answer([]byte(`data: {"response":{"tools":[{"authorization":"abc"}]},"error":"0123456789abcdef is not application/json"}` + "\n\n"))
	want := `data: {"response":{"tools":[{"authorization":"` + Placeholder + `"}]},"error":"` + Placeholder + ` is not application/json"}` + "\n\n"
	if string(got) != want {
		t.Errorf("got %s", got)
	}
}

func FuzzFields(f *testing.F) {
	for _, body := range append(requestBodies, answerBodies...) {
		f.Add([]byte(body))
		f.Add([]byte(body[:len(body)/2]))
	}
	f.Add([]byte(`{"api_key":"a`))
	f.Add([]byte(`{"api_key":"`))
	f.Fuzz(func(t *testing.T, body []byte) {
		clean := WithoutFields(body)
		if json.Valid(body) && (!json.Valid(clean) || string(WithoutFields(clean)) != string(clean)) {
			t.Errorf("%s became %s", body, clean)
		}
		New(new(url.URL), nil, nil).Answer(Unsigned(body))
	})
}
