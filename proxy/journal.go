package proxy

import (
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/tape"
)

// A Source is a recording that can be played. Package store provides them.
type Source interface {
	Tape() *tape.Tape
}

// A Journal is a [Source] that can be recorded onto, such as a store's take.
type Journal interface {
	Source
	// Append returns once the entry is as safe as the journal can make it.
	Append(*cassettes.Manifest, *tape.Entry) error
	// Save replaces the cassette.
	Save(*tape.Tape) error
}

// file is the journal of a cassette that has no store: it keeps nothing until the end.
type file struct{ tape *tape.Tape }

func (f file) Tape() *tape.Tape { return f.tape }

func (file) Append(*cassettes.Manifest, *tape.Entry) error { return nil }

func (f file) Save(t *tape.Tape) error { return cassettes.Write(f.tape.Name, t.Recording()) }
