package cluster

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"splittool/internal/store/backend"
)

// A protection is the levels of dfs.data.transfer.protection that the client accepts, in the order
// that it prefers them. Each is an index of protectionNames.
type protection []int

// The levels, weakest first, as Hadoop's settings and as SASL name them.
var (
	protectionNames = []string{"authentication", "integrity", "privacy"}
	saslNames       = []string{"auth", "auth-int", "auth-conf"}
)

func parseProtection(names []string) protection {
	var levels protection
	for _, name := range names {
		if level := slices.Index(protectionNames, strings.ToLower(name)); level >= 0 {
			levels = append(levels, level)
		}
	}
	return levels
}

// weakest returns the name of the lowest level, or "" if there is none.
func (p protection) weakest() string {
	if len(p) == 0 {
		return ""
	}
	return protectionNames[slices.Min(p)]
}

// choose reorders the levels in a data node's challenge, so that the one to use comes first.
// The library always takes the first, where Hadoop's client takes the one that it prefers.
func (p protection) choose(challenge []byte) error {
	_, list, found := bytes.Cut(challenge, []byte(`qop="`))
	if !found || len(p) == 0 {
		return nil
	}
	list, _, _ = bytes.Cut(list, []byte(`"`))
	offered := strings.Split(string(list), ",")
	acceptable := slices.Clone(p)
	for level := slices.Min(p); level < len(saslNames); level++ {
		acceptable = append(acceptable, level) // more protection than was asked for does no harm
	}
	for _, level := range acceptable {
		if i := slices.Index(offered, saslNames[level]); i >= 0 {
			offered[0], offered[i] = offered[i], offered[0]
			copy(list, strings.Join(offered, ","))
			return nil
		}
	}
	for i, name := range offered {
		if level := slices.Index(saslNames, name); level >= 0 {
			offered[i] = protectionNames[level]
		}
	}
	return &backend.Failure{
		Cause: fmt.Sprintf("dfs.data.transfer.protection asks for %s, but the data node offers only %s",
			p.weakest(), strings.Join(offered, ",")),
		Remedy: "To match the cluster, " + setConfDir + ".",
	}
}

// A dataNodeConn corrects two habits of the HDFS library: see Read and [protection.choose].
type dataNodeConn struct {
	net.Conn
	protection protection

	written      bool
	challengeDue bool
	challenge    bytes.Buffer // what the library has not read yet
}

// saslMagic starts a connection on which the client wants SASL.
const saslMagic = "\xde\xad\xbe\xef"

func (c *dataNodeConn) Write(p []byte) (int, error) {
	if !c.written {
		c.written = true
		c.challengeDue = bytes.HasPrefix(p, []byte(saslMagic))
	}
	return c.Conn.Write(p)
}

// Read reports a hang-up as an error. The library would take EOF for the end of a block, and ask
// the same data node again for ever.
func (c *dataNodeConn) Read(p []byte) (int, error) {
	n, err := c.read(p)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = &net.OpError{Op: "read", Addr: c.RemoteAddr(), Err: errHungUp}
	}
	return n, err
}

func (c *dataNodeConn) read(p []byte) (int, error) {
	if c.challengeDue {
		c.challengeDue = false
		if err := c.readChallenge(); err != nil {
			_ = c.Close() // the library would leave it open
			return 0, err
		}
	}
	if c.challenge.Len() == 0 {
		return c.Conn.Read(p)
	}
	return c.challenge.Read(p)
}

// readChallenge reads the data node's first message, which starts with its length.
// The data node sends nothing more until it has our answer.
func (c *dataNodeConn) readChallenge() error {
	const maxChallenge = 64 << 10
	buffer := make([]byte, 512)
	for c.challenge.Len() < maxChallenge {
		n, err := c.Conn.Read(buffer)
		c.challenge.Write(buffer[:n])
		size, prefix := binary.Uvarint(c.challenge.Bytes())
		if prefix > 0 && uint64(c.challenge.Len()-prefix) >= size {
			break
		}
		if err != nil {
			return err
		}
	}
	return c.protection.choose(c.challenge.Bytes())
}
