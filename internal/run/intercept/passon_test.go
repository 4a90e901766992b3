package intercept

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/fakenet"
)

func TestRefuseOthers(t *testing.T) {
	net := fakenet.New(t, http.NotFoundHandler())
	t.Setenv("HTTPS_PROXY", net.URL)
	t.Setenv("HTTP_PROXY", net.URL)
	in, err := New(nil, Options{RefuseOthers: true}, false)
	if err != nil {
		t.Fatal(err)
	}
	handler := in.Handler("127.0.0.1:1", cassettes.Upstream{URL: "https://llm.test"}, nil)
	for _, r := range []*http.Request{
		httptest.NewRequest(http.MethodConnect, "docs.test:443", nil),
		httptest.NewRequest(http.MethodGet, "http://docs.test/", nil),
		httptest.NewRequest(http.MethodGet, "http://api.test:8080/", nil),
	} {
		answer := httptest.NewRecorder()
		if handler.ServeHTTP(answer, r); answer.Code != http.StatusForbidden {
			t.Errorf("%s %s got %d", r.Method, r.RequestURI, answer.Code)
		}
	}
	if got := in.Close().OtherHosts; !slices.Equal(got, []string{"api.test:8080", "docs.test"}) {
		t.Errorf("the other hosts are %q", got)
	}
	if asked := net.Asked(); len(asked) > 0 {
		t.Errorf("%q were passed on", asked)
	}
}
