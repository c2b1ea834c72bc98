package cluster

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"syscall"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// maxResponse is the default of Hadoop's ipc.maximum.response.length.
const maxResponse = 128 << 20

// A nameNodeConn reads one whole response at a time, to see what the library would throw away.
type nameNodeConn struct {
	net.Conn
	heard    *atomic.Pointer[remoteException]
	response bytes.Buffer // what the library has not read yet
}

var errNotRPC = errors.New("answered with something other than Hadoop's RPC")

func (c *nameNodeConn) Read(p []byte) (int, error) {
	if c.response.Len() > 0 {
		return c.response.Read(p)
	}
	const prefix = 4
	if _, err := io.CopyN(&c.response, c.Conn, prefix); err != nil {
		return 0, err
	}
	size := binary.BigEndian.Uint32(c.response.Bytes())
	if size > maxResponse {
		return 0, errNotRPC // the library would allocate that much
	}
	if _, err := io.CopyN(&c.response, c.Conn, int64(size)); err != nil {
		return 0, err
	}
	c.note(c.response.Bytes()[prefix:])
	return c.response.Read(p)
}

// Write ignores a hang-up. A name node refuses a login without waiting for the rest of it, and a
// failed write would hide the refusal, which the next read finds.
func (c *nameNodeConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	if errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET) {
		return len(p), nil
	}
	return n, err
}

// note keeps the exception with which a name node ends a connection.
func (c *nameNodeConn) note(response []byte) {
	const fatal = 2 // RpcStatusProto.FATAL
	encoded, _ := protowire.ConsumeBytes(response)
	header := newMessage("hadoop.common.RpcResponseHeaderProto")
	fields := header.Descriptor().Fields()
	if proto.Unmarshal(encoded, header.Interface()) != nil || header.Get(fields.ByName("status")).Enum() != fatal {
		return
	}
	message, _, _ := strings.Cut(header.Get(fields.ByName("errorMsg")).String(), "\n")
	c.heard.Store(&remoteException{header.Get(fields.ByName("exceptionClassName")).String(), message})
}
