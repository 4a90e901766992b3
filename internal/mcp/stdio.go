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
func readStdio(ctx context.Context, e endpoint, version string) (*Listing, error) {
	p, err := startProcess(e.Command, e.root, e.settings)
	if err != nil {
		return nil, fmt.Errorf("the MCP server %w", err)
	}
	defer context.AfterFunc(ctx, p.stop)()

	messages, messageWriter := io.Pipe()
	badOutput := make(chan error, 1)
	go func() {
		err := copyMessages(messageWriter, p.stdout, e.secrets)
		badOutput <- err
		messageWriter.CloseWithError(err)
		_, _ = io.Copy(io.Discard, p.stdout) // so that the server never blocks on a write
	}()
	connection := &interceptor{transport: &sdk.IOTransport{Reader: messages, Writer: p.stdin}}
	listing, err := readListing(ctx, connection, version)
	interrupted := ctx.Err() != nil
	messages.Close()
	p.stop()

	if err == nil {
		return listing, nil
	}
	if cause := <-badOutput; cause != nil {
		err = cause
	} else if interrupted {
		err = whyCancelled(ctx)
	} else if connection.hasPendingRequest() {
		err = fmt.Errorf("ended before it had listed its tools (%s)", p.cmd.ProcessState)
	}
	return nil, exitcode.Unfinished("the MCP server `%s` %w%s", p, err, p.stderr.report(e.secrets))
}

// copyMessages copies a server's output for as long as each line is a JSON-RPC
// message. If a line is something else, such as a log line, the error quotes it.
func copyMessages(to io.Writer, from io.Reader, secrets secrets) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxBytes)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		if _, err := jsonrpc.DecodeMessage(line); err != nil {
			return fmt.Errorf("wrote %q to stdout, which is for MCP messages only; logs go to stderr", plain.Clip(secrets.mask(string(line)), 120))
		}
		if _, err := fmt.Fprintf(to, "%s\n", line); err != nil {
			return nil // the client has stopped reading
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("wrote a line of more than 16 MiB to stdout")
	}
	return nil
}
