package main

import (
	"bytes"
	"cmp"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/wire"
)

func init() { commands["provider"] = providerCommand }

// scriptProviders holds a *scriptProvider for each script and variable name.
var scriptProviders sync.Map

type scriptProvider struct {
	server  *http.Server
	address string

	mu     sync.Mutex
	script fakeprovider.Script
	bodies [][]byte // since the last "received"
}

// providerCommand controls a scripted provider on loopback. $PROVIDER is its
// origin, without /v1; "provider -as NAME ..." controls another, at $NAME.
//
//	provider start [RULES]   listen, at the same address after a stop; see fakeprovider.Rules
//	provider script RULES    change the rules
//	provider stop
//	provider received N      check the number of requests since the last check
//	provider await N         wait until that number is at least N
//	provider save FILE       write those requests' bodies, one to a line
func providerCommand(ts *testscript.TestScript, neg bool, args []string) {
	name := "PROVIDER"
	if len(args) > 2 && args[0] == "-as" {
		name, args = args[1], args[2:]
	}
	if neg || len(args) == 0 || len(args) > 2 {
		ts.Fatalf("usage: provider [-as NAME] start|script|stop|received|await|save [ARGUMENT]")
	}
	stored, _ := scriptProviders.LoadOrStore([2]any{ts, name}, new(scriptProvider))
	p := stored.(*scriptProvider)
	verb, argument := args[0], append(args, "")[1]
	switch verb {
	case "start":
		p.load(ts, argument)
		listener, err := net.Listen("tcp", cmp.Or(p.address, "127.0.0.1:0"))
		ts.Check(err)
		server := &http.Server{Handler: fakeprovider.New(p.reply)}
		p.server, p.address = server, listener.Addr().String()
		go func() { _ = server.Serve(listener) }()
		ts.Defer(func() { server.Close() })
		ts.Setenv(name, "http://"+p.address)
		ts.Setenv(name+"_ADDRESS", p.address)
	case "script":
		p.load(ts, argument)
	case "stop":
		ts.Check(p.server.Close())
	case "received":
		p.mu.Lock()
		defer p.mu.Unlock()
		if got := strconv.Itoa(len(p.bodies)); got != argument {
			ts.Fatalf("the provider received %s requests, want %s", got, argument)
		}
		p.bodies = nil
	case "await":
		want, err := strconv.Atoi(argument)
		ts.Check(err)
		for deadline := time.Now().Add(time.Minute); len(p.received()) < want; time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				ts.Fatalf("the provider received %d requests in a minute, want %d", len(p.received()), want)
			}
		}
	case "save":
		ts.Check(os.WriteFile(ts.MkAbs(argument), append(bytes.Join(p.received(), []byte("\n")), '\n'), 0o644))
	default:
		ts.Fatalf("provider has no verb %q", verb)
	}
}

func (p *scriptProvider) load(ts *testscript.TestScript, file string) {
	var rules string
	if file != "" {
		rules = ts.ReadFile(file)
	}
	script, err := fakeprovider.Rules([]byte(rules))
	ts.Check(err)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.script = script
}

func (p *scriptProvider) received() [][]byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.bodies
}

func (p *scriptProvider) reply(prompt wire.Prompt, req *http.Request) fakeprovider.Reply {
	body, _ := io.ReadAll(req.Body)
	req.Body = io.NopCloser(bytes.NewReader(body))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bodies = append(p.bodies, body)
	return p.script(prompt, req)
}
