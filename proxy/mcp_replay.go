package proxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/rpc"
)

const eventStream = "text/event-stream"

// clientPatience is how long a replay waits for a client to answer a question, or
// to time out as it did in the recording. The TypeScript SDK gives up after a minute.
const clientPatience = 90 * time.Second

// progressPause keeps an answer apart from the progress before it. The TypeScript
// SDK drops any progress that it reads together with the answer.
const progressPause = 25 * time.Millisecond

func isEventStream(response *http.Response) bool {
	return strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), eventStream)
}

// errorText returns the message of a response that is the proxy's own error.
func errorText(response *http.Response) string {
	body, _ := io.ReadAll(response.Body) // the body is in memory
	return gjson.GetBytes(body, "error.message").Str
}

// readdress makes a recorded response into the response to r, whose id and
// progress token may differ from the recorded ones.
func (p *Proxy) readdress(r *request, response *http.Response) {
	request := r.mcp.message
	request.Raw = bytes.Clone(request.Raw) // the request's buffer is reused before the body is read
	response.ContentLength = -1
	response.Body = &mcpPlayback{
		proxy: p, ctx: r.Context(), request: request, recorded: response.Body,
		asEvents: isEventStream(response), cut: cassettes.Cut(response.Header.Get(cutHeader)),
	}
}

// An mcpPlayback is a recorded response body on its way to an MCP client. After
// each of the server's questions it waits for the client's answer, as the server did.
type mcpPlayback struct {
	proxy    *Proxy
	ctx      context.Context
	request  rpc.Message
	recorded io.ReadCloser
	asEvents bool
	cut      cassettes.Cut

	loaded   bool
	messages []rpc.Message // those that are still to be sent
	unread   []byte        // the rest of the message that is being sent
	answered chan struct{} // set if that message is a question
	end      error         // what Read returns after the last message
	finished bool          // the request has had its answer

	sentProgress bool
}

func (b *mcpPlayback) Close() error { return b.recorded.Close() }

func (b *mcpPlayback) Read(to []byte) (int, error) {
	if !b.loaded {
		b.load()
	}
	for len(b.unread) == 0 {
		if b.answered != nil {
			b.waitFor(b.answered, time.After(clientPatience))
			b.answered = nil
		}
		if len(b.messages) == 0 {
			b.linger()
			return 0, b.end
		}
		b.nextMessage()
	}
	n := copy(to, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

// load reads the recorded body. That takes time under [Options.Speed], so it is
// left until the first Read.
func (b *mcpPlayback) load() {
	body, err := io.ReadAll(b.recorded)
	b.loaded, b.messages, b.end = true, rpc.Messages(body), err
	if err == nil {
		b.end = io.EOF
	}
	if len(b.messages) == 0 {
		b.unread = body
	}
}

func (b *mcpPlayback) nextMessage() {
	m, wanted := b.messages[0].AddressedTo(b.request)
	b.messages = b.messages[1:]
	if !wanted {
		return
	}
	if m.IsRequest() {
		m = b.ask(m)
	}
	if m.IsAnswer() && b.sentProgress {
		b.waitFor(nil, time.After(progressPause))
	}
	b.sentProgress = b.sentProgress || m.Method == rpc.Progress
	b.finished = b.finished || m.IsAnswer()
	b.unread = m.Raw
	if b.asEvents {
		b.unread = m.Event()
	}
}

// ask prepares to wait for the answer to a question. The question gets a new id,
// since the recorded one may be in use by a live server or another replayed call.
func (b *mcpPlayback) ask(m rpc.Message) rpc.Message {
	withdrawn := slices.ContainsFunc(b.messages, func(later rpc.Message) bool { return later.CancelledID() == m.ID })
	if withdrawn { // the server did not wait either
		return m
	}
	m = m.WithID(fmt.Sprintf(`"tooltape-%d"`, b.proxy.tick()))
	b.answered = make(chan struct{})
	b.proxy.mcp.addQuestion(questionID{id: m.ID}, question{b.request.Case(), b.answered})
	return m
}

// linger keeps a request open if it was the client that ended it in the recording.
func (b *mcpPlayback) linger() {
	switch {
	case b.finished:
	case b.request.Method == rpc.Listen && b.asEvents:
		b.waitFor(nil, nil)
	case b.cut == cassettes.CutByClient:
		b.waitFor(nil, time.After(clientPatience))
	}
	b.finished = true
}

// waitFor returns when either channel is ready, the client leaves or the proxy closes.
func (b *mcpPlayback) waitFor(done <-chan struct{}, timeout <-chan time.Time) {
	select {
	case <-done:
	case <-timeout:
	case <-b.ctx.Done():
	case <-b.proxy.closing.Done():
	}
}
