package mcp

import (
	"strings"
	"testing"
)

func TestStderrMasksTheEnvironmentsCredentials(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "inherited-key")
	t.Setenv("PGPASSWORD", "inherited-password")
	t.Setenv("DATABASE_URL", "postgres://me:inherited-login@db/shop")
	t.Setenv("KEYBOARD", "an ordinary value")
	stderr := tail{[]byte("env: inherited-key inherited-password me:inherited-login@db an ordinary value")}
	const want = "env: ${OPENAI_API_KEY} ${PGPASSWORD} me:${DATABASE_URL}@db an ordinary value"
	if got := stderr.report(nil); !strings.HasSuffix(got, want) {
		t.Errorf("got %s", got)
	}
}
