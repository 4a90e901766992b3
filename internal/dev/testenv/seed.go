package testenv

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check runs a property test from a fixed seed, so that it fails always or
// never. -rapid.seed tries another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
