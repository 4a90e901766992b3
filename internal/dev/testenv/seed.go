package testenv

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check runs a property test with a fixed seed, so that every run gives the same
// result. Pass -rapid.seed to try another seed.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
