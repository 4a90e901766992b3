package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/wire"
)

// A streamKind is an API and the line at which its client stops reading, if
// that is before the end of the body.
type streamKind struct{ path, body, lastLine string }

const streamedMessages = `{"model":"scripted","stream":true,"messages":[{"role":"user","content":"%s"}]}`

var streamKinds = []streamKind{
	{"/v1/chat/completions", streamedMessages, "data: [DONE]"},
	{"/v1/chat/completions", streamedMessages, ""},
	{"/v1/messages", streamedMessages, `data: {"type":"message_stop"}`},
	{"/v1beta/models/scripted:streamGenerateContent?alt=sse", `{"contents":[{"parts":[{"text":"%s"}]}]}`, ""},
}

type streamCall struct {
	streamKind
	question string
}

// read returns the answer, and whether it was read to the end.
func (c streamCall) read(origin string) (answer string, whole bool) {
	response, err := client.Post(origin+c.path, "application/json", strings.NewReader(fmt.Sprintf(c.body, c.question)))
	if err != nil {
		return "", false
	}
	defer response.Body.Close()
	for lines := bufio.NewReader(response.Body); ; {
		line, err := lines.ReadString('\n')
		answer += line
		if last := c.lastLine != "" && strings.HasPrefix(line, c.lastLine); last || err != nil {
			return answer, response.StatusCode == http.StatusOK && (last || err == io.EOF)
		}
	}
}

func TestKillsLoseNothingThatWasRead(t *testing.T) {
	t.Parallel()
	const kills, streams = 50, 16
	s := newSandbox(t)
	script := fakeprovider.New(func(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
		return fakeprovider.Reply{Text: "On " + p.Messages[0].Text, Gap: time.Millisecond}
	})
	provider := s.listen(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		script.ServeHTTP(w, r)
		// Closing late gives a kill time to catch a last event that went out before the commit.
		time.Sleep(30 * time.Millisecond)
	}))
	random := rand.New(rand.NewPCG(9, 9))
	var mu sync.Mutex
	answers := map[streamCall]string{}

	for round := range kills {
		p := s.start("tooltape", "record", "run", "--upstream", provider.URL)
		// The moment is counted from a client's last byte, since just after that is the worst.
		left, pause := 1+random.IntN(2*streams), time.Duration(random.IntN(2)*random.IntN(5000))*time.Microsecond
		var clients sync.WaitGroup
		for stream := range streams {
			clients.Go(func() {
				for n := 0; ; n++ {
					call := streamCall{streamKinds[stream%len(streamKinds)], fmt.Sprint(round, stream, n)}
					answer, whole := call.read(p.url)
					if !whole {
						return
					}
					mu.Lock()
					answers[call] = answer
					left--
					due := left == 0
					mu.Unlock()
					if due {
						if round%10 == 9 { // aim at the saving of the cassette
							_ = p.cmd.Process.Signal(syscall.SIGTERM)
							time.Sleep(10 * pause)
						}
						time.Sleep(pause)
						_ = p.cmd.Process.Kill()
					}
				}
			})
		}
		clients.Wait()
		if stderr := p.wait(); left > 0 {
			t.Fatalf("round %d: the clients failed before the kill:\n%s", round, stderr)
		}
	}

	provider.Close()
	s.exits(0, "export", "run", "all")
	p := s.start("tooltape", "replay", "all")
	for call, want := range answers {
		if got, whole := call.read(p.url); !whole || got != want {
			t.Fatalf("%s, question %s: read\n%s\nbut replay gives\n%s", call.path, call.question, want, got)
		}
	}
	p.exits(0)
	t.Logf("%d exchanges were read to the end, and all replay", len(answers))
}

// A limit on the size of files stands in for a full disk. Noise fills the store
// first; text that compresses well fits there, and overflows the cassette.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	const requests, size = 10, 512 << 10
	noise := func(seed int64) string {
		data := make([]byte, size/2)
		_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data)
		return fmt.Sprintf("%x", data)
	}
	for _, c := range []struct {
		name, cassette, message string
		text                    func(int64) string
		storeFails              bool
	}{
		{"store", "run.yaml", "store.db cannot be written", noise, true},
		{"cassette", "run.yaml", "run.yaml cannot be written", func(int64) string { return strings.Repeat("a", size) }, false},
		{"folder", "run/", "cannot be written", func(int64) string { return strings.Repeat("a", size) }, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSandbox(t)
			var paid atomic.Int64
			provider := s.listen(fakeprovider.New(func(wire.Prompt, *http.Request) fakeprovider.Reply {
				return fakeprovider.Reply{Text: c.text(paid.Add(1))}
			}))
			record := []string{"tooltape", "record", c.cassette, "--upstream", provider.URL}
			ask := func(p *liveProxy, n int) (answer string, whole bool) {
				return streamCall{streamKinds[0], fmt.Sprint(n)}.read(p.url)
			}
			onDisk := func() map[string]string {
				files := s.files("*")
				maps.Copy(files, s.files("run/*"))
				return files
			}

			p := s.start(record...)
			first, _ := ask(p, 0)
			p.exits(0)
			old, answers := onDisk(), map[int]string{0: first}

			p = s.start(append([]string{"sh", "-c", `ulimit -f 4096 && exec "$@"`, "sh"}, record...)...) // blocks of 512 bytes
			for n := 1; n <= requests; n++ {
				if answer, whole := ask(p, n); whole {
					answers[n] = answer
				} else if n == requests {
					s.mentions(answer, c.message)
				}
			}
			s.mentions(p.exits(3), c.message, "file too large")
			if len(old) != 1 || !maps.Equal(old, onDisk()) {
				t.Error("the old cassette has changed, or a temporary file was left beside it")
			}
			// Only the answer that met the full store is paid for and lost.
			lost, refused := int(paid.Load())-len(answers), len(answers) < requests
			if refused != c.storeFails || c.storeFails && lost != 1 || !c.storeFails && lost != 0 {
				t.Errorf("%d of %d requests were answered, and %d paid for", len(answers), requests+1, paid.Load())
			}

			// With room again, what was answered is saved without the provider.
			provider.Close()
			s.start(record...).exits(0)
			p = s.start("tooltape", "replay", c.cassette)
			for n, want := range answers {
				if got, _ := ask(p, n); got != want {
					t.Errorf("answer %d was lost: %.300s", n, got)
				}
			}
			p.exits(0)
		})
	}
}
