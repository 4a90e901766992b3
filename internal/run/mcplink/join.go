package mcplink

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/run/child"
)

// Join connects this process's stdin and stdout to the run at address, as the
// server called name. It starts the command only if the run records, and returns
// the command's exit code.
func Join(address, name string, command []string) (code int, err error) {
	port, token, _ := strings.Cut(address, "-")
	var reply welcome
	client, err := dial(port, greeting{Token: token, Name: name, Case: os.Getenv("TOOLTAPE_CASE"), Secrets: secrets()})
	if err == nil {
		defer client.Close()
		err = receive(client, &reply)
	}
	if err != nil { // It may have been a replay, so starting the server is not safe.
		err = exitcode.Unfinished("%s was not started, because the record or replay that it runs under cannot be reached: %w", name, err)
		return 0, exitcode.WithHint(err, "if that run has ended, unset "+addressVariable+" and take its folder out of PATH")
	}
	go func() {
		_, _ = io.Copy(client, os.Stdin) // either side's end is an ordinary end
		_ = client.CloseWrite()
	}()
	delivered := make(chan struct{})
	go func() {
		_, _ = io.Copy(os.Stdout, client)
		os.Stdout.Close() // tells the client at once, even if the server is slow to exit
		close(delivered)
	}()
	if reply.Record {
		code, err = runServer(port, greeting{Token: token, ServerFor: reply.Number}, command)
	}
	if err == nil {
		<-delivered
	}
	return code, err
}

func dial(port string, hello greeting) (*net.TCPConn, error) {
	conn, err := net.DialTimeout("tcp", net.JoinHostPort("127.0.0.1", port), greetingWait)
	if err != nil {
		return nil, err
	}
	if err := send(conn, hello); err != nil {
		conn.Close()
		return nil, err
	}
	return conn.(*net.TCPConn), nil
}

// runServer runs the real server, with its input and output connected to the link.
func runServer(port string, hello greeting, command []string) (code int, err error) {
	conn, err := dial(port, hello)
	if err != nil {
		return 0, err
	}
	defer func() { _ = conn.CloseWrite() }() // Close could discard the server's last lines
	server := exec.Command(command[0], command[1:]...)
	server.Stdout, server.Stderr = conn, os.Stderr
	server.WaitDelay = 2 * time.Second // a process that the server started may keep its output open
	input, err := server.StdinPipe()
	if err != nil {
		return 0, err
	}
	go func() {
		_, _ = io.Copy(input, conn) // this fails only if the server has exited
		input.Close()
		_, _ = io.Copy(io.Discard, conn)
	}()
	signals, stop := child.Signals()
	defer stop()
	code, _, err = child.Run(server, signals)
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return 0, fmt.Errorf("cannot run the server: %w", err)
	}
	return code, nil
}

var secretVariable = regexp.MustCompile(`(?i)(KEY|TOKEN|SECRET|PASSWORD)$`)

// secrets returns the values of the variables that are named like credentials.
func secrets() (values []string) {
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); secretVariable.MatchString(name) {
			values = append(values, value)
		}
	}
	return values
}
