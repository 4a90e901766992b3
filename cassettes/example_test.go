package cassettes_test

import (
	"log"

	"gopkg.in/dnaeon/go-vcr.v4/pkg/recorder"

	"github.com/tooltape/tooltape/cassettes"
)

func ExampleMatcher() {
	recording, err := cassettes.Open("testdata/agent")
	if err != nil {
		log.Fatal(err)
	}
	matcher, err := cassettes.Matcher(recording.Manifest)
	if err != nil {
		log.Fatal(err)
	}
	vcr, err := recorder.New("testdata/agent", recorder.WithMode(recorder.ModeReplayOnly), recorder.WithMatcher(matcher))
	if err != nil {
		log.Fatal(err)
	}
	_ = vcr.GetDefaultClient() // give this to the SDK
}
