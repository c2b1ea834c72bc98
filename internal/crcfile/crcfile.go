// Package crcfile creates a file together with its .crc, as Hadoop's local file system does.
package crcfile

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
)

// A File is a new file whose sidecar is written along with it.
type File struct {
	io.Writer
	data, crc *os.File
	sums      io.WriteCloser
}

// Create makes a file that must not exist yet, and its sidecar.
// Both are for their owner alone, since splits and settings can hold passwords.
func Create(dir, name string) (*File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	data, err := os.OpenFile(filepath.Join(dir, name), flags, 0o600)
	if err != nil {
		return nil, err
	}
	crc, err := os.OpenFile(filepath.Join(dir, Name(name)), flags, 0o600)
	if err != nil {
		_, _ = data.Close(), os.Remove(data.Name())
		return nil, err
	}
	sums := NewWriter(crc)
	return &File{io.MultiWriter(data, sums), data, crc, sums}, nil
}

// Close finishes both files.
func (f *File) Close() error { return cmp.Or(f.sums.Close(), f.data.Close(), f.crc.Close()) }

// Remove deletes both files, as far as it can.
func (f *File) Remove() { _, _ = os.Remove(f.data.Name()), os.Remove(f.crc.Name()) }
