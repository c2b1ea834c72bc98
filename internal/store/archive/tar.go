package archive

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"

	"splittool/internal/store/backend"
)

func (a *FS) readTarGz(r io.Reader) error {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return damaged(err, "at its start")
	}
	if err := a.readTar(unzipped); err != nil {
		return err
	}
	// The checksum comes after the padding at the end. Other bytes after the gzip stream do no harm.
	const maxPadding = 16 << 20
	_, err = io.Copy(io.Discard, io.LimitReader(unzipped, maxPadding))
	if err != nil && !errors.Is(err, gzip.ErrHeader) {
		return damaged(err, "at its end")
	}
	return nil
}

// readTar unpacks every file at once, since a tar file has no index.
func (a *FS) readTar(r io.Reader) error {
	in := &rationed{r: r}
	entries := tar.NewReader(in)
	where := "at its start"
	for first := true; ; first = false {
		in.left = maxIndex
		header, err := entries.Next()
		switch {
		case err == io.EOF && in.ended:
			// A whole tar file ends with blocks of zeros, and package tar stops reading at them.
			return damaged(err, where)
		case err == io.EOF:
			return nil
		case first && (errors.Is(err, tar.ErrHeader) || err == io.ErrUnexpectedEOF && in.ended):
			return errors.New("expected a zip, tar or tar.gz archive, as its name says, but it is none of them")
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return damaged(err, where)
		}
		if err := a.count(header.Name+header.Linkname, header.Size); err != nil {
			return err
		}
		in.left += header.Size
		if err := a.addTarEntry(header, entries); err != nil {
			return err
		}
		where = fmt.Sprintf("after %q", header.Name)
	}
}

func (a *FS) addTarEntry(header *tar.Header, r io.Reader) error {
	n := node{Info: backend.Info{FileMode: fs.FileMode(header.Mode).Perm(), Modified: header.ModTime}}
	switch header.Typeflag {
	case tar.TypeDir:
		n.FileMode |= fs.ModeDir
	case tar.TypeSymlink:
		n.FileMode |= fs.ModeSymlink
		n.target = header.Linkname
	case tar.TypeLink:
		earlier := a.nodes[path.Join("/", header.Linkname)]
		if earlier == nil || earlier.IsDir() {
			n.FileMode |= fs.ModeSymlink // one that leads nowhere
			break
		}
		n = *earlier
		if err := a.count("", n.Length); err != nil {
			return err
		}
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		data, err := a.scratch.keep(r)
		if err != nil {
			return damaged(err, fmt.Sprintf("in %q", header.Name))
		}
		n.Length = header.Size
		n.content = func() (io.ReaderAt, error) { return data, nil }
	default:
		return nil // a device, a pipe or a comment
	}
	return a.add(header.Name, n)
}

// rationed stops an endless run of headers, and notes whether the bytes ran out.
type rationed struct {
	r     io.Reader
	left  int64
	ended bool
}

func (r *rationed) Read(p []byte) (int, error) {
	if r.left < 0 {
		return 0, errIndex
	}
	n, err := r.r.Read(p)
	r.left -= int64(n)
	r.ended = err == io.EOF && n < len(p)
	return n, err
}
