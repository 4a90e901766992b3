//go:build unix

package mcp

import (
	"os/exec"
	"syscall"
)

// A group is a process and its descendants. On Unix it is a process group.
type group int

func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return group(cmd.Process.Pid), nil
}

// Errors are ignored, because a signal fails only if the whole group has already exited.
func (g group) terminate() { _ = syscall.Kill(-int(g), syscall.SIGTERM) }
func (g group) kill()      { _ = syscall.Kill(-int(g), syscall.SIGKILL) }
