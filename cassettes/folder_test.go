package cassettes_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/parallel"
)

// answering returns a recording in which each of the cases got the answer.
func answering(answer string, cases ...string) *cassettes.Recording {
	var exchanges []*cassettes.Exchange
	for _, id := range cases {
		exchanges = append(exchanges, &cassettes.Exchange{
			Case:     id,
			Request:  cassettes.Request{Method: "GET", URL: "http://host/"},
			Response: cassettes.Response{Status: 200, Body: []byte(answer)},
		})
	}
	return &cassettes.Recording{Exchanges: parallel.Values(exchanges)}
}

func answersIn(t *testing.T, path string) string {
	t.Helper()
	r, err := cassettes.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	var answers []string
	for e, err := range r.Exchanges {
		if err != nil {
			t.Fatal(err)
		}
		answers = append(answers, e.Case+":"+string(e.Response.Body))
	}
	return strings.Join(answers, " ")
}

func mustWrite(t *testing.T, path string, r *cassettes.Recording) {
	t.Helper()
	if err := cassettes.Write(path, r); err != nil {
		t.Fatal(err)
	}
}

func TestWriteRefusesAFolderOfOtherCassettes(t *testing.T) {
	for _, name := range []string{"alpha.yaml", "alpha.yaml.zst", "run-2026010112.yaml"} {
		folder := t.TempDir() + "/"
		mustWrite(t, folder+name, answering("old", "a"))
		if err := cassettes.Write(folder, answering("new", "b")); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
		if got := answersIn(t, folder); got != "a:old" {
			t.Errorf("%s: the folder holds %s", name, got)
		}
	}
}

// stopSave replaces a, b and c with b, c and d, and stops dead after that many steps.
func stopSave(t *testing.T, steps int) (folder string) {
	folder = t.TempDir() + "/"
	mustWrite(t, folder, answering("old", "a", "b", "c"))
	defer func(original func()) {
		location.AfterStep = original
		if recover() == nil {
			t.Errorf("the save has fewer than %d steps", steps)
		}
	}(location.AfterStep)
	location.AfterStep = func() {
		if steps--; steps == 0 {
			panic("killed")
		}
	}
	mustWrite(t, folder, answering("new", "b", "c", "d"))
	return folder
}

func TestAKilledSaveIsWholeOrUndone(t *testing.T) {
	if got := answersIn(t, stopSave(t, 1)); got != "a:old b:old c:old" {
		t.Errorf("killed before the list was written: %s", got)
	}
	for steps := 2; steps <= 6; steps++ {
		folder := stopSave(t, steps)
		if got := answersIn(t, folder); got != "b:new c:new d:new" {
			t.Errorf("killed after %d steps: %s", steps, got)
		}
		if hidden, _ := filepath.Glob(folder + ".*"); hidden != nil {
			t.Errorf("killed after %d steps: %s remain", steps, hidden)
		}
	}
}

func TestAKilledSaveDoesNotOverwriteALaterEdit(t *testing.T) {
	folder, edited := stopSave(t, 3), filepath.Join(t.TempDir(), "edited.yaml")
	mustWrite(t, edited, answering("edited", "c"))
	if err := os.Rename(edited, folder+location.CaseFile("c")); err != nil {
		t.Fatal(err)
	}
	if got := answersIn(t, folder); !strings.Contains(got, "c:edited") {
		t.Errorf("the folder holds %s", got)
	}
}
