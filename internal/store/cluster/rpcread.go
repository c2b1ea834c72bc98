package cluster

import (
	"cmp"
	"errors"
	"io"
	"strings"
	"unsafe"

	"github.com/colinmarc/hdfs/v2"

	"splittool/internal/store/backend"
)

// length asks the data nodes about a last block that is not complete. The name node knows only how
// long it was at the writer's first flush.
func (n *rpcNode) length(name string, s *status) (size int64, err error) {
	if s.erasureCoded {
		return s.listed, nil // read refuses it
	}
	err = n.use(func(conn *rpcConnection) error {
		var raw hdfs.FileStatus
		if err := conn.locate(name, 1, &raw); err != nil {
			return err
		}
		size = int64(raw.Locations.GetFileLength())
		last := raw.Locations.GetLastBlock()
		if last == nil || raw.Locations.GetIsLastBlockComplete() {
			return nil
		}
		// The block is empty if no data node has heard of it yet, so each one's error counts.
		var failed error
		nodes := last.GetLocs()
		for i := range nodes {
			last.Locs = nodes[i : i+1]
			visible, err := visibleLength(conn.client, unsafe.Pointer(last))
			if err == nil {
				size = int64(last.GetOffset()) + visible
				return nil
			}
			if !noReplica(err) {
				failed = n.explainDataNode(err)
			}
		}
		return failed
	})
	return size, err
}

func noReplica(err error) bool {
	remote, ok := errors.AsType[hdfsError](err)
	return ok && strings.HasSuffix(remote.Exception(), ".ReplicaNotFoundException")
}

// read goes on to the end of the file. The library asks for one block at a time, and the data node
// stops sending when the socket is full, so a small read still fetches little.
func (n *rpcNode) read(name string, s *status, offset, _ int64) (part, error) {
	if s.erasureCoded {
		return part{}, backend.Fail(nil, "the file is erasure-coded, which cannot be read over hdfs://", useWebHDFS)
	}
	var stored *hdfs.FileReader
	var keyProvider string
	err := n.use(func(conn *rpcConnection) (err error) {
		keyProvider = conn.keyProvider
		if stored, err = conn.open(name, s); err == nil {
			_, err = stored.Seek(offset, io.SeekStart)
		}
		return err
	})
	if err != nil || s.encryption == nil {
		return part{stored, s.Length, n.dialer}, err
	}
	// Name nodes before Hadoop 2.8 do not name their key server.
	keyProvider = cmp.Or(keyProvider, n.site("hadoop.security.key.provider.path"),
		n.site("dfs.encryption.key.provider.uri"))
	body, err := n.keys.decrypt(strings.TrimSpace(keyProvider), s.encryption, stored, offset)
	return part{body, s.Length, n.dialer}, err
}

// open returns a reader of the first s.Length bytes, which needs only the data nodes.
func (conn *rpcConnection) open(name string, s *status) (*hdfs.FileReader, error) {
	size := uint64(s.Length)
	var raw hdfs.FileStatus
	if err := conn.locate(name, size, &raw); err != nil {
		return nil, err
	}
	blocks, last := raw.Locations.GetBlocks(), raw.Locations.GetLastBlock()
	if last != nil && !raw.Locations.GetIsLastBlockComplete() && last.GetOffset() < size {
		// The reader takes the first block that holds an offset, so a shorter copy of this one must go.
		if end := len(blocks) - 1; end >= 0 && blocks[end].GetOffset() == last.GetOffset() {
			blocks = blocks[:end]
		}
		last.B.NumBytes = new(size - last.GetOffset())
		blocks = append(blocks, last)
	}
	if len(blocks) == 0 {
		return nil, &backend.Failure{Cause: "the file was emptied after it was opened", Remedy: "Try again."}
	}
	return openStored(conn.client, name, s, blocks), nil
}
