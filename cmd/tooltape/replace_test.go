package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["replace"] = replaceCommand }

// replace FILE OLD NEW edits the first OLD in a file. NEW may hold \n.
func replaceCommand(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+strings.ReplaceAll(args[2], `\n`, "\n")+after), 0o644))
}
