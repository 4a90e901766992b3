package rpc

import (
	"bytes"
	"testing"
)

// A message survives being framed as an event, and matching it leaves its bytes alone.
func FuzzMessages(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"_meta":{"progressToken":1}}}`))
	f.Add([]byte("data: {\"jsonrpc\":\"2.0\",\r\ndata: \"id\":1,\"result\":{}}\r\n\r\n"))
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, m := range Messages(body) {
			before := bytes.Clone(m.Raw)
			Essence(m.Raw)
			if !bytes.Equal(before, m.Raw) {
				t.Fatalf("Essence changed %q", before)
			}
			again := Messages(m.Event())
			if len(again) != 1 || again[0].ID != m.ID || again[0].Method != m.Method {
				t.Fatalf("%q came back as %q", m.Raw, again)
			}
		}
	})
}
