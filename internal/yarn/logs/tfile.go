package logs

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"math"
	"strconv"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"
)

// An aggregated log is a TFile:
//
//	file    magic, data blocks, meta blocks, meta index, offset of the meta index, version, magic
//	block   entries; with compression "gz", one zlib stream of them
//	entry   length of the key, key, chunks of the value
//	chunk   n, then |n| bytes; more follow if n < 0
//
// The key is a container's id. Its value is files: name, length in decimal digits, bytes.
//
// The blocks are read in order, and the index says only where they end. So a file that has lost
// its end, or is still being written, gives all that it has.
const (
	tfileMagic    = "\xd1\x11\xd3\x68\x91\xb5\xd7\xb6\x39\xdf\x41\x40\x92\xba\xe1\x50"
	trailerSize   = 8 + 4 + len(tfileMagic)
	maxTFileIndex = 64 << 10
	maxKey        = 64 << 10 // Hadoop's own limit
	zlibStart     = 0x78
	metaStart     = "\x00\x01\x00\x00" // the version in the first meta block; no entry starts so
)

// tfile reads an aggregated log. in is at the start of file.
func (w *walker) tfile(file fs.File, in *bufio.Reader) error {
	end, compression := readTFileIndex(file)
	hasIndex := end > 0
	if !hasIndex {
		end, compression = math.MaxInt64, "none"
		if head, _ := in.Peek(len(tfileMagic) + 1); head[len(head)-1] == zlibStart {
			compression = "gz"
		}
	}
	data := &io.LimitedReader{R: in, N: end}
	blocks := bufio.NewReaderSize(data, bufferSize)
	offset := func() int64 { return end - data.N - int64(blocks.Buffered()) }
	if _, err := blocks.Discard(len(tfileMagic)); err != nil {
		return err
	}

	t := &tfileReader{walker: w, findEnd: !hasIndex}
	var err error
	switch compression {
	case "none":
		err = t.entries(blocks)
	case "gz":
		err = t.compressedEntries(blocks)
	default:
		return w.unsupported("a TFile with the compression " + strconv.QuoteToASCII(compression))
	}
	switch {
	case err == errEndOfEntries:
		err = nil
	case err == nil && !hasIndex:
		err = &Error{Expected: "more logs or the file's index", Found: "the end of the file"}
	}
	return damageAt(offset(), err)
}

// damageAt turns err into an [*Error], unless it is a failure to read the file.
func damageAt(offset int64, err error) error {
	if bad, ok := errors.AsType[*Error](err); ok {
		bad.Offset = offset
		return bad
	}
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return &Error{Offset: offset, Expected: "the rest of a container's logs", Found: "the end of the data"}
	}
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || err == zlib.ErrHeader || err == zlib.ErrChecksum || err == zlib.ErrDictionary {
		return &Error{Offset: offset, Expected: "a compressed block", Found: "damaged data"}
	}
	return err
}

// readTFileIndex returns where the data blocks end and how they are compressed, or 0 if it cannot tell.
func readTFileIndex(file fs.File) (end int64, compression string) {
	data := sectionOf(file)
	if data == nil || data.Size() < int64(len(tfileMagic)+trailerSize) {
		return 0, ""
	}
	start := max(0, data.Size()-maxTFileIndex)
	tail, err := readAt(data, start, data.Size()-start)
	if err != nil || !bytes.HasSuffix(tail, []byte(tfileMagic)) {
		return 0, ""
	}
	indexEnd := len(tail) - trailerSize
	end = int64(binary.BigEndian.Uint64(tail[indexEnd:]))
	if end < start || end > start+int64(indexEnd) {
		return 0, ""
	}

	index := bufio.NewReader(bytes.NewReader(tail[end-start : indexEnd]))
	count, err := readVInt(index)
	for ; err == nil && count > 0; count-- {
		name, err1 := readBytes(index)
		algorithm, err2 := readBytes(index)
		offset, err3 := readVInt(index)
		_, err4 := readVInt(index) // the stored size
		_, err5 := readVInt(index) // the size when it is not compressed
		err = cmp.Or(err1, err2, err3, err4, err5)
		end = min(end, offset)
		if string(name) == "data:BCFile.index" { // it is compressed as the data blocks are
			compression = string(algorithm[:min(len(algorithm), 16)])
		}
	}
	if err != nil || compression == "" || end < int64(len(tfileMagic)) {
		return 0, ""
	}
	return end, compression
}

type tfileReader struct {
	*walker
	findEnd bool // the index could not be read, as from a pipe
}

var errEndOfEntries = errors.New("end of the entries")

func (t *tfileReader) compressedEntries(blocks *bufio.Reader) error {
	block := bufio.NewReaderSize(nil, bufferSize)
	for {
		head, err := blocks.Peek(len(metaStart))
		if len(head) == 0 && err == io.EOF {
			return nil
		}
		if t.findEnd && string(head) == metaStart { // that block is never compressed
			return errEndOfEntries
		}
		// Given a bufio.Reader, zlib takes no byte past the end of its stream.
		stream, err := zlib.NewReader(blocks)
		if err != nil {
			return err
		}
		block.Reset(stream)
		if err := t.entries(block); err != nil {
			return err
		}
	}
}

func (t *tfileReader) entries(in *bufio.Reader) error {
	for {
		head, err := in.Peek(len(metaStart))
		switch {
		case len(head) == 0 && err == io.EOF:
			return nil
		case err != nil:
			return err
		case t.findEnd && string(head) == metaStart:
			return errEndOfEntries
		}
		key, err := readBytes(in)
		if err != nil {
			return err
		}
		if len(key) < 2 || int(binary.BigEndian.Uint16(key)) != len(key)-2 {
			return &Error{Expected: "a container's id", Found: "other bytes"}
		}
		value := &chunkReader{in: in}
		if container := string(key[2:]); t.meet(container) {
			err = t.logs(container, value)
		} else {
			_, err = io.Copy(io.Discard, value)
		}
		if err != nil && err != errEndOfValue {
			return err
		}
	}
}

// logs reads a container's value. It returns errEndOfValue after the last file.
func (t *tfileReader) logs(container string, value *chunkReader) error {
	for {
		if err := value.fill(); err != nil {
			return err
		}
		err := t.log(container, value)
		if err == errEndOfValue {
			return &Error{Expected: "the rest of a log", Found: "the end of its container's logs"}
		}
		if err != nil {
			return err
		}
	}
}

func (t *tfileReader) log(container string, value *chunkReader) error {
	name, err := readUTF(value)
	if err != nil {
		return err
	}
	digits, err := readUTF(value)
	if err != nil {
		return err
	}
	length, err := strconv.ParseUint(digits, 10, 63)
	if err != nil {
		return &Error{Expected: "the length of a log", Found: "other bytes"}
	}
	log := io.LimitReader(value, int64(length))
	return t.readLog(container, name, true, log)
}

// errEndOfValue differs from io.EOF so that a log which is shorter than its length is noticed.
var errEndOfValue = errors.New("end of a value")

// A chunkReader reads one value.
type chunkReader struct {
	in   *bufio.Reader
	left int64 // in this chunk
	last bool
}

// fill moves to a chunk that has bytes left.
func (c *chunkReader) fill() error {
	for c.left == 0 {
		if c.last {
			return errEndOfValue
		}
		n, err := readVInt(c.in)
		if err != nil {
			return err
		}
		if n < -math.MaxInt32 || n > math.MaxInt32 {
			return &Error{Expected: "the length of a chunk", Found: strconv.FormatInt(n, 10)}
		}
		c.left, c.last = max(n, -n), n >= 0
	}
	return nil
}

func (c *chunkReader) Read(p []byte) (int, error) {
	if err := c.fill(); err != nil {
		return 0, err
	}
	n, err := c.in.Read(p[:min(int64(len(p)), c.left)])
	c.left -= int64(n)
	return n, noEOF(err)
}

func noEOF(err error) error {
	if err == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return err
}

// readVInt reads TFile's own kind of number, which is not that of job.split.
func readVInt(in io.ByteReader) (int64, error) {
	first, err := in.ReadByte()
	if err != nil {
		return 0, noEOF(err)
	}
	n, more := int64(int8(first)), 0
	switch {
	case n >= -32:
	case n >= -72:
		n, more = n+52, 1
	case n >= -104:
		n, more = n+88, 2
	case n >= -120:
		n, more = n+112, 3
	default: // the first byte gives only the size, and the next has the sign
		more = int(n) + 128
		first, err = in.ReadByte()
		n = int64(int8(first))
	}
	for ; more > 0 && err == nil; more-- {
		var b byte
		b, err = in.ReadByte()
		n = n<<8 | int64(b)
	}
	return n, noEOF(err)
}

// readBytes reads a key or a name.
func readBytes(in *bufio.Reader) ([]byte, error) {
	length, err := readVInt(in)
	if err != nil {
		return nil, err
	}
	if length < 0 || length > maxKey {
		return nil, &Error{Expected: "the length of a key", Found: strconv.FormatInt(length, 10)}
	}
	data := make([]byte, length)
	_, err = io.ReadFull(in, data)
	return data, noEOF(err)
}

// readUTF reads what Java's writeUTF wrote.
func readUTF(in io.Reader) (string, error) {
	var length [2]byte
	if _, err := io.ReadFull(in, length[:]); err != nil {
		return "", err
	}
	text := make([]byte, binary.BigEndian.Uint16(length[:]))
	_, err := io.ReadFull(in, text)
	return string(text), err
}
