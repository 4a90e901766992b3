package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// ListCrowd returns the tools of the other servers among which a suite is to run.
// It tells announce what the user should know, such as which commands a config runs.
func ListCrowd(ctx context.Context, own *suite.Suite, others []suite.Other, announce func(message string)) ([]suite.ForeignTool, error) {
	var tools []suite.ForeignTool
	for _, other := range others {
		listings, err := listOther(ctx, other, announce)
		if err != nil && other.Line > 0 { // the source is named in a suite
			err = fmt.Errorf("%s: others: %w", other.Position, err)
		}
		if err != nil {
			return nil, err
		}
		for _, listing := range listings {
			server := cmp.Or(other.Name, listing.Name, "mcp")
			if isOwnServer(own, server, listing) {
				announce(server + " is the suite's own server, so it is left out of the crowd.")
				continue
			}
			for _, warning := range listing.Warnings {
				announce(fmt.Sprintf("warning: %s: %s", server, warning))
			}
			for _, tool := range listing.Tools {
				tools = append(tools, suite.ForeignTool{Server: server, Tool: tool})
			}
		}
	}
	if len(tools) == 0 {
		return nil, errors.New("the crowd is empty; name a server other than the suite's own")
	}
	return tools, nil
}

func listOther(ctx context.Context, other suite.Other, announce func(string)) ([]*Listing, error) {
	switch {
	case other.IsBuiltin():
		return []*Listing{{Name: suite.Builtin, Tools: sweep.New(catalog.Builtin()).AllTools()}}, nil
	case other.File != "":
		return ListFile(ctx, suite.ResolvePath(other.Root, other.File), announce)
	}
	listing, err := List(ctx, &other.Server, other.Root)
	return []*Listing{listing}, err
}

// isOwnServer reports whether a listing is that of the suite's server. A client's
// config often has it, and copies of the suite's tools would take half of its cases.
func isOwnServer(own *suite.Suite, name string, listing *Listing) bool {
	toolNames := lists.Map(listing.Tools, func(t catalog.Tool) string { return t.Name })
	sameNames := slices.Equal(toolNames, own.ServerToolNames())
	// Two different servers may well each have a single tool named "search".
	sameTools := sameNames && (len(toolNames) > 1 || listing.Tools[0].Description == own.Tools[0].Description)
	// A config may run another version of the server, with some other tools.
	sharesTool := slices.ContainsFunc(toolNames, func(tool string) bool { return slices.Contains(own.ServerToolNames(), tool) })
	return sameTools || (sharesTool && strings.EqualFold(name, own.Server))
}
