package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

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
	var stray atomic.Pointer[string] // the first line that is not a message
	badOutput := make(chan error, 1)
	go func() {
		err := copyMessages(messageWriter, p.stdout, func(line string) { stray.CompareAndSwap(nil, &line) })
		badOutput <- err
		messageWriter.CloseWithError(err)
		_, _ = io.Copy(io.Discard, p.stdout) // so that the server never blocks on a write
	}()
	connection := &interceptor{transport: &sdk.IOTransport{Reader: messages, Writer: p.stdin}}
	listing, err := readListing(ctx, connection, version, e.revision)
	interrupted := ctx.Err() != nil
	messages.Close()
	p.stop()

	misuse := ""
	if line := stray.Load(); line != nil {
		misuse = fmt.Sprintf("wrote %q to stdout, which is for MCP messages only; logs go to stderr", plain.Clip(e.secrets.mask(*line), 120))
	}
	if err == nil {
		if misuse != "" {
			listing.Warnings = append(listing.Warnings, "the server "+misuse)
		}
		return listing, nil
	}
	if cause := <-badOutput; cause != nil {
		err = cause
	} else if interrupted {
		err = whyCancelled(ctx)
	} else if connection.hasPendingRequest() {
		err = fmt.Errorf("ended before it had listed its tools (%s)", p.cmd.ProcessState)
	}
	if misuse != "" {
		err = fmt.Errorf("%w\nIt also %s", err, misuse)
	}
	return nil, exitcode.Unfinished("the MCP server `%s` %w%s", p, err, p.stderr.report(e.secrets))
}

// copyMessages copies the lines of a server's output that are JSON-RPC messages.
// It skips the others, such as a banner, as MCP clients do, and calls skipped
// with each.
func copyMessages(to io.Writer, from io.Reader, skipped func(line string)) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxBytes)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		if _, err := jsonrpc.DecodeMessage(line); err != nil {
			skipped(string(line))
			continue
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
