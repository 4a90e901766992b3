package main

import (
	"database/sql"
	"net/http"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/wire"
)

func TestReplayUsesTheFileWhenTheStoreIsDamaged(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	provider := s.listen(fakeprovider.New(func(wire.Prompt, *http.Request) fakeprovider.Reply {
		return fakeprovider.Reply{Text: "hello"}
	}))
	call := streamCall{streamKinds[0], "hi"}
	p := s.start("tooltape", "record", "run", "--upstream", provider.URL)
	call.read(p.url)
	p.exits(0)

	db, err := sql.Open("sqlite3", s.path(".tooltape/store.db"))
	s.must(err)
	_, err = db.Exec("UPDATE exchange SET response = 'junk'")
	s.must(err)
	s.must(db.Close())

	p = s.start("tooltape", "replay", "run")
	answer, _ := call.read(p.url)
	s.mentions(answer, "data: [DONE]")
	s.mentions(p.exits(0), "its copy in the store is damaged")
}
