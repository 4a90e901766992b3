package main

import (
	"testing"

	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// Like the MCP SDKs, these tests give the server only a few of their variables.
const testsWithAStdioServer = `
import os, subprocess, pytest

@pytest.mark.parametrize("name", ["red", "blue"])
def test_ticket(name):
    server = ["sh", "-c", """read line; echo '{"jsonrpc":"2.0","id":1,"result":{}}'"""]
    call = '{"jsonrpc":"2.0","id":1,"method":"tools/call"}\n'
    subprocess.run(["tooltape", "mcp", "tickets", "--", *server], env={"PATH": os.environ["PATH"]}, input=call, text=True, check=True)
`

func TestPytestRecipeTagsStdioServers(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t)
	s := newSandbox(t)
	s.write("conftest.py", testenv.Snippet(t, "reference/recipes.md", "# conftest.py"))
	s.write("test_tickets.py", testsWithAStdioServer)
	s.exits(0, "record", "llm/", "--", python, "-m", "pytest", "-q")
	s.exits(0, "record", "llm/", "--fresh", "--", python, "-m", "pytest", "-q", "-k", "blue")
	s.exits(0, "replay", "llm/", "--strict", "--", python, "-m", "pytest", "-q")
}
