package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// readStdio starts a server, reads it over its standard input and output, and
// stops it.
func readStdio(ctx context.Context, t target, version string) (*Listing, error) {
	p, err := start(t.Command, t.root, t.settings)
	if err != nil {
		return nil, fmt.Errorf("the MCP server %w", err)
	}
	defer context.AfterFunc(ctx, p.stop)()

	messages, sink := io.Pipe()
	rubbish := make(chan error, 1)
	go func() {
		err := copyMessages(sink, p.stdout, t.hidden)
		rubbish <- err
		sink.CloseWithError(err)
		_, _ = io.Copy(io.Discard, p.stdout)
	}()
	connection := &tap{transport: &sdk.IOTransport{Reader: messages, Writer: p.stdin}}
	listing, err := converse(ctx, connection, version)
	interrupted := ctx.Err() != nil
	messages.Close()
	p.stop()

	if err == nil {
		return listing, nil
	}
	if cause := <-rubbish; cause != nil {
		err = cause
	} else if interrupted {
		err = ended(ctx)
	} else if connection.unanswered() {
		err = fmt.Errorf("ended before it had listed its tools (%s)", p.cmd.ProcessState)
	}
	return nil, exitcode.Unfinished("the MCP server `%s` %w%s", p, err, p.stderr.report(t.hidden))
}

// copyMessages passes on a server's messages, and stops at a line that is not
// one, so that an error can show it.
func copyMessages(to io.Writer, from io.Reader, hidden secrets) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxBytes)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		if _, err := jsonrpc.DecodeMessage(line); err != nil {
			return fmt.Errorf("wrote %q to stdout, which is for MCP messages only; logs go to stderr", plain.Clip(hidden.mask(string(line)), 120))
		}
		if _, err := fmt.Fprintf(to, "%s\n", line); err != nil {
			return nil // the conversation is over
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("wrote a line of more than 16 MiB to stdout")
	}
	return nil
}
