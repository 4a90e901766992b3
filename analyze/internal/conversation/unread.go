package conversation

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// addOther counts an exchange that is in no dialect.
func (l *Log) addOther(e *cassettes.Exchange) {
	l.Other++
	if title := modelcall.MCPTitle(e); title != "" {
		if l.MCP == nil {
			l.MCP = map[string]int{}
		}
		l.MCP[title]++
		return
	}
	url := wire.UnreadModelCall(e.Request.Method, e.Request.URL, e.Request.Body)
	if url == "" {
		return
	}
	if l.Unread == nil {
		l.Unread = map[string]int{}
	}
	l.Unread[url]++
}

// UnreadWarnings names the model calls that could not be read, so that nobody
// takes a report for the whole of what the models did.
func (l *Log) UnreadWarnings() []string {
	var warnings []string
	for _, url := range slices.Sorted(maps.Keys(l.Unread)) {
		warnings = append(warnings, fmt.Sprintf("Not graded or counted: %s to %s. That looks like a model's API, but tooltape cannot read it.",
			plain.Count(l.Unread[url], "request"), plain.Excerpt(url, 200)))
	}
	return warnings
}
