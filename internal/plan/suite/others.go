package suite

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// Builtin names the built-in catalog as a source of foreign tools.
const Builtin = "builtin"

// An Other is a source of foreign tools: a server, a file, or the built-in catalog.
// The file may be a tool list or a client's config.
type Other struct {
	Server
	// Name, if set, replaces the name that the server or the file gives.
	Name string
	// Root is the folder in which the command runs, and against which the file is resolved.
	Root string
}

// IsBuiltin reports whether the source is the built-in catalog.
func (o Other) IsBuiltin() bool { return strings.EqualFold(o.File, Builtin) }

// ID identifies a source without reading it. It leaves out folders, which differ
// between machines, and hashes a command or a URL, which may hold a secret.
func (o Other) ID() string {
	switch {
	case o.IsBuiltin():
		return Builtin
	case o.File != "":
		return filepath.Base(o.File)
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", lists.Map(o.Command, filepath.Base), o.URL))
	return fmt.Sprintf("server-%.3x", sum)
}

// readOthers reads the sources of a crowd. They are relative to the suite's file
// and not to its root, so that every checkout meets the same crowd.
func (l *loader) readOthers(v value) {
	for _, item := range v.OneOrMore() {
		other := Other{Root: filepath.Dir(l.Path)}
		if item.IsMapping() {
			other.Server = *readServerFields(item, &other.Name, "command or url or file")
		} else {
			other.Server = Server{Position: item.At, File: item.NonBlank()}
		}
		l.Others = append(l.Others, other)
	}
}
