package weburl

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]bool{
		"http://127.0.0.1:8080/v1": true, "HTTPS://a.example": true, "http://[::1]/mcp": true,
		"": false, "localhost:8080": false, "ftp://a.example": false, "http:///v1": false, "http://localhost:/mcp": false, "http://a b": false,
	} {
		if _, got := Parse(text); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}
