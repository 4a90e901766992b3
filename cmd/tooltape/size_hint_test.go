package main

import (
	"encoding/hex"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["bigreply"] = bigReply }

// bigreply FILE BYTES repeated|random writes rules for a provider that gives long replies.
func bigReply(ts *testscript.TestScript, _ bool, args []string) {
	size, err := strconv.Atoi(args[1])
	ts.Check(err)
	text := strings.Repeat("la", size/2)
	if args[2] == "random" {
		noise := make([]byte, size/2)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		text = hex.EncodeToString(noise)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("- {text: x"+text+"}\n"), 0o644))
}
