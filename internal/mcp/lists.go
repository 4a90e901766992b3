package mcp

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// ListFile returns the listing in a saved tool list, named after the file, or
// that of each server in a client's config, named as the config names it.
//
// A config can run any command, so announce is told each one before it starts.
func ListFile(ctx context.Context, path string, announce func(message string)) ([]*Listing, error) {
	if !IsConfig(path) {
		listing, err := List(ctx, &suite.Server{File: path}, ".")
		if err != nil {
			return nil, err
		}
		listing.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		return []*Listing{listing}, nil
	}

	servers, err := ReadConfig(path)
	if err != nil {
		return nil, err
	}
	for _, server := range servers {
		if server.Command != nil {
			command := secrets{}.mask(plain.Command(server.Command...))
			announce(fmt.Sprintf("%s is a client's config, so this runs the command of %s: %s", path, server.Name, command))
		}
	}
	var listings []*Listing
	for _, server := range servers {
		listing, err := List(ctx, server.Server, server.Root)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, server.Name, err)
		}
		listing.Name = server.Name
		listings = append(listings, listing)
	}
	return listings, nil
}
