package result

import (
	"encoding/xml"
	"fmt"
	"io"
	"time"

	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A Test is one test case of a JUnit report.
type Test struct {
	Group    string // the name of both its test suite and its class
	Name     string
	Duration time.Duration
	// If the test did not pass, one of these three fields holds a one-line reason.
	Failure, Error, Skipped string
	Detail                  string // a longer account of the failure or error
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuite struct {
	junitTotals
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string       `xml:"classname,attr"`
	Name    string       `xml:"name,attr"`
	Time    string       `xml:"time,attr"`
	Failure *junitReason `xml:"failure"`
	Error   *junitReason `xml:"error"`
	Skipped *junitReason `xml:"skipped"`
}

type junitReason struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// writeJUnit writes one test suite for each group, in order of first appearance.
func writeJUnit(w io.Writer, tests []Test) error {
	root := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitTotals
		Suites []*junitSuite `xml:"testsuite"`
	}{junitTotals: junitTotals{Name: "tooltape", Tests: len(tests)}}
	for _, group := range lists.GroupBy(tests, func(t Test) string { return t.Group }) {
		suite := &junitSuite{junitTotals: junitTotals{Name: plain.Line(group[0].Group), Tests: len(group)}}
		root.Suites = append(root.Suites, suite)
		for _, t := range group {
			c := junitCase{Class: suite.Name, Name: plain.Line(t.Name), Time: fmt.Sprintf("%.3f", t.Duration.Seconds())}
			switch {
			case t.Error != "":
				c.Error = &junitReason{plain.Line(t.Error), plain.Text(t.Detail)}
				suite.Errors++
				root.Errors++
			case t.Failure != "":
				c.Failure = &junitReason{plain.Line(t.Failure), plain.Text(t.Detail)}
				suite.Failures++
				root.Failures++
			case t.Skipped != "":
				c.Skipped = &junitReason{Message: plain.Line(t.Skipped)}
				suite.Skipped++
			}
			suite.Cases = append(suite.Cases, c)
		}
	}
	data, err := xml.MarshalIndent(root, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	return err
}
