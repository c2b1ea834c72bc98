package cluster

import (
	"errors"
	"io"
	"io/fs"

	"splittool/internal/hadoop"
	"splittool/internal/store/backend"
)

// A status is what a name node knows of a file.
type status struct {
	backend.Info
	listed       int64 // the name node's size, which [FS.Open] may find to be too small
	erasureCoded bool
	encryption   *encryption // nil outside an encryption zone, and over WebHDFS
	blockSize    int64
	blocks       []hadoop.Block // only if they were asked for
}

// fileTypes are all but the regular file, as RPC and WebHDFS name them.
var fileTypes = map[string]fs.FileMode{
	"IS_DIR": fs.ModeDir, "IS_SYMLINK": fs.ModeSymlink,
	"DIRECTORY": fs.ModeDir, "SYMLINK": fs.ModeSymlink,
}

// A source is the [backend.Source] of one file. Each attempt asks the name node again, so it can get another data node.
type source struct {
	fsys   *FS
	name   string
	status *status
}

func (s source) Fetch(offset, end int64) (io.ReadCloser, int64, error) {
	stream, err := ask(s.fsys, func(n nameNode) (part, error) { return n.read(s.name, s.status, offset, end) })
	return stream, stream.end, err
}

func (source) MayPass(err error, _ bool) bool { return errors.Is(err, errDataNode) }
func (s source) Explain(err error) error      { return s.fsys.pathError("read", s.name, err) }

// A part is some bytes of a file. It blames its errors on the data node.
// It is never read past its end, so EOF is such an error too.
type part struct {
	io.ReadCloser
	end    int64 // the offset at which the bytes end
	dialer dialer
}

func (d part) Read(p []byte) (n int, err error) {
	defer catchPanic(&err)
	if n, err = d.ReadCloser.Read(p); err != nil {
		err = d.dialer.explainDataNode(err)
	}
	return n, err
}
