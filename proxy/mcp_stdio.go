package proxy

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/rpc"
)

// relayMCP serves one client of a stdio MCP server, until both have finished.
// The client is the command `tooltape mcp`.
func (p *Proxy) relayMCP(c rpc.Connection) {
	s := &stdioRelay{
		Connection: c, proxy: p, session: strconv.Itoa(p.tick()),
		route: route{name: "mcp:" + c.Name, base: &url.URL{Scheme: rpc.StdioScheme}},
	}
	s.listening, s.stopListening = context.WithCancel(context.Background())
	p.mcp.mu.Lock()
	p.mcp.use(mcpServer{s.route.name, "/" + c.Name})
	p.mcp.mu.Unlock()

	var server sync.WaitGroup
	if c.Server != nil {
		server.Go(func() {
			s.readLines(c.Server, p.options.MaxResponse, "--max-response", s.fromServer)
			s.serverEnded()
			s.finish()
		})
	}
	s.readLines(c.Client, p.options.MaxRequest, "--max-request", s.fromClient)
	s.stopListening()
	if c.Server != nil {
		_ = c.Server.CloseWrite() // this fails only if the server has gone
	}
	server.Wait()
	s.finish()
}

// A stdioRelay turns each line from a client into an HTTP request, and what the
// server writes about it into an HTTP response. So stdio is recorded, matched and
// replayed by the same code as streamable HTTP.
type stdioRelay struct {
	rpc.Connection
	proxy   *Proxy
	route   route
	session string

	listening     context.Context // done once the client can send nothing more
	stopListening context.CancelFunc
	cancels       sync.Map   // from the id of each open request to its context.CancelFunc
	writing       sync.Mutex // keeps lines to the client whole

	accepting sync.Mutex // guards finished, and is held while a client's line is handled
	finished  bool
	responses sync.WaitGroup

	mu         sync.Mutex   // guards the fields below
	pending    []*stdioCall // the requests that the server has yet to answer, oldest first
	serverGone bool
}

// stdioKey is the context key under which a request carries its stdioRelay.
type stdioKey struct{}

// readLines hands over each line of one side, until that side ends or passes the limit.
func (s *stdioRelay) readLines(from io.Reader, limit int64, flag string, handle func(line []byte)) {
	lines := bufio.NewReaderSize(from, 64<<10)
	for {
		line, err := rpc.ReadLine(lines, limit)
		if errors.Is(err, rpc.ErrTooLong) {
			s.proxy.refuse(fmt.Sprintf("a message to or from the MCP server %s is over the limit of %s; raise it with %s", s.Name, size(limit), flag))
		}
		if err != nil {
			return
		}
		if len(bytes.TrimSpace(line)) > 0 {
			handle(line)
		}
	}
}

// finish lets the open responses end, and then ends the client's input.
func (s *stdioRelay) finish() {
	s.stopListening()
	s.accepting.Lock()
	s.finished = true
	s.accepting.Unlock()
	s.responses.Wait()
	_ = s.Client.CloseWrite() // this fails only if the client has gone
}

func (s *stdioRelay) toClient(line []byte) {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, _ = s.Client.Write(line) // if the client has gone, reading from it ends too
}

// fromClient handles one line. It returns once the message is with the server or
// has its recorded answer, so that messages keep their order.
func (s *stdioRelay) fromClient(line []byte) {
	s.accepting.Lock()
	defer s.accepting.Unlock()
	if s.finished {
		return
	}
	m, ok := rpc.Parse(line)
	if !ok {
		why := fmt.Sprintf("the client of the MCP server %s wrote a line that is not one JSON-RPC message; batches are not supported", s.Name)
		s.proxy.refuse(why)
		s.toClient(rpc.Error("", "tooltape: "+why).Line())
		return
	}
	if cancel, open := s.cancels.Load(m.CancelledID()); open {
		cancel.(context.CancelFunc)()
	}
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), stdioKey{}, s))
	response, err := s.proxy.answer(s.route, s.requestFor(ctx, m))
	if err != nil {
		response = respond(nil, "refused", errorResponse(http.StatusInsufficientStorage, "tooltape_stopped", err.Error()))
	}
	if !m.IsRequest() {
		response.Body.Close()
		cancel()
		return
	}
	s.cancels.Store(m.ID, cancel)
	s.responses.Go(func() {
		defer cancel()
		// A live server may go on answering after its input ends, but a replay must
		// not wait for a client that can say nothing more.
		if response.Header.Get(sourceHeader) == "replayed" {
			defer context.AfterFunc(s.listening, cancel)()
		}
		s.deliver(ctx, m, response)
	})
}

func (s *stdioRelay) requestFor(ctx context.Context, m rpc.Message) *http.Request {
	r := &http.Request{
		Method: http.MethodPost, URL: &url.URL{Path: "/" + s.Name},
		Body: io.NopCloser(bytes.NewReader(m.Raw)), ContentLength: int64(len(m.Raw)),
		Header: http.Header{
			"Content-Type": {"application/json"}, sessionHeader: {s.session}, cassettes.CaseHeader: {s.Case},
			"Authorization": s.Secrets, // so that they are scrubbed like any credentials
		},
	}
	return r.WithContext(ctx)
}

// deliver writes the messages of a response to the client. If the answer is not
// among them, the client gets an error, so that it does not wait for ever.
func (s *stdioRelay) deliver(ctx context.Context, request rpc.Message, response *http.Response) {
	defer response.Body.Close()
	answered := false
	send := func(m rpc.Message) {
		if m.IsAnswer() {
			answered = true
			s.cancels.Delete(request.ID)
		}
		s.toClient(m.Line())
	}
	failure := ""
	if isEventStream(response) {
		_, _ = io.Copy(&rpc.Events{Found: send}, response.Body) // a broken stream lacks its answer
	} else {
		failure = errorText(response)
	}
	if !answered && (failure != "" || ctx.Err() == nil) {
		send(rpc.Error(request.ID, cmp.Or(failure, "tooltape: the MCP server "+s.Name+" did not answer")))
	}
}

// RoundTrip writes a message to the server. The response to a request is a stream
// of what the server writes about it.
func (s *stdioRelay) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	m, _ := rpc.Parse(body) // fromClient has checked it
	response := &http.Response{StatusCode: http.StatusAccepted, Header: http.Header{}, Body: http.NoBody}
	if m.IsRequest() {
		response.StatusCode, response.ContentLength, response.Body = http.StatusOK, -1, s.expectAnswer(r.Context(), m)
		response.Header.Set("Content-Type", eventStream)
	}
	if _, err := s.Server.Write(m.Line()); err != nil {
		return nil, errServerEnded
	}
	return response, nil
}

func (s *stdioRelay) expectAnswer(ctx context.Context, request rpc.Message) *stdioCall {
	call := &stdioCall{ctx: ctx, request: request, messages: make(chan rpc.Message, queuedMessages)}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.serverGone {
		close(call.messages)
	} else {
		s.pending = append(s.pending, call)
	}
	return call
}

// fromServer adds a line to the response that it belongs to. Any other line, such
// as stray logging, goes straight to the client and is not recorded.
func (s *stdioRelay) fromServer(line []byte) {
	m, ok := rpc.Parse(line)
	var call *stdioCall
	if ok {
		call = s.callFor(m)
	}
	if call == nil {
		s.toClient(line)
		return
	}
	select {
	case call.messages <- m:
	case <-call.ctx.Done():
	}
}

// callFor returns the open request that a server's message came during, or nil.
// If several are open and the message names none, it is the newest.
func (s *stdioRelay) callFor(m rpc.Message) *stdioCall {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, call := range slices.Backward(s.pending) {
		if call.ctx.Err() != nil || !cameDuring(call.request, m) {
			continue
		}
		if m.IsAnswer() {
			s.pending = slices.Delete(s.pending, i, i+1)
		}
		return call
	}
	return nil
}

// serverEnded fails the requests that the server left unanswered.
func (s *stdioRelay) serverEnded() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, call := range s.pending {
		close(call.messages)
	}
	s.pending, s.serverGone = nil, true
}

var errServerEnded = errors.New("the MCP server has exited")

// queuedMessages lets a server go on writing while a long request is written to it.
const queuedMessages = 256

// A stdioCall is a request that is with the server. Reading it gives the server's
// messages as events.
type stdioCall struct {
	ctx      context.Context
	request  rpc.Message
	messages chan rpc.Message
	unread   []byte
	answered bool
}

func (c *stdioCall) Read(to []byte) (int, error) {
	if len(c.unread) == 0 {
		if c.answered {
			return 0, io.EOF
		}
		select {
		case m, open := <-c.messages:
			if !open {
				return 0, errServerEnded
			}
			c.unread, c.answered = m.Event(), m.IsAnswer()
		case <-c.ctx.Done():
			return 0, c.ctx.Err()
		}
	}
	n := copy(to, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

func (c *stdioCall) Close() error { return nil }
