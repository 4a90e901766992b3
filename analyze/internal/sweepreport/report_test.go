package sweepreport

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/plan/sweep/sweeptest"
	"github.com/tooltape/tooltape/internal/render"
)

func TestPlantedEffectIsMarked(t *testing.T) {
	s := record(t, sweeptest.Catalog(17, 4, 4), confused, sweep.Default()).grade(t, Options{Prices: plan.OnePrice(&plan.Price{Input: 0.15, Output: 0.6})})
	report := s.Report()
	if len(s.Items) != 2176 {
		t.Fatalf("%d items", len(s.Items))
	}
	for _, e := range report.JSON().(*summary).Effects {
		planted := e.Metric == accuracy.Name && e.Contrast == "distinct − near"
		// Each table may have a false alarm one time in twenty, and these answers give one.
		byChance := e.Metric == accuracy.Name && e.Axis == "cue" && e.Slice["count"] == "16"
		if e.Marked != (planted || byChance) {
			t.Errorf("%s, %s in %v: marked is %t at p = %g", e.Metric, e.Contrast, e.Slice, e.Marked, *e.P)
		}
		if truth := 0.95 * 0.3; planted && e.Slice == nil && (*e.Low > truth || *e.High < truth) {
			t.Errorf("the interval %g to %g misses the planted %g", *e.Low, *e.High, truth)
		}
	}
	var text bytes.Buffer
	if err := report.Write(&text, "text"); err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, "sweep/default.txt", text.Bytes())
}

func TestEffectsPairItems(t *testing.T) {
	// Only the first five targets are ever right, and only they have lists of 16.
	// Pooling instead of pairing would make a longer list seem to help.
	var good []string
	s := summaryOf(record(t, small(), func(it sweep.Item, l sweep.Layout) reply {
		if len(good) < 5 && !slices.Contains(good, it.Target) {
			good = append(good, it.Target)
		}
		if slices.Contains(good, it.Target) {
			return right(it, l)
		}
		return reply{call: l.Names[l.Neighbours[0]]}
	}, levels(20, 4), levels(5, 16)).grade(t, Options{}))
	if !slices.ContainsFunc(s.Effects, func(e *effect) bool { return e.Contrast == "4 − 16 tools" && e.Pairs == 30 }) {
		t.Error("the effect of count is not on 30 pairs")
	}
	for _, e := range s.Effects {
		if *e.Difference != 0 {
			t.Errorf("%s, %s in %v is %g", e.Metric, e.Contrast, e.Slice, *e.Difference)
		}
	}
}

func TestSuspectsFailEvenAlone(t *testing.T) {
	var targets []string
	s := summaryOf(record(t, small(), func(it sweep.Item, l sweep.Layout) reply {
		if !slices.Contains(targets, it.Target) {
			targets = append(targets, it.Target)
		}
		if rank := len(targets); rank == 1 && it.Cue == "implied" || rank == 2 && it.Count > 1 || rank == 3 && it.Count == 1 {
			return reply{text: "No."}
		}
		return right(it, l)
	}, levels(4, 1, 4)).grade(t, Options{}))
	if len(s.Suspects) != 1 || s.Suspects[0].Target != targets[0] || s.Suspects[0].Cue != "implied" || s.Suspects[0].Answers != 4 {
		t.Errorf("got %+v", s.Suspects)
	}
}

func TestTranscriptsPutFailuresFirst(t *testing.T) {
	s := record(t, small(), confused, levels(5, 1, 8)).grade(t, Options{})
	blocks := s.Report().Page().Blocks
	transcripts := blocks[len(blocks)-1].(render.Transcripts)
	firstPass := slices.IndexFunc(transcripts.Entries, func(e render.Transcript) bool { return e.Tone == render.Good })
	if len(transcripts.Entries) != len(s.Items) || firstPass < 1 || firstPass != len(summaryOf(s).Failures) {
		t.Errorf("%d transcripts of %d items; the first pass is at %d", len(transcripts.Entries), len(s.Items), firstPass)
	}
}

const hostile = "=cmd|' /C calc'!A0 </script> **bold** [a](http://b.example) @octocat #12\r\x1b[31mred\u202e\n# heading"

func TestGolden(t *testing.T) {
	single := levels(2, 4)
	single.Similarities, single.Cues = []string{"near"}, []string{"literal"}
	everyAxis := levels(3, 1, 4, 8, 32)
	everyAxis.Similarities, everyAxis.Densities, everyAxis.Descriptions = []string{"near", "distinct"}, sweep.Densities, []string{"clean", "bare"}
	always := func(r reply) script { return func(sweep.Item, sweep.Layout) reply { return r } }

	twice := levels(3, 1, 4, 8, 16)
	twice.Trials, twice.Similarities, twice.Cues = 2, []string{"near", "distinct"}, []string{"literal"}
	partial := record(t, small(), func(it sweep.Item, l sweep.Layout) reply {
		if it.Count == 16 || it.Count == 8 && luck(it, 4) < 0.3 {
			return reply{missing: true}
		}
		return confused(it, l)
	}, twice)
	for _, e := range partial.exchanges[len(partial.exchanges)/2:] {
		e.Run = 2
	}
	partial.exchanges = append(partial.exchanges, &cassettes.Exchange{Case: "other", Run: 2, Response: cassettes.Response{Status: 200}})

	forced := record(t, small(), right, levels(5, 1, 4, 8))
	forced.plan.Settings.ExtraBody = json.RawMessage(`{"tool_choice":"required"}`)

	n := 0
	single.Limit = 3
	rude := record(t, small(), func(sweep.Item, sweep.Layout) reply {
		n++
		return []reply{{text: hostile}, {call: hostile}, failing(500, hostile, "")}[n%3]
	}, single)
	rude.plan.Settings.Model = "a|b\x1b[2J"

	for name, c := range map[string]struct {
		fixture *fixture
		formats []string
	}{
		"partial":    {partial, []string{"text", "markdown"}},
		"every-axis": {record(t, small(), confused, everyAxis), []string{"text"}},
		"forced":     {forced, []string{"text"}},
		"control":    {record(t, small(), confused, levels(0, 1)), []string{"text", "markdown"}},
		"errors":     {record(t, small(), always(failing(503, "overloaded", "")), levels(2, 1, 4)), []string{"text"}},
		"no-calls":   {record(t, small(), always(reply{text: "<tool_call>"}), levels(2, 1, 4)), []string{"text"}},
		"empty":      {record(t, small(), always(reply{missing: true}), single), []string{"text", "json"}},
		"hostile":    {rude, []string{"text", "markdown", "json", "csv", "junit"}},
	} {
		all := written(t, c.fixture.grade(t, Options{}))
		for _, format := range c.formats {
			extension := map[string]string{"text": "txt", "markdown": "md", "json": "json", "csv": "csv", "junit": "xml"}[format]
			testenv.Golden(t, "sweep/"+name+"."+extension, all[format])
		}
		for format, out := range all {
			if format != "page" && (bytes.ContainsAny(out, "\r\x1b\u202e") || bytes.Contains(out, []byte("NaN"))) {
				t.Errorf("%s as %s holds a control character or NaN", name, format)
			}
		}
		for line := range strings.Lines(string(all["text"])) {
			if uniseg.StringWidth(line) > 80 {
				t.Errorf("%s is too wide: %s", name, line)
			}
		}
	}
}

// BenchmarkReport grades sweeps of the built-in catalog whose answers are streams of 30 events.
func BenchmarkReport(b *testing.B) {
	event := func(delta, end string) string {
		return fmt.Sprintf(`data: {"id":"chatcmpl-0123456789abcdefghijklmnopqrs","object":"chat.completion.chunk","created":1700000000,`+
			`"model":"scripted","system_fingerprint":"fp_0123456789","choices":[{"index":0,"delta":%s,"finish_reason":%s}]}`+"\n\n", delta, end)
	}
	streamed := func(it sweep.Item, l sweep.Layout) reply {
		r := confused(it, l)
		if r.call != "" {
			r.body = event(`{"tool_calls":[{"index":0,"id":"c","function":{"name":"`+r.call+`","arguments":"{"}}]}`, "null") +
				strings.Repeat(event(`{"tool_calls":[{"index":0,"function":{"arguments":" "}}]}`, "null"), 27) +
				event(`{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]}`, `"tool_calls"`) + "data: [DONE]\n\n"
		}
		return r
	}
	for _, size := range []struct{ limit, trials int }{{0, 5}, {sweep.AllTargets, 1}, {0, 20}} {
		l := sweep.Default()
		l.Limit, l.Trials = size.limit, size.trials
		b.Run(fmt.Sprintf("limit=%d,trials=%d", l.Limit, l.Trials), func(b *testing.B) {
			f := record(b, catalog.Builtin(), streamed, l)
			for b.Loop() {
				if err := f.grade(b, Options{}).Report().Write(io.Discard, "markdown"); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(len(f.exchanges)), "items")
		})
	}
}
