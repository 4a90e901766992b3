package analyze_test

import (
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
	// --min is not met: pass is 50.0% (1/2), below 0.9
	// picked forecast in place of history
}
