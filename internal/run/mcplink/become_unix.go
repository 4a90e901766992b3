//go:build unix

package mcplink

import (
	"os"
	"os/exec"
	"syscall"
)

// Become replaces this process with the command. It returns only if that fails.
func Become(command []string) (code int, err error) {
	path, err := exec.LookPath(command[0])
	if err != nil {
		return 0, err
	}
	return 0, syscall.Exec(path, command, os.Environ())
}
