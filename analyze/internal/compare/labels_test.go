package compare

import (
	"strings"
	"testing"
)

func TestLabels(t *testing.T) {
	for names, want := range map[string]string{
		"/home/a/evals/before.yaml after.yaml.zst":   "before|after",
		"/tmp/x/main/evals/r.yaml /tmp/x/pr/evals/r": "main|pr",
		"/srv/ci/main/run.yaml run.yaml":             "main|run",
		"a/run.yaml b/run.yaml other.har":            "a/run|b/run|other",
		"/dev/fd/63 evals/run.yaml":                  "base|run",
		"/dev/fd/63 /dev/fd/62 /dev/stdin":           "base|other|other (2)",
		"/home/a/run.yaml /home/a/run.yaml":          "run|run (2)",
		"run.yaml@2 run.yaml":                        "run@2|run",
		"tapes/old/ tapes/new/":                      "old|new",
		"my-routing-main my-routing-pr":              "main|pr",
		"run-1 run-2":                                "run-1|run-2",
	} {
		if got := strings.Join(Labels(strings.Fields(names)), "|"); got != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}
