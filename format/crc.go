package format

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"splittool/internal/crcfile"
)

// Hadoop allocates a whole chunk first, and a task's heap has no room for one this large.
const maxCRCChunk = 512 << 20

// A ChecksumError is a chunk of a file whose checksum is wrong or missing.
type ChecksumError struct {
	Offset, Size     int64
	Stored, Computed int32 // as Java prints them
	Missing          bool  // the sidecar has no sum for this chunk or any later one
}

func (e *ChecksumError) Error() string {
	if e.Missing {
		return fmt.Sprintf("offset %d: the .crc sidecar has no checksum from here on", e.Offset)
	}
	return fmt.Sprintf("offset %d: expected checksum %d, as in the .crc sidecar, found %d",
		e.Offset, e.Stored, e.Computed)
}

// ErrNoChecksums means that a sidecar lacks its header. Hadoop warns, and reads the file unchecked.
var ErrNoChecksums = errors.New("not a checksum file")

// VerifyChecksums compares a file with its sidecar, and calls bad for each chunk that fails.
func VerifyChecksums(file, sidecar io.Reader, bad func(ChecksumError)) error {
	sums, data := bufio.NewReader(sidecar), bufio.NewReaderSize(file, 64<<10)
	head, err := sums.Peek(8)
	if err != nil && err != io.EOF {
		return err
	} else if err != nil || string(head[:4]) != crcfile.Magic {
		return ErrNoChecksums
	}
	chunk := int64(int32(binary.BigEndian.Uint32(head[4:])))
	_, _ = sums.Discard(8)
	if chunk <= 0 || chunk >= maxCRCChunk {
		bad(ChecksumError{Missing: true})
		return nil
	}
	for offset := int64(0); ; offset += chunk {
		sum, size, err := sumOfNext(data, chunk)
		if err != nil || size == 0 {
			return err
		}
		stored, err := sums.Peek(4)
		if err == io.EOF {
			bad(ChecksumError{Offset: offset, Size: size, Missing: true})
			return nil
		} else if err != nil {
			return err
		}
		if want := binary.BigEndian.Uint32(stored); want != sum {
			bad(ChecksumError{Offset: offset, Size: size, Stored: int32(want), Computed: int32(sum)})
		}
		_, _ = sums.Discard(4)
	}
}

// sumOfNext reads up to n bytes a buffer at a time, as the size of a chunk is not trusted with memory.
func sumOfNext(data *bufio.Reader, n int64) (sum uint32, size int64, err error) {
	for size < n && err == nil {
		var piece []byte
		piece, err = data.Peek(int(min(n-size, int64(data.Size()))))
		sum, size = crc32.Update(sum, crc32.IEEETable, piece), size+int64(len(piece))
		_, _ = data.Discard(len(piece))
	}
	if err == io.EOF {
		err = nil
	}
	return sum, size, err
}
