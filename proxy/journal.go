package proxy

import (
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/tape"
)

// A Source is a recording that a proxy can replay. Package store provides them.
type Source interface {
	Tape() *tape.Tape
}

// A Journal is a [Source] that a proxy can also record to, such as a store's take.
type Journal interface {
	Source
	// Append keeps one new exchange. It returns once the exchange is as safe
	// from a crash as the journal can make it.
	Append(*cassettes.Manifest, *tape.Entry) error
	// Save replaces the cassette with the final recording.
	Save(*tape.Tape) error
}

// A fileJournal records without a store. It writes nothing until Save, so a crash
// loses the run's exchanges.
type fileJournal struct{ tape *tape.Tape }

func (f fileJournal) Tape() *tape.Tape { return f.tape }

func (fileJournal) Append(*cassettes.Manifest, *tape.Entry) error { return nil }

func (f fileJournal) Save(t *tape.Tape) error { return cassettes.Write(f.tape.Name, t.Recording()) }
