package backend

import (
	"context"
	"net"
	"time"
)

// Dial makes a connection that fails after a silence, and at once when ctx ends. Limiting
// silence rather than the whole call lets a large file take as long as it needs.
func Dial(ctx context.Context, network, address string, timeout time.Duration) (net.Conn, error) {
	c, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return &timedConn{c, timeout, context.AfterFunc(ctx, func() { _ = c.Close() })}, nil
}

type timedConn struct {
	net.Conn
	timeout time.Duration
	release func() bool
}

func (c *timedConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.timeout)) // a closed connection fails below
	return c.Conn.Read(p)
}

// Write also moves the deadline of the read that waits on an idle connection.
func (c *timedConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.timeout))
	return c.Conn.Write(p)
}

func (c *timedConn) Close() error {
	c.release()
	return c.Conn.Close()
}
