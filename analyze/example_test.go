package analyze_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/tooltape/tooltape/analyze"
	"github.com/tooltape/tooltape/cassettes"
)

func ExampleGrade() {
	recording, err := cassettes.Open("runs/mini")
	if err != nil {
		log.Fatal(err)
	}
	report, err := analyze.Grade(recording, analyze.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := report.Write(os.Stdout, "markdown"); err != nil {
		log.Fatal(err)
	}
	if err := report.Check(map[string]float64{"call_rate": 0.95}); err != nil {
		log.Fatal(err)
	}
}

// Traffic from any program can be graded, given a suite that says which calls are right.
func Example() {
	recording, err := cassettes.Open("testdata/weather.yaml")
	if err != nil {
		log.Fatal(err)
	}
	options := analyze.Options{Suite: "testdata/suite.yaml"}
	report, err := analyze.Grade(recording, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Check(map[string]float64{"pass": 0.9}))

	confusions, err := analyze.Confusions(recording, options)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range confusions {
		fmt.Println("picked", c.Picked, "in place of", c.Expected)
	}
	// Output:
	// a threshold is not met: pass is 50.0% (1/2), below 0.9
	// picked forecast in place of history
}

// gradeWeather grades two conversations, of which one calls the right tool.
func gradeWeather() *analyze.Report {
	recording, err := cassettes.Open("testdata/weather.yaml")
	if err != nil {
		log.Fatal(err)
	}
	report, err := analyze.Grade(recording, analyze.Options{Suite: "testdata/suite.yaml"})
	if err != nil {
		log.Fatal(err)
	}
	return report
}

func ExampleReport_Metrics() {
	pass := gradeWeather().Metrics()["pass"]
	fmt.Printf("%d of %d passed; the 95%% interval is %.2f to %.2f\n", pass.K, pass.N, *pass.Low, *pass.High)
	// Output:
	// 1 of 2 passed; the 95% interval is 0.03 to 0.97
}

// ErrCheckFailed tells a low rate from a mistake in the thresholds.
func ExampleReport_Check() {
	report := gradeWeather()
	for _, thresholds := range []map[string]float64{{"pass": 0.5}, {"pass": 0.9}, {"passed": 0.9}} {
		err := report.Check(thresholds)
		switch {
		case errors.Is(err, analyze.ErrCheckFailed):
			fmt.Println("failed:", err)
		case err != nil:
			fmt.Println("bad input:", err)
		default:
			fmt.Println("ok")
		}
	}
	// Output:
	// ok
	// failed: a threshold is not met: pass is 50.0% (1/2), below 0.9
	// bad input: cannot check passed: there is no such metric; this report has first_ok, no_forbidden, pass
}

// One case that improves is too little evidence for a verdict.
func ExampleComparison_Verdicts() {
	var recordings []*cassettes.Recording
	for _, path := range []string{"testdata/weather.yaml", "testdata/weather-fixed.yaml"} {
		recording, err := cassettes.Open(path)
		if err != nil {
			log.Fatal(err)
		}
		recordings = append(recordings, recording)
	}
	comparison, err := analyze.Compare(recordings, analyze.CompareOptions{Suite: "testdata/suite.yaml"})
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range comparison.Verdicts() {
		fmt.Printf("%s went from %d/%d to %d/%d: %s, p = %.1f\n", v.Metric, v.Base.K, v.Base.N, v.Other.K, v.Other.N, v.Verdict, v.PAdjusted)
	}
	// Output:
	// pass went from 1/2 to 2/2: inconclusive, p = 0.5
}
