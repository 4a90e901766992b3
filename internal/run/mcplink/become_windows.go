package mcplink

import (
	"os"
	"os/exec"

	"github.com/tooltape/tooltape/internal/run/child"
)

// Become runs the command on this process's streams, and returns its exit code.
// Windows cannot replace one process with another.
func Become(command []string) (code int, err error) {
	server := exec.Command(command[0], command[1:]...)
	server.Stdin, server.Stdout, server.Stderr = os.Stdin, os.Stdout, os.Stderr
	signals, stop := child.Signals()
	defer stop()
	code, _, err = child.Run(server, signals)
	return code, err
}
