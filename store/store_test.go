package store

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/tape"
)

// A fixture is a cassette and its store in a temporary directory. The tests name
// each exchange by the body of its response.
type fixture struct {
	*testing.T
	store    Store
	cassette string
	warnings string
}

var manifest = cassettes.Manifest{Upstreams: []cassettes.Upstream{{Name: "openai", URL: "http://127.0.0.1:1"}}}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	dir := t.TempDir()
	f := &fixture{T: t, cassette: filepath.Join(dir, "run.yaml")}
	f.store = Store{Path: filepath.Join(dir, "store.db"), Warn: func(message string) { f.warnings += message + "\n" }}
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) begin(intent Intent) *Take {
	f.Helper()
	take, err := f.store.Begin(f.cassette, intent)
	f.check(err)
	f.Cleanup(func() { take.Close() })
	return take
}

func pack(take *Take, answer string) *tape.Entry {
	return take.Tape().Codec.Pack(&cassettes.Exchange{
		Upstream: "openai", Run: 1,
		Request:  cassettes.Request{Method: http.MethodPost, URL: "http://127.0.0.1:1/chat", Body: []byte("question")},
		Response: cassettes.Response{Status: http.StatusOK, Body: []byte(answer)},
	}, tape.Keys{})
}

func (f *fixture) add(take *Take, answers ...string) (added []*tape.Entry) {
	f.Helper()
	for _, answer := range answers {
		e := pack(take, answer)
		f.check(take.Append(&manifest, e))
		added = append(added, e)
	}
	return added
}

func (f *fixture) save(take *Take, entries []*tape.Entry) {
	f.Helper()
	f.check(take.Save(&tape.Tape{Manifest: manifest, Entries: entries}))
	f.check(take.Close())
}

// record is a whole run that adds answers to the cassette.
func (f *fixture) record(answers ...string) {
	f.Helper()
	take := f.begin(Extend)
	f.save(take, slices.Concat(take.Tape().Entries, f.add(take, answers...)))
}

// kill is a run that ends without saving.
func (f *fixture) kill(intent Intent, answers ...string) {
	f.Helper()
	take := f.begin(intent)
	f.add(take, answers...)
	f.check(take.Close())
}

func (f *fixture) wantAnswers(r *cassettes.Recording, want string) {
	f.Helper()
	var got []string
	for e, err := range r.Exchanges {
		f.check(err)
		answer := string(e.Response.Body)
		if e.Superseded {
			answer += "(superseded)"
		}
		got = append(got, answer)
	}
	if strings.Join(got, " ") != want {
		f.Errorf("%s holds %q, want %s", r.Name, got, want)
	}
}

// wantStored checks the cassette, or the take that a suffix such as "@1" names.
func (f *fixture) wantStored(suffix, want string) {
	f.Helper()
	r, err := f.store.Open(f.cassette + suffix)
	f.check(err)
	f.wantAnswers(r, want)
}

// wantTakes checks each take's state, and its saved and unsaved exchanges.
func (f *fixture) wantTakes(want ...string) {
	f.Helper()
	takes, err := f.store.List(f.cassette)
	f.check(err)
	var got []string
	for _, take := range takes {
		got = append(got, fmt.Sprintf("@%d %s %d+%d", take.Take, take.State, take.Saved, take.Unsaved))
	}
	if !slices.Equal(got, want) {
		f.Errorf("the takes are %q, want %q", got, want)
	}
}

func (f *fixture) wantWarning(part string) {
	f.Helper()
	if !strings.Contains(f.warnings, part) {
		f.Errorf("no warning says %q in:\n%s", part, f.warnings)
	}
}

// wantError also checks that the error names no flag, which would mean nothing to a Go caller.
func (f *fixture) wantError(err error, code int, part string) {
	f.Helper()
	if exitcode.Code(err) != code || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), " --") {
		f.Fatalf("got exit code %d for %q; want %d and %q", exitcode.Code(err), err, code, part)
	}
	if code == exitcode.CodeUnfinished && strings.Contains(err.Error(), "aside") {
		f.Errorf("an intact store should not be moved aside: %v", err)
	}
}

func TestAddingGrowsOneTake(t *testing.T) {
	f := newFixture(t)
	f.record("a")
	f.record("b", "c")
	f.wantTakes("@1 current 3+0")
	f.wantStored("", "a b c")
	file, err := cassettes.Open(f.cassette)
	f.check(err)
	f.wantAnswers(file, "a b c")
}

func TestExchangesPackedWithADictionarySurviveAKill(t *testing.T) {
	f := newFixture(t)
	answers := strings.Fields(strings.Repeat("an answer ", 20))
	f.kill(Extend, answers...)
	f.wantStored("@1", strings.Join(answers, " "))
}

func TestAKilledRunIsResumedButNotReplayed(t *testing.T) {
	f := newFixture(t)
	f.record("a")
	f.kill(Extend, "b")
	f.wantTakes("@1 unfinished 1+1")
	f.wantStored("", "a")
	f.wantWarning("1 unsaved exchange")
	peeked, err := f.store.Peek(f.cassette, Extend)
	f.check(err)
	f.wantAnswers(peeked.Tape().Recording(), "a b")

	f.record("c")
	f.wantStored("", "a b c")
	f.wantTakes("@1 current 3+0")
}

func TestAnUnsavedRetryFollowsItsFailure(t *testing.T) {
	f := newFixture(t)
	f.record("failure", "other")
	take := f.begin(Extend)
	retry := pack(take, "retry")
	retry.Supersedes = take.Tape().Entries[0]
	f.check(take.Append(&manifest, retry))
	f.check(take.Close())

	f.wantStored("", "failure other")
	f.record()
	f.wantStored("", "failure(superseded) retry other")
}

func TestPruningKeepsTheOldContentAsATake(t *testing.T) {
	f := newFixture(t)
	f.record("a", "b")
	take := f.begin(Extend)
	f.save(take, append(take.Tape().Entries[:1:1], f.add(take, "c")...))
	f.wantTakes("@1 earlier 2+0", "@2 current 2+0")
	f.wantStored("@1", "a b")
	f.wantStored("", "a c")
}

func TestOnlyTheSameIntentResumesAReplacingRun(t *testing.T) {
	f := newFixture(t)
	f.record("old")
	f.kill(Fresh, "new")
	for intent, want := range map[Intent]string{Extend: "old", Approve: "old", Fresh: "old new"} {
		peeked, err := f.store.Peek(f.cassette, intent)
		f.check(err)
		f.wantAnswers(peeked.Tape().Recording(), want)
	}
	take := f.begin(Fresh)
	entries := take.Tape().Entries
	if replacements := take.Tape().Replacements; replacements[entries[0]] || !replacements[entries[1]] {
		t.Errorf("only the resumed exchange should be a replacement")
	}
	f.save(take, entries[1:])
	f.wantTakes("@1 earlier 1+0", "@2 current 1+0")
	f.wantStored("", "new")
}

func TestARunThatIsSetAsideIsNotResumed(t *testing.T) {
	f := newFixture(t)
	f.record("old")
	take := f.begin(Fresh)
	f.add(take, "new")
	_, err := take.SetAside()
	f.check(err)
	f.check(take.Close())
	f.wantAnswers(f.begin(Fresh).Tape().Recording(), "old")
	f.wantStored("@2", "new")
}

func (f *fixture) editFile(from, to string) {
	f.Helper()
	text, err := os.ReadFile(f.cassette)
	f.check(err)
	f.check(os.WriteFile(f.cassette, bytes.ReplaceAll(text, []byte(from), []byte(to)), 0o644))
}

func TestTheFileWins(t *testing.T) {
	f := newFixture(t)
	f.record("before")
	f.kill(Extend, "unsaved")
	f.editFile("before", "edited")
	f.wantStored("", "edited")
	f.wantWarning("has changed since a run that did not finish")
	f.wantStored("@1", "before unsaved")
}

func TestAFileThatChangesDuringARunIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.record("before")
	take := f.begin(Extend)
	added := f.add(take, "new")
	f.editFile("before", "edited")
	f.wantError(take.Save(&tape.Tape{Manifest: manifest, Entries: added}), exitcode.CodeUnfinished, "run.yaml@1")
	f.wantStored("", "edited")
}

func TestOneRunAtATimeRecordsACassette(t *testing.T) {
	f := newFixture(t)
	f.begin(Extend)
	_, err := f.store.Begin(f.cassette, Extend)
	f.wantError(err, exitcode.CodeInput, "being recorded by another process")
}

func TestRemoveLeavesTheFile(t *testing.T) {
	f := newFixture(t)
	f.record("a")
	if n, err := f.store.Remove(f.cassette); n != 1 || err != nil {
		t.Errorf("removed %d takes, %v; want 1", n, err)
	}
	f.wantTakes()
	f.wantStored("", "a")
	_, err := f.store.Open(f.cassette + "@1")
	f.wantError(err, exitcode.CodeInput, "has no take 1")
}

func TestAStoreThatCannotBeOpened(t *testing.T) {
	runSQL := func(statement string) func(string) error {
		return func(path string) error {
			db, err := sql.Open("sqlite3", path)
			if err != nil {
				return err
			}
			defer db.Close()
			_, err = db.Exec(statement)
			return err
		}
	}
	for _, c := range []struct {
		name  string
		spoil func(path string) error
		code  int
		want  string
	}{
		{"damaged", func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("junk"), 99), 0o644) }, exitcode.CodeInput, "move it aside"},
		{"another program's", runSQL("PRAGMA application_id = 1"), exitcode.CodeInput, "other program's database"},
		{"newer", runSQL("PRAGMA user_version = 99"), exitcode.CodeInput, "upgrade tooltape"},
		// SQLite fails in the same way in a read-only folder, but permissions do not stop root.
		{"no room for its log", func(path string) error { return os.Mkdir(path+"-wal", 0o755) }, exitcode.CodeUnfinished, "unable to open database file"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t)
			f.record("a")
			f.check(c.spoil(f.store.Path))
			_, err := f.store.Begin(f.cassette, Extend)
			f.wantError(err, c.code, c.want)
			f.wantStored("", "a")
		})
	}
}

func TestAStoreThatCannotBeWritten(t *testing.T) {
	for pragma, cause := range map[string]string{"max_page_count = 1": "disk is full", "query_only = on": "readonly database"} {
		t.Run(cause, func(t *testing.T) {
			f := newFixture(t)
			f.record("a")
			take := f.begin(Extend)
			_, err := take.db.Exec("PRAGMA " + pragma)
			f.check(err)
			noise := make([]byte, 1<<20)
			_, _ = rand.Read(noise)
			large := pack(take, string(noise))
			f.wantError(take.Append(&manifest, large), exitcode.CodeUnfinished, cause)
			f.check(take.Close())
			f.wantTakes("@1 current 1+0")
		})
	}
}

func TestAFolderThatGainsACaseKeepsTheOthers(t *testing.T) {
	f := newFixture(t)
	f.cassette = filepath.Join(t.TempDir(), "cases") + "/"
	for _, id := range []string{"b", "c", "a", "b"} {
		take := f.begin(Extend)
		e := pack(take, id)
		e.Summary.Case = id
		f.check(take.Append(&manifest, e))
		f.save(take, append(take.Tape().Entries, e))
	}
	folder, err := cassettes.Open(f.cassette)
	f.check(err)
	f.wantAnswers(folder, "a b b c")
	f.wantStored("@1", "a b b c")
	f.wantTakes("@1 current 4+0")
}
