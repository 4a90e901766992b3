package store

import (
	"database/sql"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
)

func (f *fixture) runSQL(statement string) {
	f.Helper()
	db, err := sql.Open("sqlite3", f.store.Path)
	f.check(err)
	defer db.Close()
	_, err = db.Exec(statement)
	f.check(err)
}

func TestDamageCostsNoOtherUnsavedExchange(t *testing.T) {
	for _, damage := range []string{
		"UPDATE exchange SET status = 201 WHERE position = 0",
		"UPDATE exchange SET superseded = 1 WHERE position = 0",
		"UPDATE exchange SET position = 5 WHERE position = 0",
		"DELETE FROM exchange WHERE position = 1",
		"UPDATE take SET manifest = '{}'",
	} {
		t.Run(damage, func(t *testing.T) {
			f := newFixture(t)
			f.record("a", "b")
			f.kill(Extend, "c")
			f.runSQL(damage)
			f.wantStored("", "a b")
			f.wantWarning("damaged")
			f.kill(Extend, "d")
			f.wantStored("@1", "a b c d")
			f.record("e")
			f.wantTakes("@1 current 5+0")
		})
	}
}

func TestAFlippedBitNeverReachesTheCassette(t *testing.T) {
	f := newFixture(t)
	f.record("a", "b")
	store, err := os.ReadFile(f.store.Path)
	f.check(err)
	file, err := os.ReadFile(f.cassette)
	f.check(err)
	random := rand.New(rand.NewPCG(1, 1))
	for tries := 0; tries < 60; {
		// Most of a small store is empty space, and the first 100 bytes say whose file it is.
		at, bit := random.IntN(len(store)), byte(1)<<random.IntN(8)
		if at < 100 || store[at] == 0 {
			continue
		}
		tries++
		dir := t.TempDir()
		f.cassette, f.store.Path = filepath.Join(dir, "run.yaml"), filepath.Join(dir, "store.db")
		store[at] ^= bit
		f.check(os.WriteFile(f.store.Path, store, 0o600))
		store[at] ^= bit
		f.check(os.WriteFile(f.cassette, file, 0o600))
		f.wantStored("", "a b")
		f.record("c")
		saved, err := cassettes.Open(f.cassette)
		f.check(err)
		f.wantAnswers(saved, "a b c")
		f.wantStored("", "a b c")
	}
}

func TestAReaderDoesNotSeeARecorderThatStartsLater(t *testing.T) {
	f := newFixture(t)
	f.record("a")
	db, err := openToRead(f.store.Path)
	f.check(err)
	defer db.Close()
	f.record("b", "c")
	var rows int
	f.check(db.QueryRow("SELECT count(*) FROM exchange").Scan(&rows))
	if rows != 1 {
		t.Errorf("the reader sees %d exchanges, want 1", rows)
	}
}

func TestOnlyItsOwnerCanReadTheStore(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	f := newFixture(t)
	for range 2 { // a new store, and then one that others could read
		take := f.begin(Extend)
		f.add(take, "a")
		for _, suffix := range []string{"", "-wal", "-shm"} {
			info, err := os.Stat(f.store.Path + suffix)
			f.check(err)
			if info.Mode().Perm() != 0o600 {
				t.Errorf("store.db%s has mode %v", suffix, info.Mode())
			}
		}
		f.check(take.Close())
		f.check(os.Chmod(f.store.Path, 0o644))
	}
}

// Copying the files in mid-transaction leaves what a kill at that moment would.
func TestAKilledMigrationIsDoneAgain(t *testing.T) {
	f := newFixture(t)
	dir, killed := t.TempDir(), t.TempDir()
	f.check(os.CopyFS(dir, os.DirFS("../testdata/formats/v1")))
	db, err := connect(filepath.Join(dir, "store.db"), "")
	f.check(err)
	defer db.Close()
	// With so small a cache, the unfinished transaction spills into the log.
	_, err = db.Exec("PRAGMA cache_size = 1; BEGIN;" + schema2 + "PRAGMA user_version = 2; UPDATE exchange SET checksum = 1")
	f.check(err)
	f.check(os.CopyFS(filepath.Join(killed, ".tooltape"), os.DirFS(dir)))
	f.check(os.CopyFS(killed, os.DirFS("../testdata/formats/v1")))
	f.cassette, f.store.Path = filepath.Join(killed, "traffic.yaml"), ""
	before, err := f.store.List(f.cassette)
	f.check(err)
	f.check(f.begin(Extend).Close())
	for _, take := range before {
		loaded, err := f.store.Load(f.cassette + "@" + string(rune('0'+take.Take)))
		f.check(err)
		if got := len(loaded.Tape().Entries); got != take.Saved+take.Unsaved {
			t.Errorf("take %d has %d exchanges, want %d", take.Take, got, take.Saved+take.Unsaved)
		}
	}
	if len(before) < 2 {
		t.Errorf("the sample has %d takes, want an earlier one too", len(before))
	}
}

func TestARebuiltStoreAsksNothingOfTheUser(t *testing.T) {
	f := newFixture(t)
	f.record("a")
	f.runSQL("PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = 'CREATE junk' WHERE name = 'exchange'")
	f.record("b")
	f.wantWarning("has been rebuilt")
	if strings.Contains(f.warnings, "move it aside") {
		t.Errorf("the store was already moved aside: %s", f.warnings)
	}
}
