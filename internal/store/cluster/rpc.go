package cluster

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"splittool/internal/hadoop"
	"splittool/internal/store/backend"
)

// maxConnections limits the calls in progress at one name node. A connection carries one at a time.
const maxConnections = 8

// An rpcNode speaks HDFS's own protocol. The library is given one address at a time: with
// several, it reports only the last one's failure and does not wait for a failover to end.
type rpcNode struct {
	dialer
	as      identity
	site    Site
	options hdfs.ClientOptions
	keys    *keyServer

	busy chan struct{} // holds a value for each call in progress
	mu   sync.Mutex
	idle []*rpcConnection
}

// An rpcConnection is one login to a name node.
type rpcConnection struct {
	client      *hdfs.Client
	keyProvider string // the key server that the name node names
	close       func()
}

func rpcNodes(d dialer, addresses []string, site Site, as identity) ([]nameNode, error) {
	conf := hadoopconf.HadoopConf{}
	for _, name := range []string{
		"hadoop.security.authentication", "dfs.namenode.kerberos.principal",
		"dfs.encrypt.data.transfer", "dfs.client.use.datanode.hostname",
	} {
		conf[name] = site(name)
	}
	options := hdfs.ClientOptionsFromConf(conf)
	protection := parseProtection(site.values("dfs.data.transfer.protection"))
	options.DataTransferProtection = cmp.Or(options.DataTransferProtection, protection.weakest())
	options.DatanodeDialFunc = d.dialAs(func(c net.Conn) net.Conn {
		return &dataNodeConn{Conn: c, protection: protection}
	})
	if options.KerberosClient != nil {
		var err error
		as, err = as.withKerberos()
		if err != nil {
			return nil, err
		}
		if options.KerberosServicePrincipleName == "" {
			return nil, backend.Fail(backend.ErrUnavailable, "dfs.namenode.kerberos.principal is not set",
				"To get it, "+setConfDir+".")
		}
	}
	options.User, options.KerberosClient = as.user, as.kerberos

	keys := &keyServer{d, as, d.newTransport()}
	var nodes []nameNode
	for _, address := range addresses {
		options.Addresses = []string{address}
		nodes = append(nodes, &rpcNode{
			dialer: d, as: as, site: site, options: options, keys: keys, busy: make(chan struct{}, maxConnections),
		})
	}
	return nodes, nil
}

// use lends a connection to work. It opens a new one only if all are in use.
func (n *rpcNode) use(work func(*rpcConnection) error) error {
	n.busy <- struct{}{}
	defer func() { <-n.busy }()
	conn, err := n.take()
	if err != nil {
		return err
	}
	err = work(conn)
	if err != nil {
		err = n.explain(err)
	}
	if errors.Is(err, errNameNode) || errors.Is(err, errStandby) {
		conn.close() // the library would only repeat this error for the next five seconds
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.idle = append(n.idle, conn)
	return err
}

func (n *rpcNode) take() (*rpcConnection, error) {
	n.mu.Lock()
	last := len(n.idle) - 1
	if last < 0 {
		n.mu.Unlock()
		return n.connect()
	}
	defer n.mu.Unlock()
	conn := n.idle[last]
	n.idle = n.idle[:last]
	return conn, nil
}

func (n *rpcNode) connect() (*rpcConnection, error) {
	var heard atomic.Pointer[remoteException]
	heard.Store(new(remoteException))
	options := n.options
	options.NamenodeDialFunc = n.dialAs(func(c net.Conn) net.Conn { return &nameNodeConn{Conn: c, heard: &heard} })
	options.KerberosServicePrincipleName = servicePrincipal(options.KerberosServicePrincipleName, options.Addresses[0])
	client, err := hdfs.NewClient(options)
	if err != nil {
		return nil, n.explainLogin(err, heard.Load())
	}
	// The library would fetch and keep these on the first read, without a lock.
	defaults, err := client.ServerDefaults()
	if err != nil {
		_ = client.Close()
		return nil, n.explainLogin(err, heard.Load())
	}
	closeOnce := sync.OnceFunc(func() { _ = client.Close() })
	context.AfterFunc(n.ctx, closeOnce)
	return &rpcConnection{client, defaults.KeyProviderURI, closeOnce}, nil
}

func (n *rpcNode) stat(name string, located bool) (s *status, err error) {
	err = n.use(func(conn *rpcConnection) error {
		result, err := call(conn.client, "GetFileInfo", arguments{"src": name})
		if err != nil {
			return err
		}
		raw, found := result.(*hdfs.FileStatus)
		if !found {
			return notFound()
		}
		if located && raw.GetLength() > 0 {
			if err := conn.locate(name, raw.GetLength(), raw); err != nil {
				return err
			}
		}
		s = rpcStatus(raw)
		return nil
	})
	return s, err
}

// locate sets raw's Locations to the blocks that hold the first length bytes of a file.
func (conn *rpcConnection) locate(name string, length uint64, raw *hdfs.FileStatus) error {
	locations, err := call(conn.client, "GetBlockLocations", arguments{"src": name, "offset": uint64(0), "length": length})
	if err != nil {
		return err
	}
	if locations == nil {
		return notFound()
	}
	reflect.ValueOf(&raw.Locations).Elem().Set(reflect.ValueOf(locations)) // its type is private
	return nil
}

// An rpcPage is part of a directory's listing: a DirectoryListingProto.
type rpcPage interface {
	GetPartialListing() []*hdfs.FileStatus
	GetRemainingEntries() uint32
}

func (n *rpcNode) list(name string, located bool) (listing []*status, err error) {
	err = n.use(func(conn *rpcConnection) error {
		for last := ""; ; {
			args := arguments{"src": name, "startAfter": []byte(last), "needLocation": located}
			result, err := call(conn.client, "GetListing", args)
			if err != nil {
				return err
			}
			page, found := result.(rpcPage)
			if !found {
				return notFound()
			}
			previous := last
			for _, raw := range page.GetPartialListing() {
				last = string(raw.GetPath())
				if last == "" { // a file lists itself
					return notDirectory("")
				}
				listing = append(listing, rpcStatus(raw))
			}
			if page.GetRemainingEntries() == 0 {
				return nil
			}
			if last == previous {
				return &backend.Failure{Cause: "the name node sent the same page of a listing twice"}
			}
		}
	})
	return listing, err
}

func rpcStatus(raw *hdfs.FileStatus) *status {
	s := &status{
		Info: backend.Info{
			Base:     string(raw.GetPath()),
			User:     raw.GetOwner(),
			Length:   int64(raw.GetLength()),
			FileMode: fileTypes[raw.GetFileType().String()] | fs.FileMode(raw.GetPermission().GetPerm()).Perm(),
			Modified: time.UnixMilli(int64(raw.GetModificationTime())),
		},
		blockSize:    int64(raw.GetBlocksize()),
		erasureCoded: raw.GetEcPolicy() != nil,
	}
	if info := raw.GetFileEncryptionInfo(); info != nil {
		s.encryption = &encryption{
			suite: info.GetSuite().String(), keyName: info.GetKeyName(), keyVersion: info.GetEzKeyVersionName(),
			wrappedKey: info.GetKey(), iv: info.GetIv(),
		}
	}
	for _, located := range raw.GetLocations().GetBlocks() {
		block := hadoop.Block{Offset: int64(located.GetOffset()), Length: int64(located.GetB().GetNumBytes())}
		for _, node := range located.GetLocs() {
			addReplica(&block, node.GetId().GetHostName(), node.GetId().GetIpAddr(), node.GetLocation())
		}
		s.blocks = append(s.blocks, block)
	}
	return s
}
