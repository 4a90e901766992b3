package testenv

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// CurrentNode returns a Node whose fetch can use HTTPS_PROXY.
func CurrentNode(t testing.TB) string {
	t.Helper()
	for _, node := range []string{filepath.Join(Root(t), ".ci/tools/node/bin/node"), "node"} {
		if exec.CommandContext(t.Context(), node, "--use-env-proxy", "--version").Run() == nil {
			return node
		}
	}
	// .ci/install fetches one only where it finds micromamba, so it may be missing even in CI.
	t.Skip("Node 22.21 or later is missing")
	return ""
}
