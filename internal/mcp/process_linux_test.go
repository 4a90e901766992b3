package mcp

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// eventually polls until done, and reports whether that happened.
func eventually(done func() bool) bool {
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}

func TestNoProcessIsLeft(t *testing.T) {
	t.Parallel()
	for behaviour, want := range map[string]string{"normal": "", "crash": "exit status 7", "logs-to-stdout": "", "hang": "was interrupted"} {
		t.Run(behaviour, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			if behaviour == "hang" {
				go func() {
					eventually(func() bool { _, err := os.Stat(filepath.Join(root, "pids")); return err == nil })
					interrupt()
				}()
			}
			listing, err := List(ctx, server(t, behaviour+"-with-child"), root)
			if want == "" {
				checkListing(t, listing, err)
			} else {
				checkError(t, err, want)
			}
			pids, err := os.ReadFile(filepath.Join(root, "pids"))
			if err != nil {
				t.Fatal(err)
			}
			for pid := range strings.FieldsSeq(string(pids)) {
				gone := func() bool {
					stat, err := os.ReadFile("/proc/" + pid + "/stat")
					return err != nil || strings.Contains(string(stat), ") Z ")
				}
				if !eventually(gone) {
					t.Errorf("process %s is still running", pid)
				}
			}
		})
	}
}
