package proxy_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/proxy"
)

type stubTransport struct{ body io.ReadCloser }

func (s stubTransport) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: s.body}, nil
}

func TestATransportNeedNotSetHeadersLengthOrBody(t *testing.T) {
	for want, body := range map[string]io.ReadCloser{said(1): io.NopCloser(strings.NewReader(said(1))), "": nil} {
		t.Run("", func(t *testing.T) {
			b := newBench(t, counting())
			r := b.record(proxy.Options{Transport: stubTransport{body}})
			r.expect(want, ask("hi"))
			r.finish()
			b.replay(proxy.Options{}).expect(want, ask("hi"))
			b.expectPaid(0)
		})
	}
}
