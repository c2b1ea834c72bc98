package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"splittool/internal/store/backend"
)

// A dialer makes the connections to one cluster.
type dialer struct {
	ctx     context.Context
	timeout time.Duration
}

func (d dialer) dial(_ context.Context, network, address string) (net.Conn, error) {
	return backend.Dial(d.ctx, network, address, d.timeout)
}

// newTransport, like Hadoop's client, takes no proxy from the environment.
func (d dialer) newTransport() *http.Transport {
	return &http.Transport{DialContext: d.dial, MaxIdleConnsPerHost: 32, IdleConnTimeout: d.timeout / 2}
}

// dialAs returns a dial whose connections are wrapped.
func (d dialer) dialAs(wrap func(net.Conn) net.Conn) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		c, err := d.dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return wrap(c), nil
	}
}

// explain describes a name node's network error. It goes by the text, because the HDFS library
// turns errors into strings.
func (d dialer) explain(err error, port string) *backend.Failure {
	text := err.Error()
	has := func(s string) bool { return strings.Contains(text, s) }
	checkPort := "Check that the name node is running and that this is its " + port + "."
	switch {
	case has("lookup "):
		return backend.Fail(errNameNode, "unknown host", "If this is a name service, "+setConfDir+".")
	case has("refused"):
		return backend.Fail(errNameNode, "connection refused", checkPort)
	case has("i/o timeout"):
		return backend.Fail(errNameNode, fmt.Sprintf("no answer in %v", d.timeout),
			"Check the address and any firewall, or raise --timeout.")
	case has("EOF"), has("connection reset"), has("broken pipe"), errors.Is(err, errHungUp):
		return backend.Fail(errNameNode, errHungUp.Error(), checkPort)
	}
	return backend.Fail(errNameNode, text, checkPort)
}

// explainDataNode describes an error met while fetching a file's bytes.
func (d dialer) explainDataNode(err error) error {
	if f, ok := errors.AsType[*backend.Failure](err); ok {
		return f
	}
	cause := d.explain(err, "").Cause
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Addr != nil {
		cause = fmt.Sprintf("data node %v: %s", op.Addr, cause)
	} else if dns, ok := errors.AsType[*net.DNSError](err); ok {
		cause = fmt.Sprintf("data node %s: %s", dns.Name, cause)
	}
	return unreadableBlock(cause)
}

var errHungUp = errors.New("connection closed early")
