package sweepreport

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/history"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/wire"
)

// change names the part of a recorded request that the catalog in use would
// build differently. It returns "" if the request would be the same.
func (s *Sweep) change(it sweep.Item, asked wire.Prompt) string {
	tools, query := s.grid.Tools(it), s.grid.Layout(it).Query
	differ := func(same func(catalog.Tool, wire.Tool) bool) bool { return !slices.EqualFunc(tools, asked.Tools, same) }
	switch {
	case differ(func(a catalog.Tool, b wire.Tool) bool { return a.Name == b.Name }):
		return "the tool list"
	case !slices.ContainsFunc(asked.Messages, func(m wire.Message) bool { return m.Text == query }):
		return "the query"
	case differ(func(a catalog.Tool, b wire.Tool) bool { return a.Description == b.Description }):
		return "a description"
	case differ(func(a catalog.Tool, b wire.Tool) bool { return sameJSON(a.Parameters, b.Parameters) }):
		return "a tool's parameters"
	case !sameHistory(s.grid.History(it), asked.Messages):
		return "an earlier request"
	}
	return ""
}

// sameHistory reports whether a request's messages begin with the planned earlier ones.
func sameHistory(planned []history.Message, asked []wire.Message) bool {
	asked = lists.Filter(asked, func(m wire.Message) bool { return m.Role == wire.User || m.Role == wire.Assistant })
	if len(asked) < len(planned) {
		return false
	}
	sameCall := func(a history.Call, b wire.Call) bool {
		return a.Tool == b.Name && sameJSON(a.Arguments, []byte(b.Arguments))
	}
	return slices.EqualFunc(planned, asked[:len(planned)], func(a history.Message, b wire.Message) bool {
		return cmp.Or(a.User, a.Assistant) == b.Text && slices.EqualFunc(a.Calls, b.Calls, sameCall)
	})
}

// sameJSON reports whether a and b are equal apart from spacing and key order.
func sameJSON(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	x, y := jsontext.Value(a).Clone(), jsontext.Value(b).Clone()
	return x.Canonicalize() == nil && y.Canonicalize() == nil && bytes.Equal(x, y)
}
