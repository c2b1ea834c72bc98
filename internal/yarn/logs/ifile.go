package logs

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/klauspost/compress/zlib"
)

// A file in the indexed format (IFile) grows by uploads. There are several if logs are rolled.
//
//	file    marker, uploads
//	upload  "\n" if rolled, logs, index, i32 length of the index, marker
//	marker  SHA-256 of the application's id
//	log     its bytes; with compression "gz", one zlib stream of them
//
// Only an index says whose log lies where. It covers the earlier uploads too.
const (
	markerSize   = sha256.Size
	ifileTrailer = 4 + markerSize
)

// isIFile reports whether a file that starts with head is indexed. That of another application is
// known by its two markers.
func (w *walker) isIFile(file fs.File, head []byte) bool {
	own := sha256.Sum256([]byte(w.app.ID.Application()))
	if bytes.HasPrefix(head, own[:]) {
		return true
	}
	if len(head) < markerSize || utf8.Valid(head) { // text may well end as it starts
		return false
	}
	data := sectionOf(file)
	if data == nil || data.Size() < markerSize+ifileTrailer {
		return false
	}
	tail, err := readAt(data, data.Size()-markerSize, markerSize)
	return err == nil && bytes.HasPrefix(head, tail)
}

// sectionOf returns a file for random access, or nil for one such as a pipe.
func sectionOf(file fs.File) *io.SectionReader {
	info, err := file.Stat()
	at, ok := file.(io.ReaderAt)
	if err != nil || !ok || !info.Mode().IsRegular() {
		return nil
	}
	return io.NewSectionReader(at, 0, info.Size())
}

func readAt(data io.ReaderAt, offset, length int64) ([]byte, error) {
	p := make([]byte, length)
	if n, err := data.ReadAt(p, offset); n < len(p) {
		return nil, noEOF(err)
	}
	return p, nil
}

// ifile reads every log that an index still names.
func (w *walker) ifile(file fs.File, marker []byte) error {
	data := sectionOf(file)
	if data == nil {
		return errors.New("the indexed format (IFile) cannot be read from a pipe; save it as a file first")
	}
	logs, damage := listLogs(data, marker)
	for _, log := range logs {
		if !w.meet(log.container) || !w.visitor.Wants(log.name) {
			continue
		}
		var in io.Reader = io.NewSectionReader(data, log.start, log.size)
		var err error
		switch log.compression {
		case "none":
		case "gz":
			in, err = zlib.NewReader(in)
		default:
			return w.unsupported("an IFile with the compression " + strconv.QuoteToASCII(log.compression))
		}
		if err == nil {
			err = w.visit(log.container, log.name, in)
		}
		// Each log is a stream of its own, so a damaged one hides no other.
		err = damageAt(log.start, err)
		if _, isDamage := errors.AsType[*Error](err); err != nil && !isDamage {
			return err
		}
		damage = cmp.Or(damage, err)
	}
	return damage
}

// listLogs returns the logs in the order of the file. Where an index is lost, it goes back to an
// earlier one.
func listLogs(data *io.SectionReader, marker []byte) (logs []indexedLog, damage error) {
	defer func() { slices.Reverse(logs) }()
	for end := data.Size(); ; {
		uploadEnd, err := lastMarkerEnd(data, marker, end)
		if err != nil {
			return logs, err
		}
		none := uploadEnd < markerSize+ifileTrailer // that marker starts the file
		if end == data.Size() && (none || uploadEnd < end) {
			damage = &Error{Offset: uploadEnd, Expected: "an upload that ends with its index (IFile)",
				Found: "one that is cut or still being written"}
		}
		if none {
			return logs, damage
		}
		var listed []indexedLog
		listed, end, err = readIFileIndex(data, uploadEnd-ifileTrailer)
		if _, isDamage := errors.AsType[*Error](err); err != nil && !isDamage {
			return logs, err
		}
		damage = cmp.Or(damage, err)
		slices.Reverse(listed)
		logs = append(logs, listed...)
	}
}

// lastMarkerEnd returns the end of the last marker before an offset.
func lastMarkerEnd(data io.ReaderAt, marker []byte, before int64) (int64, error) {
	for size := int64(256); before > markerSize; size = min(4*size, 1<<20) {
		start := max(0, before-size)
		window, err := readAt(data, start, before-start)
		if err != nil {
			return 0, err
		}
		if at := bytes.LastIndex(window, marker); at >= 0 {
			return start + int64(at) + markerSize, nil
		}
		before = start + markerSize - 1 // a marker may lie across two windows
	}
	return markerSize, nil
}

// readIFileIndex reads the index that ends at an offset. rest is where to look for an earlier one.
func readIFileIndex(data io.ReaderAt, end int64) (logs []indexedLog, rest int64, err error) {
	field, err := readAt(data, end, 4)
	if err != nil {
		return nil, end, err
	}
	length := int64(binary.BigEndian.Uint32(field))
	start := end - length
	if start < markerSize || length > maxIFileIndex {
		return nil, end, &Error{Offset: end, Expected: "the length of an index (IFile), at most 64 MiB",
			Found: strconv.FormatInt(length, 10)}
	}
	index, err := readAt(data, start, length)
	if err != nil {
		return nil, end, err
	}
	logs, ok := parseIFileIndex(string(index), start)
	if !ok {
		return nil, start, &Error{Offset: start, Expected: "an index (IFile)", Found: "other bytes"}
	}
	if len(logs) > 0 {
		start = logs[0].start
	}
	return logs, start, nil
}
