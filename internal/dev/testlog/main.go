// Testlog turns the output of go test -json back into that of plain go test,
// and then names each test that was skipped, which plain go test does not.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
)

type event struct {
	Action, Package, Test, Output string
}

func main() {
	if err := summarize(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "testlog:", err)
		os.Exit(1)
	}
}

func summarize(events io.Reader, w io.Writer) error {
	running := map[event][]string{} // each unfinished test's lines, by package and name
	var skipped []string
	passed := 0

	for decoder := json.NewDecoder(events); decoder.More(); {
		var e event
		if err := decoder.Decode(&e); err != nil {
			return err
		}
		test := event{Package: e.Package, Test: e.Test}
		switch {
		case e.Test == "":
			if e.Output != "PASS\n" {
				fmt.Fprint(w, e.Output)
			}
			continue
		case e.Action == "output":
			if !strings.HasPrefix(e.Output, "=== ") {
				running[test] = append(running[test], e.Output)
			}
			continue
		case e.Action == "pass":
			passed++
		case e.Action == "fail":
			fmt.Fprint(w, strings.Join(running[test], ""))
		case e.Action == "skip":
			skipped = append(skipped, e.Test+": "+skipReason(running[test]))
		default:
			continue
		}
		delete(running, test)
	}

	// A test that panicked or ran out of time never finishes.
	for _, lines := range running {
		fmt.Fprint(w, strings.Join(lines, ""))
	}
	fmt.Fprintf(w, "%d tests passed, %d skipped\n", passed, len(skipped))
	for _, line := range skipped {
		fmt.Fprintln(w, "skipped", line)
	}
	return nil
}

// skipReason returns the line before the closing "--- SKIP".
func skipReason(lines []string) string {
	if len(lines) < 2 {
		return "no reason given"
	}
	return strings.TrimSpace(lines[len(lines)-2])
}
