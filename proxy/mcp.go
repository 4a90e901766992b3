package proxy

import (
	"cmp"
	"fmt"
	"net/http"
	"sync"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/rpc"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/tape"
)

// sessionHeader carries the id of a session in MCP's revisions before 2026-07-28.
const sessionHeader = "Mcp-Session-Id"

// An mcpServer identifies a server by where it is reached.
type mcpServer struct{ upstream, path string }

// An mcpSession is one client's connection to a server. The id is empty if the
// server has no sessions.
type mcpSession struct {
	server mcpServer
	id     string
}

// An mcpCall is what the proxy knows about a request that went to an MCP server.
type mcpCall struct {
	message   rpc.Message // the zero value for a GET or a DELETE
	session   mcpSession
	transport http.RoundTripper // reaches the server

	openedSession bool          // the server's response began a session
	aside         []rpc.Message // what the server sent meanwhile on its GET stream; guarded by mcpState.mu
}

// A question is a request that a server made while it worked on a client's request.
type question struct {
	caseID   string        // from the _meta of the client's request
	answered chan struct{} // nil unless the question is being replayed
}

// A questionID identifies a question. A replayed one has an id that is unique in
// the run, and no session.
type questionID struct {
	session mcpSession
	id      string
}

// mcpState is what a run remembers about its MCP servers.
type mcpState struct {
	// These do not change after New.
	repeatable map[*tape.Entry]bool              // the recorded handshakes and lists
	optional   map[*tape.Entry]bool              // those of them that a replay need not ask for at all
	anyCase    map[tape.RequestID]tape.RequestID // leads from a handshake or list without its case to a recorded one

	mu        sync.Mutex // guards the fields below
	servers   map[mcpServer]*serverUse
	questions map[questionID]question // those that wait for the client's answer
	live      []*mcpCall              // the requests that are being recorded, oldest first
}

func newMCPState() *mcpState {
	return &mcpState{
		repeatable: map[*tape.Entry]bool{}, optional: map[*tape.Entry]bool{}, anyCase: map[tape.RequestID]tape.RequestID{},
		servers: map[mcpServer]*serverUse{}, questions: map[questionID]question{},
	}
}

// A serverUse says what a run has done with a server that a client reached.
type serverUse struct {
	replayedCall bool // a call was answered from the cassette
	recordedCall bool // a call went to the server
	warned       bool
}

// use returns the record of a server, and begins it if there is none. The caller holds m.mu.
func (m *mcpState) use(server mcpServer) *serverUse {
	if m.servers[server] == nil {
		m.servers[server] = new(serverUse)
	}
	return m.servers[server]
}

// recognizeMCP sets r.mcp if r is meant for an MCP server. A GET or a DELETE has
// no message, so it is recognized by an address to which messages have gone.
func (p *Proxy) recognizeMCP(r *request) {
	stdio, isStdio := r.Context().Value(stdioKey{}).(*stdioRelay)
	parse, transport := rpc.ParseMCP, p.transport
	if isStdio {
		parse, transport = rpc.Parse, stdio
	}
	message, isMessage := parse(r.scrubbed.Body)
	if !isMessage && r.Method != http.MethodGet && r.Method != http.MethodDelete {
		return
	}
	server := mcpServer{r.id.Upstream, r.scrubbed.URL.Path}
	p.mcp.mu.Lock()
	defer p.mcp.mu.Unlock()
	if isMessage || p.mcp.servers[server] != nil {
		p.mcp.use(server)
		r.mcp = &mcpCall{message: message, session: mcpSession{server, r.Header.Get(sessionHeader)}, transport: transport}
		r.id.Case = cmp.Or(message.Case(), r.id.Case)
	}
}

// answerMCP answers a request for which r.mcp is set.
func (p *Proxy) answerMCP(r *request) (*http.Response, error) {
	if r.mcp.message.IsRequest() {
		return p.answerMCPRequest(r)
	}
	if asked, ok := p.mcp.takeQuestion(r.mcp); ok {
		return p.takeClientsAnswer(r, asked)
	}
	return p.acknowledge(r)
}

func (p *Proxy) answerMCPRequest(r *request) (response *http.Response, err error) {
	nth, message := p.countRequest(r), r.mcp.message
	switch {
	case !p.options.Record && message.Repeatable():
		response, err = p.replayRepeatable(r, nth)
	case !p.options.Record:
		response, err = p.replayOrMiss(r, nth)
	case message.Method == rpc.Initialize || message.Method == rpc.Listen:
		response, err = p.recordAndSend(r, nth)
	default:
		response, err = p.record(r, nth)
	}
	if err != nil {
		return nil, err
	}
	source := response.Header.Get(sourceHeader)
	if p.options.Record && !message.Repeatable() {
		p.warnIfStateIsMissing(r, source)
	}
	switch source {
	case "replayed":
		p.readdress(r, response)
	case "miss":
		// With an error status, some SDKs would drop the explanation or try another transport.
		failure := rpc.Error(message.ID, errorText(response))
		header := http.Header{"Content-Type": {"application/json"}}
		response = respond(r.Request, source, cassettes.Response{Status: http.StatusOK, Header: header, Body: failure.Raw})
	}
	return response, nil
}

// replayRepeatable answers a handshake or a list however often it is asked for.
// Tests often share a connection, whose handshake falls in whichever test runs
// first. So a case that has no answer of its own gets another case's. A ping has
// only one possible answer, so it needs no recording.
func (p *Proxy) replayRepeatable(r *request, nth int) (*http.Response, error) {
	if other, ok := p.mcp.anyCase[withoutCase(r.id)]; ok && len(p.recorded[r.id].Answers) == 0 {
		r.id, nth = other, 0
	}
	if r.mcp.message.Method == rpc.Ping && len(p.recorded[r.id].Answers) == 0 {
		header := http.Header{"Content-Type": {eventStream}}
		return respond(r.Request, "replayed", cassettes.Response{Status: http.StatusOK, Header: header, Body: rpc.Pong(r.mcp.message.ID).Event()}), nil
	}
	return p.replayAgain(r, nth)
}

// replayAgain gives the nth answer, or the last one if there are fewer.
func (p *Proxy) replayAgain(r *request, nth int) (*http.Response, error) {
	last := max(len(p.recorded[r.id].Answers)-1, 0)
	return p.replayOrMiss(r, min(nth, last))
}

func withoutCase(id tape.RequestID) tape.RequestID {
	id.Case, id.Rep = "", ""
	return id
}

// takeClientsAnswer handles a client's answer to a server's question. It is matched
// like a request, because the server's own answer depends on it.
func (p *Proxy) takeClientsAnswer(r *request, asked question) (*http.Response, error) {
	r.id.Case = cmp.Or(asked.caseID, r.id.Case)
	nth := p.countRequest(r)
	if asked.answered == nil {
		return p.recordAndSend(r, nth)
	}
	defer close(asked.answered)
	if p.options.Record && len(p.recorded[r.id].Answers) == 0 {
		p.refuse(fmt.Sprintf("the client gave the MCP server %s a new answer during a call that came from the cassette; record it again with --fresh", r.serverName()))
		return accepted(r), nil
	}
	return p.replayAgain(r, nth)
}

// acknowledge handles what only keeps a connection going: a client's notification,
// the GET that opens the server's stream, and the DELETE that ends a session.
// These are not recorded, though a cassette of the first release may hold them.
func (p *Proxy) acknowledge(r *request) (*http.Response, error) {
	answers, nth := p.recorded[r.id].Answers, 0
	if len(answers) > 0 {
		nth = p.countRequest(r)
	}
	sessionIsReal := r.mcp.session.id != scrub.Placeholder
	if p.options.Record && sessionIsReal {
		// If the server is down, the next request says so.
		if response, err := p.sendUnrecorded(r); err == nil {
			return response, nil
		}
	}
	if nth < len(answers) {
		return p.replayOrMiss(r, nth)
	}
	return accepted(r), nil
}

// accepted returns what a server with nothing to say would answer.
func accepted(r *request) *http.Response {
	status := http.StatusAccepted
	switch r.Method {
	case http.MethodGet:
		status = http.StatusMethodNotAllowed // tells the client that there is no stream
	case http.MethodDelete:
		status = http.StatusOK
	}
	return respond(r.Request, "replayed", cassettes.Response{Status: status, Header: http.Header{}})
}

// addQuestion notes a question, so that the client's answer can be traced to it.
func (m *mcpState) addQuestion(id questionID, q question) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.questions[id] = q
}

// takeQuestion removes and returns the question that a client's message answers.
func (m *mcpState) takeQuestion(call *mcpCall) (question, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, id := range []questionID{{id: call.message.ID}, {call.session, call.message.ID}} {
		if q, ok := m.questions[id]; ok {
			delete(m.questions, id)
			return q, true
		}
	}
	return question{}, false
}

func (r *request) serverName() string { return rpc.ServerName(r.scrubbed.URL.String()) }
