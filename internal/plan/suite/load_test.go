package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

func fullText(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/full.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// loadText loads a suite from a new folder, beside the other files, each a name and its text.
func loadText(t testing.TB, text string, others ...string) (*File, error) {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(append(others, "suite.yaml", text), 2) {
		if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Load(filepath.Join(dir, "suite.yaml"))
}

func mustLoad(t testing.TB, text string, others ...string) *File {
	t.Helper()
	f, err := loadText(t, text, others...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// lines returns each problem in err with only the last part of its path.
func lines(t testing.TB, err error) []string {
	t.Helper()
	problems, ok := errors.AsType[*yamlfile.Problems](err)
	if !ok {
		t.Fatalf("got %v, want problems", err)
	}
	var lines []string
	for _, p := range *problems {
		p.Path = filepath.Base(p.Path)
		lines = append(lines, p.String())
	}
	return lines
}

func TestLoadEveryKey(t *testing.T) {
	f, err := Load("testdata/full.yaml")
	if err != nil {
		t.Fatal(err)
	}
	f.Mentions = nil
	data, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, "suite/loaded.json", append(data, '\n'))

	recorded, _ := json.Marshal(f.Suite)
	for _, private := range []string{"server.js", "PANTRY_KEY", "hint.txt"} {
		if bytes.Contains(recorded, []byte(private)) {
			t.Errorf("%s would be recorded", private)
		}
	}
	var back Suite
	if err := json.Unmarshal(recorded, &back); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(f.Suite, back); diff != "" {
		t.Errorf("the manifest loses something:\n%s", diff)
	}
}

func TestLoadAsWindowsSaves(t *testing.T) {
	text := fullText(t)
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, saved := range []string{crlf, "\uFEFF" + crlf, wide} {
		if diff := cmp.Diff(mustLoad(t, text).Suite, mustLoad(t, saved).Suite); diff != "" {
			t.Error(diff)
		}
	}
}

func TestLoadReportsEveryMistake(t *testing.T) {
	_, err := Load("testdata/mistakes.yaml")
	testenv.Golden(t, "suite/mistakes.txt", []byte(strings.Join(lines(t, err), "\n")+"\n"))
}

func TestCasesInAnotherFile(t *testing.T) {
	f := mustLoad(t, "cases: cases.json", "cases.json", `[{"id": "a", "prompt": "Hi"}]`)
	if f.Server != nil || len(f.Suite.Cases) != 1 || f.Suite.Cases[0].Prompt != "Hi" {
		t.Errorf("got %+v", f)
	}
	_, err := loadText(t, "cases: cases.yaml\nsystm: x", "cases.yaml", "- id: a\n  promt: Hi")
	want := []string{
		`cases.yaml:2: unknown key "promt" in a case; did you mean "prompt"?`,
		`suite.yaml:2: unknown key "systm" in the suite; did you mean "system"?`,
	}
	if diff := cmp.Diff(want, lines(t, err)); diff != "" {
		t.Error(diff)
	}
	if _, err := loadText(t, "\ncases: absent.yaml"); !strings.HasPrefix(lines(t, err)[0], "suite.yaml:2: cases: open ") {
		t.Error(err)
	}
}

func TestUnquotedGlob(t *testing.T) {
	for _, glob := range []string{"*", "*pantry*"} {
		if _, err := loadText(t, "needs_tools: ["+glob+"]"); err == nil || !strings.Contains(err.Error(), "needs quotes") {
			t.Errorf("%s: %v", glob, err)
		}
	}
}

func TestCheckNames(t *testing.T) {
	f := mustLoad(t, fullText(t))
	if warnings, problems := f.CheckNames([]string{"cook", "find_recipe", "shop"}); len(problems)+len(warnings) > 0 {
		t.Errorf("got %v and %v", warnings, problems)
	}
	warnings, problems := f.CheckNames([]string{"cook", "shops"})
	want := []string{
		`suite.yaml:32: require: no tool matches "shop"; did you mean "shops"?`,
		`suite.yaml:47: must_not: no tool matches "shop"; did you mean "shops"?`,
	}
	if diff := cmp.Diff(want, lines(t, &problems)); diff != "" {
		t.Error(diff)
	}
	if got := lines(t, &warnings); len(got) != 5 || got[0] != `suite.yaml:20: stubs: no tool matches "find_*"` {
		t.Errorf("warnings: %q", got)
	}
}

func TestSplitCommand(t *testing.T) {
	for line, want := range map[string][]string{
		` node  a.js `:                    {"node", "a.js"},
		`a "b c" 'd "e"' f\ g "" h"i j"`:  {"a", "b c", `d "e"`, "f g", "", "hi j"},
		`"C:\Program Files\n.exe" .\s.js`: {`C:\Program Files\n.exe`, `.\s.js`},
		`sh -c 'a && $B' "\"x\""`:         {"sh", "-c", "a && $B", `"x"`},
		`a && b`:                          nil,
		`a 'b`:                            nil,
		` `:                               nil,
	} {
		if got, err := SplitCommand(line); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
}

// FuzzLoad holds that whatever loads can be recorded, run and graded.
func FuzzLoad(f *testing.F) {
	for _, name := range []string{"full", "mistakes"} {
		data, err := os.ReadFile("testdata/" + name + ".yaml")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
	f.Add(`{"checks": {"a": {"expr": "any(calls, .turn > 1)"}}, "cases": [{"id": 1, "prompt": "p"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "/dev") {
			t.Skip("cases could name a device")
		}
		file, err := loadText(t, text)
		if err != nil {
			return
		}
		s := &file.Suite
		if _, err := json.Marshal(s); err != nil {
			t.Fatal(err)
		}
		for _, check := range s.Checks {
			compiled, err := check.Compile()
			if err != nil {
				t.Fatal(err)
			}
			if compiled.Expr != nil {
				_, _ = compiled.Expr.Eval(conversation)
			}
		}
		_, _ = file.CheckNames([]string{"cook"})
		ids, _ := s.SelectCases(nil)
		for _, row := range s.Rows(Selection{Modes: modes, Reps: 1, Cases: ids}) {
			if id, mode := ParseCaseTag(row.CaseTag()); id == "" || s.ByID()[id] != row.Case || mode != row.Mode {
				t.Fatalf("the tag %q does not lead back to its row", row.CaseTag())
			}
			s.Result(row.Case, "cook", 0)
		}
	})
}

func FuzzSplitCommand(f *testing.F) {
	f.Add(`a "b \" c" 'd' e\ f`)
	f.Fuzz(func(t *testing.T, line string) {
		words, err := SplitCommand(line)
		if err != nil {
			return
		}
		var quoted []string
		for _, word := range words {
			quoted = append(quoted, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
		}
		if again, _ := SplitCommand(strings.Join(quoted, " ")); !slices.Equal(again, words) {
			t.Fatalf("%q came back as %q", words, again)
		}
	})
}
