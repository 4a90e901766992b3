package result

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/analyze/internal/stats"
	"github.com/tooltape/tooltape/internal/exitcode"
)

func TestCheck(t *testing.T) {
	metrics := map[string]Metric{"pass": {Count: stats.Count{K: 9, N: 10}}, "empty": {}}
	for _, c := range []struct {
		report Report
		least  map[string]float64
		code   int
		text   string
	}{
		{Report{Metrics: metrics}, map[string]float64{"pass": 0.9}, 0, ""},
		{Report{Metrics: metrics}, map[string]float64{"pass": 0.91}, 1, "pass is 90.0% (9/10), below 0.91"},
		{Report{Metrics: metrics}, map[string]float64{"empty": 0}, 1, "nothing to count"},
		{Report{Metrics: metrics}, map[string]float64{"pas": 0.5}, 2, "this report has empty, pass"},
		{Report{Metrics: metrics, Gaps: "1 row is stale"}, map[string]float64{"pass": 0.5}, 1, "1 row is stale"},
		{Report{Metrics: metrics, Gaps: "1 row is stale"}, nil, 0, ""},
		{Report{}, map[string]float64{"pass": 0.5}, 2, "--suite"},
	} {
		if err := c.report.Check(c.least); exitcode.Code(err) != c.code || err != nil && !strings.Contains(exitcode.Message(err), c.text) {
			t.Errorf("%v: got %v", c.least, err)
		}
	}
}

func TestJSONHoldsNoControlCharacters(t *testing.T) {
	const text = "a\x1b\u009b\x7f\u202e é 😀"
	report := Report{JSON: func() any { return text }}
	var out bytes.Buffer
	if err := report.Write(&out, "json"); err != nil {
		t.Fatal(err)
	}
	var got string
	if err := json.Unmarshal(out.Bytes(), &got); err != nil || got != text || strings.ContainsAny(out.String(), "\x1b\u009b\x7f\u202e") {
		t.Errorf("wrote %q, %v", out.String(), err)
	}
	if report.Write(io.Discard, "csv") == nil {
		t.Error("a report without rows was written as CSV")
	}
}
