package leaderboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/analyze/internal/result"
	"github.com/tooltape/tooltape/analyze/internal/sweepreport"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

var metricLabels = map[string]string{
	"score": "Score", "accuracy_when_called": "Accuracy when called", "call_rate": "Call rate", "pass": "Pass rate",
}

// page builds the text, Markdown and HTML report.
func (b *board) page() *render.Document {
	d := &render.Document{
		Title: "Leaderboard",
		Subtitle: fmt.Sprintf("%s, ranked by %s on %s",
			plain.Count(len(b.Recordings), b.of.name), b.RankedBy, plain.Count(b.Shared, b.of.trialNoun)),
	}
	d.Add(render.Paragraph{Text: b.finding()}, b.ranking())
	d.Warn(b.Warnings)
	d.Add(render.Heading("Neighbours in the ranking"), render.List(lists.Map(b.Neighbours, (*neighbour).describe)))
	d.Add(render.Paragraph{Tone: render.Muted, Text: "Ranges are 95% intervals. Each p is from a paired test, " +
		"and is judged after Holm's correction."})
	d.Add(b.curves()...)
	d.Add(render.Heading("Cost and latency"), b.usageTable())
	if b.of == sweeps {
		score := render.Fact{Name: "Score", Value: "of all items, even those in error, the correct ones"}
		d.Add(render.Heading("Terms"), append(sweepreport.Terms(), score))
	}
	return d
}

// finding says who leads, by how much, and how sure that is. Like the ranking,
// it counts the shared trials.
func (b *board) finding() string {
	first, second := b.Recordings[0], b.Recordings[1]
	figure := fmt.Sprintf("a %s of %s", strings.ToLower(metricLabels[b.RankedBy]), render.Percent(first.Shared.Rate()))
	if b.unequal() {
		figure += " on the shared " + b.of.trialNoun + "s"
	}
	if second.Rank == 1 {
		leaders := lists.Filter(b.Recordings, func(e *Entry) bool { return e.Rank == 1 })
		return fmt.Sprintf("%s share first place, with %s.", plain.List(lists.Map(leaders, b.fullName), "and"), figure)
	}
	certainty := "could be chance"
	if b.Neighbours[0].Marked {
		certainty = "would seldom arise by chance"
	}
	return fmt.Sprintf("%s leads with %s, against %s for %s, a gap that %s.",
		b.fullName(first), figure, render.Percent(second.Shared.Rate()), b.fullName(second), certainty)
}

// fullName returns a recording's name, with its model unless that would tell nothing.
func (b *board) fullName(e *Entry) string {
	modelsDiffer := slices.ContainsFunc(b.Recordings, func(other *Entry) bool { return other.Model != e.Model })
	if !modelsDiffer || e.Model == "" || e.Model == e.Name {
		return e.Name
	}
	return fmt.Sprintf("%s (%s)", e.Name, e.Model)
}

func (b *board) ranking() render.Table {
	t := render.Table{Columns: render.Columns("Rank", "Recording", "Model")}
	if b.unequal() {
		t.Columns = append(t.Columns, render.Numbers("Shared "+b.of.trialNoun+"s")...)
	}
	for _, metric := range b.of.shown {
		t.Columns = append(t.Columns, render.Numbers(metricLabels[metric])...)
	}
	for _, e := range b.Recordings {
		row := render.Cells(strconv.Itoa(e.Rank), e.Name, e.Model)
		if b.unequal() {
			row = append(row, render.Cell{Text: render.Percent(e.Shared.Rate()), Aside: render.Ratio(e.Shared.K, e.Shared.N)})
		}
		for _, metric := range b.of.shown {
			row = append(row, e.Metrics[metric].Cell())
		}
		t.Add(row...)
	}
	return t
}

func (n *neighbour) describe() render.Item {
	if n.Difference == 0 {
		return render.Item{Text: fmt.Sprintf("%s and %s are level.", n.Above, n.Below)}
	}
	p := fmt.Sprintf("p = %.3f", n.P)
	if n.P < 0.001 {
		p = "p < 0.001"
	}
	lead := fmt.Sprintf("%s leads %s by %s points", n.Above, n.Below, render.PercentNumber(n.Difference))
	if n.Marked {
		return render.Item{Text: fmt.Sprintf("%s, which would seldom arise by chance (%s).", lead, p), Tone: render.Good}
	}
	return render.Item{Text: fmt.Sprintf("%s, which could be chance (%s).", lead, p)}
}

// curves returns a chart for each metric, with a line for each recording, and a
// table of the metric that ranks them. It returns nothing if only one count was tried.
func (b *board) curves() []render.Block {
	var counts []int
	for _, e := range b.Recordings {
		counts = append(counts, lists.Map(e.Counts, func(p point) int { return p.Count })...)
	}
	counts = lists.SortedSet(counts)
	if len(counts) < 2 {
		return nil
	}
	blocks := []render.Block{render.Heading(metricLabels[b.RankedBy] + " by tool count")}
	for _, metric := range b.of.shown {
		series := lists.Map(b.Recordings, func(e *Entry) render.Series { return e.series(metric) })
		series = lists.Filter(series, func(s render.Series) bool { return len(s.Points) > 0 })
		if len(series) > 0 {
			blocks = append(blocks, render.Chart{Title: metricLabels[metric], XLabel: "Tools offered", Series: series})
		}
	}
	t := render.Table{Columns: render.Columns("Tools")}
	for _, e := range b.Recordings {
		t.Columns = append(t.Columns, render.Numbers(e.Name)...)
	}
	for _, count := range counts {
		cells := lists.Map(b.Recordings, func(e *Entry) render.Cell { return e.at(count)[b.RankedBy].Cell() })
		t.Add(append(render.Cells(strconv.Itoa(count)), cells...)...)
	}
	return append(blocks, t)
}

func (e *Entry) series(metric string) render.Series {
	series := render.Series{Name: e.Name}
	for _, p := range e.Counts {
		if rate := p.Metrics[metric].Estimate(); rate != nil {
			series.Points = append(series.Points, render.Point{X: p.Count, Rate: *rate})
		}
	}
	return series
}

// at returns the metrics at a tool count, or nil if the recording did not try it.
func (e *Entry) at(count int) map[string]result.Metric {
	for _, p := range e.Counts {
		if p.Count == count {
			return p.Metrics
		}
	}
	return nil
}

func (b *board) usageTable() render.Table {
	t := render.Table{Columns: append(render.Columns("Recording"), render.Numbers("Requests", "Cost", "Median", "p95")...)}
	for _, e := range b.Recordings {
		median, p95 := render.None, render.None
		if d := e.Usage.Duration; d != nil {
			median, p95 = result.Milliseconds(d.Median), result.Milliseconds(d.P95)
		}
		t.Add(render.Cells(e.Name, plain.Number(e.Usage.Requests), cmp.Or(e.Usage.CostText(), render.None), median, p95)...)
	}
	return t
}

// csv returns a row for each recording, best first. What is not known is left blank.
func (b *board) csv() [][]string {
	var metrics []string
	for _, e := range b.Recordings {
		metrics = slices.AppendSeq(metrics, maps.Keys(e.Metrics))
	}
	metrics = lists.SortedSet(metrics)
	header := []string{"rank", "name", "model", "shared_k", "shared_n"}
	for _, name := range metrics {
		header = append(header, name, name+"_k", name+"_n", name+"_low", name+"_high")
	}
	rows := [][]string{append(header, "requests", "cost", "median_ms", "p95_ms", "p_against_next", "differs_from_next")}
	for i, e := range b.Recordings {
		row := []string{strconv.Itoa(e.Rank), e.Name, e.Model, strconv.Itoa(e.Shared.K), strconv.Itoa(e.Shared.N)}
		for _, name := range metrics {
			row = append(row, metricFields(e.Metrics[name])...)
		}
		var cost, median, p95, p, marked string
		if e.Usage.Cost != nil {
			cost = decimal(*e.Usage.Cost)
		}
		if d := e.Usage.Duration; d != nil {
			median, p95 = fmt.Sprint(d.Median), fmt.Sprint(d.P95)
		}
		if i < len(b.Neighbours) {
			p, marked = decimal(b.Neighbours[i].P), strconv.FormatBool(b.Neighbours[i].Marked)
		}
		rows = append(rows, append(row, strconv.Itoa(e.Usage.Requests), cost, median, p95, p, marked))
	}
	return rows
}

func metricFields(m result.Metric) []string {
	rate := m.Estimate()
	if rate == nil {
		return []string{"", "0", "0", "", ""}
	}
	return []string{decimal(rate.Value), strconv.Itoa(m.K), strconv.Itoa(m.N), decimal(rate.Low), decimal(rate.High)}
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', 6, 64) }
