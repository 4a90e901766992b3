package analyze

import (
	"github.com/tooltape/tooltape/analyze/internal/blame"
	"github.com/tooltape/tooltape/cassettes"
)

// Blame prepares the inquiry of "tooltape blame" into two recordings of a suite.
// Like the rest of this package it sends nothing: the command gets the rows that
// the inquiry asks for. The result's type is internal, and its methods may change.
func Blame(base, other *cassettes.Recording) (*blame.Inquiry, error) { return blame.New(base, other) }
