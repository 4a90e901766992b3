package workload

import (
	"bytes"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/wire"
)

func TestShape(t *testing.T) {
	lists := map[string]bool{}
	for i, e := range New(100) {
		names := gjson.GetBytes(e.Request, "tools.#.function.name")
		if !gjson.ValidBytes(e.Request) || len(e.Request)/1000 != 25 || len(names.Array()) != 64 || lists[names.Raw] {
			t.Fatalf("request %d has %d bytes and the tools %s", i, len(e.Request), names.Raw)
		}
		lists[names.Raw] = true
		turn := wire.DecodeTurn(wire.Chat, 200, e.Answer)
		if bytes.Count(e.Answer, []byte("\n\n")) != 30 || len(e.Answer) < 7600 || len(e.Answer) > 8600 ||
			len(turn.Calls) != 1 || !strings.Contains(names.Raw, turn.Calls[0].Name) {
			t.Fatalf("answer %d has %d bytes:\n%s", i, len(e.Answer), e.Answer)
		}
	}
}

func TestDriveChecksEveryAnswer(t *testing.T) {
	exchanges := New(40)
	server := httptest.NewServer(NewProvider(exchanges))
	defer server.Close()
	address := server.Listener.Addr().String()
	if n, err := Drive(t.Context(), address, exchanges); n != 40 || err != nil {
		t.Fatalf("checked %d of 40: %v", n, err)
	}
	exchanges[39].Answer = bytes.Replace(exchanges[39].Answer, []byte("DONE"), []byte("GONE"), 1)
	if _, err := Drive(t.Context(), address, exchanges); err == nil || !strings.HasPrefix(err.Error(), "request 40: wrong answer") {
		t.Fatalf("one wrong byte gave %v", err)
	}
}
