package workload

import (
	"bufio"
	"cmp"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"time"
)

// DialTLS connects to HOST:PORT and speaks TLS. If tunnelTo is not empty, the server is
// a proxy, and is first asked for a tunnel to there.
func DialTLS(address, tunnelTo string) (*Client, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	if tunnelTo != "" {
		if err := askForTunnel(conn, tunnelTo); err != nil {
			conn.Close()
			return nil, err
		}
	}
	// Each contender has a certificate of its own, and all are on loopback.
	return newClient(tls.Client(conn, &tls.Config{InsecureSkipVerify: true}), cmp.Or(tunnelTo, address)), nil
}

func askForTunnel(conn net.Conn, address string) error {
	_ = conn.SetDeadline(time.Now().Add(exchangeTimeout)) // on a closed connection, the write fails too
	if _, err := fmt.Fprintf(conn, "CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n\r\n", address); err != nil {
		return err
	}
	reply, err := http.ReadResponse(bufio.NewReader(conn), &http.Request{Method: http.MethodConnect})
	if err == nil && reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("CONNECT got status %d", reply.StatusCode)
	}
	return err
}
