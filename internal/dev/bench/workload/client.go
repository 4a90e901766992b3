package workload

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tooltape/tooltape/cassettes"
)

// exchangeTimeout is how long one exchange may take before the run fails.
const exchangeTimeout = 5 * time.Minute

// A Client is one connection. It avoids net/http's transport, whose overhead would be
// added to every server's time and make the servers look more alike.
type Client struct {
	conn   net.Conn
	reader *bufio.Reader
	head   []byte // up to the value of Content-Length
	answer bytes.Buffer
}

// Dial connects to HOST:PORT.
func Dial(address string) (*Client, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	return newClient(conn, address), nil
}

func newClient(conn net.Conn, address string) *Client {
	head := append(make([]byte, 0, 1<<10), "POST "+Path+" HTTP/1.1\r\nHost: "+address+"\r\nUser-Agent: benchmark\r\nAccept: application/json\r\n"+
		"Accept-Encoding: gzip\r\nAuthorization: Bearer "+Key+"\r\nContent-Type: application/json\r\nContent-Length: "...)
	return &Client{conn: conn, reader: bufio.NewReaderSize(conn, 32<<10), head: head}
}

// Tag makes the client's requests belong to a test case.
func (c *Client) Tag(caseID string) {
	c.head = bytes.Replace(c.head, []byte("\r\n"), []byte("\r\n"+cassettes.CaseHeader+": "+caseID+"\r\n"), 1)
}

// Close hangs up.
func (c *Client) Close() { c.conn.Close() }

// Post sends body and returns the status and the answer. The next call overwrites the
// answer's bytes.
func (c *Client) Post(body []byte) (int, []byte, error) {
	_ = c.conn.SetDeadline(time.Now().Add(exchangeTimeout)) // on a closed connection, the write fails too
	head := append(strconv.AppendInt(c.head, int64(len(body)), 10), "\r\n\r\n"...)
	if _, err := (&net.Buffers{head, body}).WriteTo(c.conn); err != nil {
		return 0, nil, err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	c.answer.Reset()
	_, err = c.answer.ReadFrom(response.Body)
	return response.StatusCode, c.answer.Bytes(), err
}

// Check sends e's request, and fails unless e's answer comes back byte for byte.
func (c *Client) Check(e Exchange) error {
	status, answer, err := c.Post(e.Request)
	if err == nil && (status != http.StatusOK || !bytes.Equal(answer, e.Answer)) {
		err = fmt.Errorf("wrong answer, with status %d and %d bytes for %d: %.300q", status, len(answer), len(e.Answer), answer)
	}
	return err
}

// A Dialer connects a client to HOST:PORT, as [Dial] does.
type Dialer func(address string) (*Client, error)

// Drive checks the exchanges in order over [Connections] connections, and returns
// how many it checked. It starts no more once ctx ends, which is not an error.
func Drive(ctx context.Context, address string, exchanges []Exchange) (int, error) {
	return Dialer(Dial).Drive(ctx, address, exchanges)
}

// Drive is the function [Drive] with clients that dial connects.
func (dial Dialer) Drive(ctx context.Context, address string, exchanges []Exchange) (int, error) {
	var next, checked atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range Connections {
		group.Go(func() error {
			c, err := dial(address)
			if err != nil {
				return err
			}
			defer c.Close()
			for i := next.Add(1) - 1; i < int64(len(exchanges)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if err := c.Check(exchanges[i]); err != nil {
					return fmt.Errorf("request %d: %w", i+1, err)
				}
				checked.Add(1)
			}
			return nil
		})
	}
	err := group.Wait()
	return int(checked.Load()), err
}
