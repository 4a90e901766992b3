package main

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rivo/uniseg"

	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/text/plain"
)

func jsonLines(t *testing.T, text string) (lines []map[string]any) {
	t.Helper()
	for line := range strings.Lines(text) {
		var fields map[string]any
		if err := json.Unmarshal([]byte(line), &fields); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		lines = append(lines, fields)
	}
	return lines
}

// The corpus's expected values come from the providers' own SDKs, or are
// model-labelled where an SDK cannot read the answer.
func TestShowOnTheCorpus(t *testing.T) {
	corpus := testenv.Corpus(t)
	expected := readText(t, corpus+"/expected.jsonl") + readText(t, corpus+"/expected-more.jsonl")
	byFile := map[string][]map[string]any{}
	for _, line := range jsonLines(t, expected) {
		file := line["file"].(string)
		delete(line, "file")
		delete(line, "oracle")
		byFile[file] = append(byFile[file], line)
	}
	if len(byFile) == 0 {
		t.Fatal("the corpus expects nothing")
	}
	for file, want := range byFile {
		t.Run(file, func(t *testing.T) {
			show := func(args ...string) string {
				stdout, stderr, code := tooltape(append([]string{"show", filepath.Join(corpus, file)}, args...)...)
				if code != 0 {
					t.Fatalf("exit code %d: %s", code, stderr)
				}
				return stdout
			}
			var got []map[string]any
			text := show()
			for i, line := range jsonLines(t, show("--format", "json")) {
				if text += show(strconv.Itoa(i)); line["dialect"] != nil {
					delete(line, "found") // The corpus has no expected value for it.
					got = append(got, line)
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			for line := range strings.Lines(text) {
				if uniseg.StringWidth(line) > plain.Width {
					t.Errorf("too wide: %s", line)
				}
			}
		})
	}
}
