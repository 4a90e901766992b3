package mcp

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tooltape/tooltape/internal/plan/suite"
)

const sampleConfig = "\ufeff{\r\n" + `"mcpServers": { /* two */
	"local": {"command": "node", "args": ["${workspaceFolder}/a.js", 3], "env": {"KEY": "${env:CONFIG_KEY}"}},
	"remote": {"url": "https://${CONFIG_HOST:-mcp.test}/mcp", "headers": {"Authorization": "Bearer ${CONFIG_KEY}"}},
}} // the end`

func writeConfig(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "mcp.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadConfigKeepsCredentialsAsVariables(t *testing.T) {
	t.Setenv("CONFIG_KEY", "secret")
	path := writeConfig(t, sampleConfig)
	folder := filepath.Dir(path)
	got, err := ReadConfig(path)
	if err != nil || !IsConfig(path) {
		t.Fatalf("not read as a config: %v", err)
	}
	want := []ConfiguredServer{
		{"local", &suite.Server{Command: []string{"node", folder + "/a.js", "3"}, Env: map[string]string{"KEY": "${CONFIG_KEY}"}}, folder},
		{"remote", &suite.Server{URL: "https://mcp.test/mcp", Headers: map[string]string{"Authorization": "Bearer ${CONFIG_KEY}"}}, folder},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestAToolListWithAParameterNamedServersIsNoConfig(t *testing.T) {
	if IsConfig(writeConfig(t, `{"tools": [{"name": "a", "inputSchema": {"properties": {"servers": {}}}}]}`)) {
		t.Error("taken for a config")
	}
}

func FuzzReadConfig(f *testing.F) {
	for _, text := range []string{sampleConfig, `[]`, `{"servers": []}`, `{"mcp": 1}`, `{"servers": {"a": 1, "b": {"command": []}, "c": null}}`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		servers, err := ReadConfig(writeConfig(t, text))
		if err == nil && len(servers) == 0 {
			t.Error("no server and no error")
		}
	})
}
