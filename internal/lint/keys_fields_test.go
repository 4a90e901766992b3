package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
)

func TestCredentialFieldsAreFound(t *testing.T) {
	finder := keyFinder{seen: map[string]bool{}}
	finder.scanExchange(&cassettes.Exchange{
		Request: cassettes.Request{
			URL:  "https://host/v1/messages?private_token=secret-a&pageToken=next",
			Body: []byte(`{"mcp_servers":[{"authorization_token":"secret-b"},{"authorization_token":"TOOLTAPE-REDACTED"}]}`),
		},
		Response: cassettes.Response{Body: []byte(`{"id_token":"secret-c"}`)},
	}, Position{})
	var names []string
	for _, finding := range finder.findings {
		names = append(names, strings.Fields(finding.Message)[0])
	}
	if strings.Join(names, " ") != "private_token authorization_token id_token" || strings.Contains(fmt.Sprint(finder.findings), "secret-") {
		t.Errorf("got %v", finder.findings)
	}
}
