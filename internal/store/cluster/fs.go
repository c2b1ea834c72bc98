// Package cluster reads HDFS as an [fs.FS], over its own RPC protocol or over WebHDFS.
//
// Each protocol supplies four calls to one name node. Failover and timeouts are built on those, once for both.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"splittool/internal/store/backend"
)

// A nameNode answers for one address. Its errors are of type *backend.Failure.
type nameNode interface {
	// With located, stat and list give the blocks of files too.
	stat(name string, located bool) (*status, error)
	list(name string, located bool) ([]*status, error)
	// length returns how much of a file can be read. That is more than stat says, if it is still open.
	length(name string, s *status) (int64, error)
	// read returns at least the bytes from offset to end, unless the stream breaks.
	read(name string, s *status, offset, end int64) (part, error)
}

// An FS is a read-only view of one cluster, safe for concurrent use. It takes absolute paths.
type FS struct {
	dialer
	giveUp    context.CancelCauseFunc
	root      string
	addresses []string
	nodes     []nameNode   // one for each address
	active    atomic.Int64 // the node that answered last
}

// Mount is the [backend.Mount] of HDFS.
func Mount(ctx context.Context, url string, options backend.Options) (fs.FS, string, string, error) {
	u, err := Parse(url)
	if err != nil {
		return nil, "", "", err
	}
	fsys, err := New(ctx, u, options.Site.Get, options.Timeout)
	if err != nil {
		return nil, "", "", &fs.PathError{Op: "open", Path: u.Root() + u.Path, Err: err}
	}
	return fsys, fsys.root, u.Path, nil
}

// New returns the file system that u lies on, without contacting it yet. A call fails when the
// cluster is silent for timeout. All calls end, and all connections close, with ctx.
func New(ctx context.Context, u URL, site Site, timeout time.Duration) (*FS, error) {
	u, err := u.qualify(site)
	if err != nil {
		return nil, err
	}
	fsys := &FS{root: u.Root()}
	if fsys.addresses, err = site.nameNodes(u); err != nil {
		return nil, err
	}
	as, err := identify(u, site, fsys.addresses[0])
	if err != nil {
		return nil, err
	}
	fsys.timeout = timeout
	fsys.ctx, fsys.giveUp = context.WithCancelCause(ctx)
	if u.Scheme == schemeRPC {
		fsys.nodes, err = rpcNodes(fsys.dialer, fsys.addresses, site, as)
	} else {
		fsys.nodes = webNodes(fsys.dialer, fsys.addresses, u.Scheme, as)
	}
	return fsys, err
}

// Open opens a file. The result also implements [io.ReaderAt] and [io.Seeker].
//
// A file that is still being written ends where its writer had got to at this moment, and the
// result's Stat gives that size. [FS.Stat] and listings give the name node's, as splits go by it.
func (fsys *FS) Open(name string) (fs.File, error) {
	s, err := fsys.stat("open", name, false)
	if err != nil {
		return nil, err
	}
	if s.FileMode.IsRegular() {
		if s.Length, err = fsys.length(name, s); err != nil {
			return nil, fsys.pathError("open", name, err)
		}
	}
	return backend.NewFile(s, source{fsys, name, s}), nil
}

// length asks again when a data node fails, as a read does.
func (fsys *FS) length(name string, s *status) (size int64, err error) {
	for range backend.MaxAttempts {
		size, err = ask(fsys, func(n nameNode) (int64, error) { return n.length(name, s) })
		if !errors.Is(err, errDataNode) {
			break
		}
	}
	return max(size, s.listed), err
}

// Stat describes a file. The result also has a method Owner, which returns a user name.
func (fsys *FS) Stat(name string) (fs.FileInfo, error) {
	s, err := fsys.stat("stat", name, false)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (fsys *FS) stat(op, name string, located bool) (*status, error) {
	s, err := ask(fsys, func(n nameNode) (*status, error) { return n.stat(name, located) })
	if err != nil {
		return nil, fsys.pathError(op, name, err)
	}
	s.Base, s.listed = path.Base(name), s.Length
	return s, nil
}

// ReadDir lists a directory in order of name. The entries' Info costs no further call.
func (fsys *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	listing, err := fsys.list(name, false)
	if err != nil {
		return nil, err
	}
	return backend.Entries(listing), nil
}

func (fsys *FS) list(name string, located bool) ([]*status, error) {
	listing, err := ask(fsys, func(n nameNode) ([]*status, error) { return n.list(name, located) })
	if err != nil {
		return nil, fsys.pathError("list", name, err)
	}
	return listing, nil
}

func (fsys *FS) pathError(op, name string, err error) error {
	if f, ok := errors.AsType[*backend.Failure](err); ok && f.Kind == fs.ErrNotExist {
		err = &backend.Failure{Kind: f.Kind, Cause: f.Cause + ": " + name}
	}
	return &fs.PathError{Op: op, Path: fsys.root + name, Err: err}
}

// ask puts a question to the active name node. If there is none it gives up on the cluster, so
// that a thousand waiting calls do not each wait for the timeout.
//
// It stops waiting when the context ends, because the Kerberos library cannot be interrupted while it talks to a KDC.
func ask[T any](fsys *FS, question func(nameNode) (T, error)) (T, error) {
	var answer, none T
	done := make(chan error, 1)
	go func() {
		done <- fsys.failOver(func(n nameNode) (err error) {
			defer catchPanic(&err)
			answer, err = question(n)
			return err
		})
	}()
	select {
	case err := <-done:
		if errors.Is(err, backend.ErrUnavailable) {
			fsys.giveUp(err)
		}
		if fsys.ctx.Err() == nil {
			return answer, err
		}
	case <-fsys.ctx.Done():
	}
	return none, context.Cause(fsys.ctx)
}

// electionPause is the wait before asking again whether a standby has become active.
const electionPause = 500 * time.Millisecond

// failOver tries each name node in turn. For a moment during a failover none is active, so a
// standby of a name service is worth waiting for.
func (fsys *FS) failOver(try func(nameNode) error) error {
	deadline := time.Now().Add(fsys.timeout)
	for {
		failures := make([]*backend.Failure, len(fsys.nodes))
		electing := false
		first := int(fsys.active.Load())
		for turn := range fsys.nodes {
			i := (first + turn) % len(fsys.nodes)
			err := try(fsys.nodes[i])
			f, ok := errors.AsType[*backend.Failure](err)
			if !ok || f.Kind != errStandby && f.Kind != errNameNode {
				fsys.active.Store(int64(i))
				return err
			}
			failures[i] = f
			electing = electing || f.Kind == errStandby && len(fsys.nodes) > 1
		}
		if !electing || time.Now().After(deadline) || fsys.ctx.Err() != nil {
			return fsys.unavailable(failures)
		}
		time.Sleep(electionPause)
	}
}

// unavailable gives each name node's failure with its remedy. Neighbours that have the same remedy
// share it.
func (fsys *FS) unavailable(failures []*backend.Failure) error {
	remedy := func(f *backend.Failure) string {
		if f.Kind == errStandby && len(failures) > 1 {
			return fmt.Sprintf("No name node became active in %v. See hdfs haadmin -getAllServiceState.", fsys.timeout)
		}
		return f.Remedy
	}
	var text strings.Builder
	for i, f := range failures {
		fmt.Fprintf(&text, "name node %s: %s", fsys.addresses[i], f.Cause)
		if i+1 < len(failures) && remedy(failures[i+1]) == remedy(f) {
			text.WriteString("; ")
		} else {
			fmt.Fprintf(&text, ". %s ", remedy(f))
		}
	}
	return &backend.Failure{Kind: backend.ErrUnavailable, Cause: strings.TrimSpace(text.String())}
}
