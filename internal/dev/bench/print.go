//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/dev/bench/workload"
	"github.com/tooltape/tooltape/internal/text/plain"
)

func (b *bench) print(ctx context.Context, w io.Writer, trials []*trial) error {
	var rows [][]string
	first, columns := trials[0], targetColumns
	if b.scale {
		columns = []string{"Measure", "At " + plain.Number(first.n), "At " + plain.Number(trials[1].n), "Ratio", "Target", "Result"}
		for _, t := range scaleTargets {
			rows = append(rows, t.scaleRow(first.figures, trials[1].figures))
		}
	} else {
		for _, t := range targets {
			rows = append(rows, t.row(first.figures))
		}
	}
	text := table(columns, rows)
	if !b.scale {
		text += table(b.everyFigure(first.figures))
	}

	requests, answers := workload.Bytes(first.exchanges)
	for _, line := range append([]string{
		fmt.Sprintf("Workload: %s over %d connections. A request has %d tools and on average %s bytes, an answer %d events and %s bytes.",
			plain.Count(first.n, "exchange"), workload.Connections, workload.Tools, plain.Number(requests/first.n), workload.Events, plain.Number(answers/first.n)),
		"What the tools leave of a request is a system prompt of random words, different in each.",
		fmt.Sprintf("Each figure is the median of %s.", plain.Count(b.rounds, "round")),
		"Hardware: " + hardware(ctx) + ".",
		"Versions: " + strings.Join(append(b.versions, runtime.Version()), ", ") + ".",
	}, b.notes...) {
		text += "- " + line + "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}

// everyFigure returns a table of each contender's medians, with the lowest and highest
// value of all rounds.
func (b *bench) everyFigure(f figures) (columns []string, rows [][]string) {
	columns = []string{"Figure", tooltape, cassetteOnly, bare}
	for _, r := range b.recorders[1:] {
		columns = append(columns, r.name)
	}
	for _, q := range quantities {
		if f[q] == nil {
			continue
		}
		row := []string{q.name}
		for _, name := range columns[1:] {
			values, cell := f[q][name], ""
			if len(values) > 0 {
				cell = q.format(median(values))
				if low, high := slices.Min(values), slices.Max(values); low < high {
					cell += fmt.Sprintf(" (%s–%s)", number(low/q.per), number(high/q.per))
				}
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return columns, rows
}

// table returns a Markdown table. It skips nil rows.
func table(columns []string, rows [][]string) (text string) {
	for _, row := range append([][]string{columns, slices.Repeat([]string{"---"}, len(columns))}, rows...) {
		if row != nil {
			text += "| " + strings.Join(row, " | ") + " |\n"
		}
	}
	return text + "\n"
}

func hardware(ctx context.Context) string {
	facts := []string{plain.Count(runtime.NumCPU(), "core")}
	if model := field("/proc/cpuinfo", "model name"); model != "" {
		facts[0] += " of " + model
	} else if model, err := output(ctx, "sysctl", "-n", "machdep.cpu.brand_string"); err == nil {
		facts[0] += " of " + model
	}
	if kib, err := strconv.Atoi(strings.TrimSuffix(field("/proc/meminfo", "MemTotal"), " kB")); err == nil {
		facts = append(facts, fmt.Sprintf("%.0f GiB of memory", float64(kib)/(1<<20)))
	}
	return strings.Join(append(facts, runtime.GOOS+"/"+runtime.GOARCH), ", ")
}

// field returns the value of a "name: value" line in a file, if there is one.
func field(path, name string) string {
	text, _ := os.ReadFile(path) // only Linux has these
	if m := regexp.MustCompile(`(?m)^` + name + `\s*:\s*(.*)$`).FindSubmatch(text); m != nil {
		return string(m[1])
	}
	return ""
}
