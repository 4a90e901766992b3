package main

import (
	"bytes"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tooltape/tooltape/internal/dev/testenv"
)

// programs can be run by scripts with exec, and commands by name. Other test
// files add to both.
var (
	programs = map[string]func(){"tooltape": main}
	commands = map[string]func(*testscript.TestScript, bool, []string){"exits": exits}
)

func TestMain(m *testing.M) { testscript.Main(testRun{m}, programs) }

type testRun struct{ *testing.M }

// Run lets the tests signal their children under nohup or in a background job too.
// A child inherits a signal that is ignored, but not one that is caught and dropped.
func (m testRun) Run() int {
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	return m.M.Run()
}

func TestScripts(t *testing.T) { runScripts(t, "script", "") }

// The first release writes recordings, and today's code must use them without paying again.
func TestFirstRelease(t *testing.T) { runScripts(t, "release", testenv.FirstRelease(t)) }

// runScripts runs the scripts in a folder of testdata. They find the first release's binary in $FIRST.
// testscript stops a script that hangs, and prints its log, shortly before go test's -timeout.
func runScripts(t *testing.T, folder, firstRelease string) {
	root := testenv.Root(t)
	testscript.Run(t, testscript.Params{
		Dir:                 root + "/testdata/" + folder,
		Cmds:                commands,
		UpdateScripts:       *testenv.Update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", root+"/testdata")
			env.Setenv("FIRST", firstRelease)
			env.Setenv("HOME", env.WorkDir+"/home")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.Mkdir(env.WorkDir+"/home", 0o700)
		},
	})
}

// exits CODE PROGRAM ARGS... is exec with a check of the exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

// tooltape runs a command in this process.
func tooltape(args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	code = run(args, &out, &errs)
	return out.String(), errs.String(), code
}
