package testenv

import (
	"bytes"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const isolatedVariable = "TOOLTAPE_TEST_ISOLATED"

var skippedLine = regexp.MustCompile(`(?m)^\s*--- SKIP: \w+/(\S+)`)

// Isolated runs a top-level test again, in a network namespace that has only
// loopback. It returns true inside the namespace. Outside, it returns false once
// that run has ended, and the test must then return.
func Isolated(t *testing.T) bool {
	t.Helper()
	if os.Getenv(isolatedVariable) != "" {
		if err := raiseLoopback(); err != nil {
			t.Fatal(err)
		}
		return true
	}
	_, subtests, _ := strings.Cut(flag.Lookup("test.run").Value.String(), t.Name()+"/")
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.timeout=30m", "-test.run=^"+t.Name()+"$/("+subtests+")")
	cmd.Env = append(os.Environ(), isolatedVariable+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		t.Skipf("a network namespace cannot be made here: %v", err)
	}
	err := cmd.Wait()
	if bytes.Contains(output.Bytes(), []byte(noLoopback)) {
		t.Skip("a network namespace cannot be set up here")
	}
	t.Logf("in the namespace:\n%s", &output)
	if err != nil {
		t.Fatal(err)
	}
	for _, skipped := range skippedLine.FindAllStringSubmatch(output.String(), -1) {
		t.Run(skipped[1], func(t *testing.T) { t.Skip("its client is not installed") })
	}
	return false
}

const noLoopback = "loopback cannot be brought up"

// raiseLoopback brings loopback up, after checking that there is no other way out.
func raiseLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("%s is set, but the interface %s is up", isolatedVariable, i.Name)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request); err != nil {
		return fmt.Errorf("%s: %w", noLoopback, err)
	}
	return nil
}
