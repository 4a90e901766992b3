package analyze_test

import (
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
