package analyze_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/wire"
)

// swept is a sweep of the built-in catalog against a scripted provider. Its
// requests are left empty, since a sweep is graded by its tags and its plan.
func swept(t *testing.T, levels sweep.Levels, script func(sweep.Item, sweep.Layout) fakeprovider.Reply) *cassettes.Recording {
	t.Helper()
	c := catalog.Builtin()
	g := sweep.New(c)
	items, err := g.Items(levels)
	check(t, err)
	var exchanges []*cassettes.Exchange
	for _, it := range items {
		request := cassettes.Request{Method: "POST", URL: "http://127.0.0.1:1/v1/chat/completions", Body: []byte(`{"model":"scripted","messages":[]}`)}
		got := httptest.NewRecorder()
		fakeprovider.New(func(wire.Prompt, *http.Request) fakeprovider.Reply { return script(it, g.Layout(it)) }).
			ServeHTTP(got, httptest.NewRequest(request.Method, request.URL, bytes.NewReader(request.Body)))
		exchanges = append(exchanges, &cassettes.Exchange{
			Case: it.Case(), Rep: it.Rep(), Request: request, Response: cassettes.Response{Status: got.Code, Body: got.Body.Bytes()},
		})
	}
	manifest, err := json.Marshal(plan.Plan{
		Settings: plan.Settings{API: "chat", Model: "scripted"},
		Sweep:    &plan.Sweep{Grids: []sweep.Levels{levels}, Catalog: c, CatalogSHA256: c.SHA256()},
	})
	check(t, err)
	return &cassettes.Recording{Name: "sweep", Manifest: cassettes.Manifest{Plan: manifest}, Exchanges: func(yield func(*cassettes.Exchange, error) bool) {
		for _, e := range exchanges {
			if !yield(e, nil) {
				return
			}
		}
	}}
}
