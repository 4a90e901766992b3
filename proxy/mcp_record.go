package proxy

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/rpc"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
)

// recordAndSend is record for a message that the server must see even if the
// cassette has it. Without its handshake, a server would refuse every new call.
func (p *Proxy) recordAndSend(r *request, nth int) (*http.Response, error) {
	var earlier attempt
	if answers := p.recorded[r.id].Answers; nth < len(answers) {
		recorded, err := answers[nth].Exchange()
		if err != nil {
			return nil, err
		}
		earlier = attempt{entry: answers[nth], failure: p.failureOf(recorded)}
	}
	if earlier.entry == nil || earlier.failure != "" {
		if err := p.beginExchange(); err != nil {
			return nil, err
		}
		return p.forwardIfAdmitted(r, earlier)
	}
	// A server that is down, or that lacks its key, matters only if a new call follows.
	response, err := p.sendUnrecorded(r)
	if err == nil && response.StatusCode < 400 {
		return response, nil
	}
	if err == nil {
		response.Body.Close()
	}
	return p.record(r, nth)
}

// sendUnrecorded passes a request to the server, and the response back.
func (p *Proxy) sendUnrecorded(r *request) (*http.Response, error) {
	outgoing := r.outgoing(r.Context())
	outgoing.Header.Del("Accept-Encoding") // the GET stream has to be readable here
	response, err := r.mcp.transport.RoundTrip(outgoing)
	if err != nil {
		return nil, err
	}
	dropHopByHop(response.Header)
	response.Header.Set(sourceHeader, "forwarded")
	if r.Method == http.MethodGet {
		events := &rpc.Events{Found: func(m rpc.Message) { p.mcp.addAside(r.mcp.session, m) }}
		watched := io.TeeReader(io.LimitReader(response.Body, p.options.MaxResponse), events)
		response.Body = struct {
			io.Reader
			io.Closer
		}{watched, response.Body}
	}
	return response, nil
}

// addAside gives a message from a session's GET stream to the request during
// which it came. If there is no such request, the message is not recorded.
func (m *mcpState) addAside(session mcpSession, message rpc.Message) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, call := range slices.Backward(m.live) {
		if call.session == session && cameDuring(call.message, message) && !message.IsAnswer() {
			call.aside = append(call.aside, message)
			if message.IsRequest() {
				m.questions[questionID{session, message.ID}] = question{caseID: call.message.Case()}
			}
			return
		}
	}
}

// cameDuring reports whether a server's message can be recorded with a request
// that is still open. A subscription is always open, so it takes only its own.
func cameDuring(request, message rpc.Message) bool {
	if message.IsAddressed() {
		return message.BelongsTo(request)
	}
	return request.IsRequest() && request.Method != rpc.Listen
}

// An mcpWatcher follows one exchange with an MCP server while it is recorded. It
// is the exchange's transport, and finds the end of its answer.
type mcpWatcher struct {
	state    *mcpState
	call     *mcpCall
	events   rpc.Events
	seen     int // how much of the body events has had
	answered bool
}

func (m *mcpState) watch(call *mcpCall) *mcpWatcher {
	w := &mcpWatcher{state: m, call: call}
	w.events.Found = w.found
	m.mu.Lock()
	defer m.mu.Unlock()
	m.live = append(m.live, call)
	return w
}

func (w *mcpWatcher) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := w.call.transport.RoundTrip(r)
	w.call.openedSession = err == nil && response.Header.Get(sessionHeader) != ""
	return response, err
}

func (w *mcpWatcher) found(m rpc.Message) {
	w.answered = w.answered || m.IsAnswer()
	if m.IsRequest() {
		w.state.addQuestion(questionID{w.call.session, m.ID}, question{caseID: w.call.message.Case()})
	}
}

// SawLastEvent reports whether the answer to the request has arrived.
func (w *mcpWatcher) SawLastEvent(body []byte) bool {
	_, _ = w.events.Write(body[w.seen:])
	w.seen = len(body)
	return w.answered
}

// MayBeWhole reports whether body could be all of an answer that is plain JSON.
func (w *mcpWatcher) MayBeWhole(body []byte) bool {
	text := bytes.TrimSpace(body)
	return bytes.HasPrefix(text, []byte("{")) && bytes.HasSuffix(text, []byte("}"))
}

// finishMCP ends the watch on an exchange, and returns its response as it is to be recorded.
func (p *Proxy) finishMCP(r *request, response cassettes.Response) cassettes.Response {
	call := r.mcp
	p.mcp.mu.Lock()
	p.mcp.live = slices.DeleteFunc(p.mcp.live, func(other *mcpCall) bool { return other == call })
	p.mcp.mu.Unlock()

	if call.openedSession { // the real id would let a reader take over the session
		response.Header.Set(sessionHeader, scrub.Placeholder)
	}
	if call.message.IsRequest() && response.Status == http.StatusAccepted {
		p.warnOnce(r, "the MCP server %s uses the older SSE transport, which cannot be replayed; use its streamable HTTP address, or stdio")
	}
	if !call.message.IsRequest() || response.Status != http.StatusOK {
		return response
	}
	_, answered := rpc.AnswerIn(response.Body)
	switch {
	case call.message.Method == rpc.Listen: // it is meant to last until one side leaves
		response.Cut = ""
	case !answered && response.Cut == "":
		response.Cut = cassettes.CutUnfinished
	}
	if len(call.aside) > 0 {
		var events []byte
		for _, m := range slices.Concat(call.aside, rpc.Messages(response.Body)) {
			events = append(events, m.Event()...)
		}
		response.Body = r.scrubber.Body(events)
		response.Header.Set("Content-Type", eventStream)
	}
	return response
}

// warnIfStateIsMissing warns when a call goes to a server that has not seen the
// run's earlier calls, and when a recorded answer predates a call that the server
// has just had. The source says how this call was answered.
func (p *Proxy) warnIfStateIsMissing(r *request, source string) {
	p.mcp.mu.Lock()
	use := p.mcp.use(r.mcp.session.server)
	use.replayedCall = use.replayedCall || source == "replayed"
	use.recordedCall = use.recordedCall || source == "recorded"
	missing := use.replayedCall && source == "recorded"
	outdated := use.recordedCall && source == "replayed"
	p.mcp.mu.Unlock()
	if outdated {
		p.warnOnce(r, "the MCP server %s got a new call, and a later one was answered from the cassette; "+
			"if the new call changes that answer, record again with --fresh")
	}
	if missing {
		p.warnOnce(r, "the MCP server %s got a new call, but has not seen the earlier calls that were answered from the cassette; "+
			"if its answer depends on them, record again with --fresh")
	}
}

// warnOnce gives the first warning about r's server. The format takes the server's name.
func (p *Proxy) warnOnce(r *request, format string) {
	p.mcp.mu.Lock()
	use := p.mcp.use(r.mcp.session.server)
	first := !use.warned
	use.warned = true
	p.mcp.mu.Unlock()
	if first {
		p.options.Warn(fmt.Sprintf(format, r.serverName()))
	}
}
