package main

import (
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/wire"
)

func sayOK(wire.Prompt, *http.Request) fakeprovider.Reply { return fakeprovider.Reply{Text: "ok"} }

func TestIgnoredSignalsStayIgnored(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	provider := s.listen(fakeprovider.New(sayOK))
	// The command signals tooltape and itself, as a closing terminal would.
	command := "for s in HUP INT QUIT; do kill -$s $PPID $$; done; ask one"
	output, err := s.with("OPENAI_BASE_URL="+provider.URL+"/v1").
		command("sh", "-c", `trap "" HUP INT QUIT; exec tooltape record run -- sh -c "$0"`, command).CombinedOutput()
	s.mentions(string(output), "1 recorded; saved")
	s.must(err)
}

func TestEverySignalSaves(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGHUP, syscall.SIGQUIT} {
		for _, line := range []string{"record run -- ask one two", "sweep run --model m --limit 2 --parallel 1"} {
			s := newSandbox(t)
			var requests atomic.Int64
			started := make(chan *os.Process, 1)
			provider := s.listen(fakeprovider.New(func(p wire.Prompt, r *http.Request) fakeprovider.Reply {
				if requests.Add(1) == 2 {
					_ = (<-started).Signal(signal)
					<-r.Context().Done() // tooltape hangs up, or is killed at its deadline
				}
				return sayOK(p, r)
			}))
			cmd := s.with("OPENAI_BASE_URL=" + provider.URL + "/v1").command(strings.Fields("tooltape " + line)...)
			s.must(cmd.Start())
			started <- cmd.Process
			if cmd.Wait() == nil {
				t.Errorf("%s: exit code 0 after %v", line, signal)
			}
			if !strings.Contains(s.files("run.yaml")["run.yaml"], "code: 200") {
				t.Errorf("%s did not save on %v", line, signal)
			}
		}
	}
}
