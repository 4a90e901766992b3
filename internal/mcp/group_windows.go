package mcp

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// A group is a process and its descendants: here, a job object.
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
	var assigned error
	err = cmd.Process.WithHandle(func(process uintptr) {
		assigned = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	if err != nil || assigned != nil {
		_ = cmd.Process.Kill() // it has ended already, or could not be stopped later
	}
	return group(job), nil
}

// terminate does nothing, as Windows has no gentler request than closing stdin.
func (group) terminate() {}

func (g group) kill() {
	_ = windows.TerminateJobObject(windows.Handle(g), 1)
	_ = windows.CloseHandle(windows.Handle(g))
}
