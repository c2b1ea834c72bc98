// Package crcfile creates a file together with its .crc, as Hadoop's local file system does.
package crcfile

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
)

// A .crc file is Magic, an int chunk size, and the CRC-32 (IEEE) of each chunk.
const (
	Magic    = "crc\x00"
	crcChunk = 512
)

// Name returns the name of a file's .crc file.
func Name(file string) string { return "." + file + ".crc" }

// A File is a new file whose sidecar is written along with it.
type File struct {
	data, crc *os.File
	sums      *bufio.Writer // to crc; it keeps its error for Close
	sum       uint32
	used      int // of the current chunk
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
	f := &File{data: data, crc: crc, sums: bufio.NewWriter(crc)}
	_, _ = f.sums.Write(binary.BigEndian.AppendUint32([]byte(Magic), crcChunk))
	return f, nil
}

func (f *File) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		n := min(len(rest), crcChunk-f.used)
		f.sum, f.used, rest = crc32.Update(f.sum, crc32.IEEETable, rest[:n]), f.used+n, rest[n:]
		if f.used == crcChunk {
			f.endChunk()
		}
	}
	return f.data.Write(data)
}

func (f *File) endChunk() {
	_, _ = f.sums.Write(binary.BigEndian.AppendUint32(f.sums.AvailableBuffer(), f.sum))
	f.sum, f.used = 0, 0
}

// Close finishes both files.
func (f *File) Close() error {
	if f.used > 0 {
		f.endChunk()
	}
	return cmp.Or(f.sums.Flush(), f.data.Close(), f.crc.Close())
}

// Remove deletes both files, as far as it can.
func (f *File) Remove() { _, _ = os.Remove(f.data.Name()), os.Remove(f.crc.Name()) }
