package scrub

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"testing"
)

const secret = "s3cret/with+odd=signs"

func TestCredentialsAreLearnedFromTheRequest(t *testing.T) {
	basic := base64.StdEncoding.EncodeToString([]byte("user:" + secret))
	for name, value := range map[string]string{
		"Authorization": "Bearer " + secret, "Proxy-Authorization": "Basic " + basic, "X-Api-Key": secret, "Api-Key": secret,
		"X-Goog-Api-Key": secret, "X-Amz-Security-Token": secret, "Helicone-Auth": "Bearer " + secret, "Cookie": "a=b; session=" + secret,
	} {
		s := New(&url.URL{}, http.Header{name: {value}}, nil)
		for _, echo := range []string{secret, url.QueryEscape(secret), `s3cret\/with+odd=signs`} {
			if got := s.Text("<" + echo + ">"); got != "<"+Placeholder+">" {
				t.Errorf("%s: %s became %s", name, echo, got)
			}
		}
		if kept := s.RequestHeader(http.Header{name: {value}}); len(kept) > 0 {
			t.Errorf("kept %v", kept)
		}
	}
}

func TestOtherTextIsLeftAlone(t *testing.T) {
	s := New(&url.URL{}, http.Header{"Authorization": {"Bearer test"}, "Idempotency-Key": {"0123456789abcdefgh"}}, nil)
	const text = "a test of 0123456789abcdefgh and sk-ant-REDACTED"
	if got := s.Text(text); got != text {
		t.Errorf("got %s", got)
	}
}

func TestURL(t *testing.T) {
	escaped := url.QueryEscape(secret)
	u, _ := url.Parse("https://me:pw@host/v1?KEY=" + escaped + "&api-version=1&page_token=p&access_token=t&echo=" + escaped)
	s := New(u, nil, nil)
	const want = "https://host/v1?api-version=1&page_token=p&echo=" + Placeholder
	if got := s.URL(u).String(); got != want {
		t.Errorf("got %s", got)
	}
	if got := s.ResponseHeader(http.Header{"Location": {u.String()}, "Set-Cookie": {"a=b"}}); len(got) != 1 || got.Get("Location") != want {
		t.Errorf("got %v", got)
	}
}
