package store

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"splittool/internal/hadoop"
	"splittool/internal/opened"
)

// DefaultBlockSize is what Hadoop's local file system and S3A report for every file, unless a setting changes it.
const DefaultBlockSize = 32 << 20

// A locator is a file system that knows where its blocks are. Its statuses have full paths.
type locator interface {
	Locate(name string) (hadoop.FileStatus, error)
	ListLocated(dir string) ([]hadoop.FileStatus, error)
}

// A hadoopOrder is a file system that Hadoop's client does not list in order of name.
type hadoopOrder interface {
	ReadDirAsHadoop(name string) ([]fs.DirEntry, error)
}

// HadoopPath returns the place as Hadoop writes it in a split: "file:/data/a.txt".
func (p Place) HadoopPath() string {
	if !p.IsLocal() {
		return p.String()
	}
	abs, err := filepath.Abs(p.path)
	if err != nil {
		abs = p.path
	}
	return "file:/" + strings.TrimPrefix(filepath.ToSlash(abs), "/")
}

// Status describes p as Hadoop's client sees it, with its blocks.
func (p Place) Status() (hadoop.FileStatus, error) {
	if fsys, ok := p.fsys.(locator); ok {
		return fsys.Locate(p.path)
	}
	info, err := p.Stat()
	if err != nil {
		return hadoop.FileStatus{}, err
	}
	return p.plainStatus(p.HadoopPath(), info), nil
}

// List is Status for everything in a directory, in the order of Hadoop's client.
func (p Place) List() ([]hadoop.FileStatus, error) {
	if fsys, ok := p.fsys.(locator); ok {
		return fsys.ListLocated(p.path)
	}
	readDir := p.ReadDir
	if fsys, ok := p.fsys.(hadoopOrder); ok {
		readDir = func() ([]fs.DirEntry, error) { return fsys.ReadDirAsHadoop(p.path) }
	}
	entries, err := readDir()
	if err != nil {
		return nil, err
	}
	p.MarkAsInput()
	dir := strings.TrimSuffix(p.HadoopPath(), "/") + "/"
	list := make([]hadoop.FileStatus, 0, len(entries))
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && info.Mode()&fs.ModeSymlink != 0 {
			info, err = p.Join(entry.Name()).Stat()
		}
		if errors.Is(err, fs.ErrNotExist) {
			continue // Hadoop too passes over a broken link, and a file that has just gone
		} else if err != nil {
			return nil, err
		}
		list = append(list, p.plainStatus(dir+entry.Name(), info))
	}
	return list, nil
}

// plainStatus describes a file as the local file system and S3A do: one block, on "localhost".
func (p Place) plainStatus(path string, info fs.FileInfo) hadoop.FileStatus {
	if p.IsLocal() && !info.IsDir() {
		opened.Add(info)
	}
	status := hadoop.FileStatus{
		Path: path, IsDir: info.IsDir(), Size: info.Size(), BlockSize: DefaultBlockSize, Modified: info.ModTime(),
	}
	if status.Size > 0 && !status.IsDir {
		status.Blocks = []hadoop.Block{{Length: status.Size, Hosts: localHosts, Racks: localRacks}}
	}
	return status
}

var localHosts, localRacks = []string{"localhost"}, []string{"/default-rack"}
