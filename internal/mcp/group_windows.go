package mcp

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// A group is a process and its descendants. On Windows it is a job object.
type group windows.Handle

func startGroup(cmd *exec.Cmd) (group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		_ = windows.CloseHandle(job)
		return 0, err
	}
	var assignErr error
	err = cmd.Process.WithHandle(func(process uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	if err != nil || assignErr != nil {
		// Outside the job we could not stop it later, so stop it if it is still running.
		_ = cmd.Process.Kill()
	}
	return group(job), nil
}

// terminate does nothing, because Windows has no equivalent of SIGTERM.
func (group) terminate() {}

func (g group) kill() {
	_ = windows.TerminateJobObject(windows.Handle(g), 1)
	_ = windows.CloseHandle(windows.Handle(g))
}
