package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"splittool/format"
	"splittool/internal/records/codec"
)

// A SequenceFile has this layout. Numbers are big-endian, and "text" is a varint length and bytes.
//
//	header   "SEQ", 6, text key class, text value class, u8 compressed, u8 in blocks, text codec if compressed,
//	         i32 count, that many pairs of text, 16-byte marker
//	sync     i32 -1, marker; comes before some records, and before every block
//	record   i32 length of key and value, i32 length of key, key, value (which may be compressed)
//	block    sync, varint count, four compressed texts: key lengths, keys, value lengths, values
const (
	sequenceVersion = 6 // Hadoop has written no other since 2007.
	syncEscape      = -1
	markerSize      = 16
	syncSize        = 4 + markerSize
	maxClassName    = 1 << 16 // Java's own limit
)

// A Sequence is one split of a SequenceFile.
type Sequence struct {
	KeyClass, ValueClass string

	in       sequenceInput
	marker   []byte
	inBlocks bool
	oldAPI   bool
	// checkNext gets the first record of the next split, because Hadoop decodes that before it stops.
	// The new API leaves its value alone.
	checkNext func(*Record) error
	stored    bytes.Reader
	plain     *codec.Reader // reads stored; nil if nothing is compressed
}

// OpenSequence reads the header of a SequenceFile.
func OpenSequence(file io.ReaderAt, size int64, r format.Range) (*Sequence, error) {
	s, err := newSplit(file, size, r)
	if err != nil {
		return nil, err
	}
	seq := &Sequence{in: sequenceInput{fileReader: s.readFrom(0)}}
	seq.checkNext = func(*Record) error { return nil }
	in := &seq.in
	magic := in.bytes(min(3, s.size), "the header")
	if string(magic) != "SEQ" {
		in.fail(0, "this is not a SequenceFile: it does not start with SEQ")
	}
	version := in.int(1, "the version")
	if in.failed == nil && version > 0 && version < sequenceVersion {
		return nil, &UnsupportedError{s.path,
			fmt.Sprintf("splittool cannot read version %d of SequenceFile; `hadoop fs -text` prints the whole file",
				version)}
	}
	if version != sequenceVersion {
		in.fail(3, "expected version %d of SequenceFile, found %d", sequenceVersion, byte(version))
	}

	seq.KeyClass, seq.ValueClass = seq.className("the key class"), seq.className("the value class")
	flags := in.position()
	compressed := in.int(1, "the compression flag") != 0
	seq.inBlocks = in.int(1, "the block flag") != 0
	if seq.inBlocks && !compressed {
		in.fail(flags, "the header says that there are blocks, but no compression")
	}
	var codecClass string
	if compressed {
		codecClass = seq.className("the codec class")
	}
	seq.skipMetadata()
	seq.marker = bytes.Clone(in.bytes(markerSize, "the sync marker"))
	if in.failed != nil || !compressed {
		return seq, in.failed
	}

	c := codec.ForClass(codecClass)
	if c == nil {
		return nil, &UnsupportedError{s.path, fmt.Sprintf("splittool cannot read the codec %q; "+
			"`hadoop fs -text` prints the whole file, on a cluster that has this codec", codecClass)}
	}
	seq.plain = c.NewReader(&seq.stored)
	return seq, nil
}

func (seq *Sequence) className(field string) string {
	at := seq.in.position()
	length := seq.in.vlong(field)
	if length > maxClassName {
		seq.in.fail(at, "%s claims to have a name of %d bytes", field, length)
	}
	return string(seq.in.bytes(length, field))
}

func (seq *Sequence) skipMetadata() {
	in := &seq.in
	at := in.position()
	count := in.int(4, "the metadata count")
	if count < 0 {
		in.fail(at, "the metadata count is %d", count)
	}
	for ; count > 0 && in.failed == nil; count-- {
		in.text("a metadata name")
		in.text("a metadata value")
	}
}

// Each calls emit for each record of the split, with its key and value as they were serialized. Call it once.
// A split reads from the first sync in it, or from the header, to the first sync after its end.
func (seq *Sequence) Each(emit func(*Record) error) error {
	in := &seq.in
	if in.start > in.position() {
		if err := seq.seekSync(); err != nil {
			return err
		}
	}
	switch {
	case in.position() >= in.end:
		return nil
	case seq.inBlocks:
		return seq.eachInBlocks(emit)
	}
	return seq.eachRecord(emit)
}

func (seq *Sequence) seekSync() error {
	in := &seq.in
	in.seek(in.start + syncSize - markerSize)
	offset, err := in.find(seq.marker)
	if offset < 0 {
		in.seek(in.size)
	} else {
		in.seek(offset + markerSize - syncSize)
	}
	return err
}

func (seq *Sequence) checkMarker(at int64) {
	if !bytes.Equal(seq.in.bytes(markerSize, "a sync marker"), seq.marker) {
		seq.in.fail(at, "expected the sync marker of the header; Hadoop fails this map with \"File is corrupt!\"")
	}
}

func (seq *Sequence) eachRecord(emit func(*Record) error) error {
	in := &seq.in
	rec := Record{HasKey: true}
	var value []byte
	for in.position() < in.size {
		rec.Offset = in.position()
		beyond := false
		length := in.int(4, "a record's length")
		if length == syncEscape {
			seq.checkMarker(rec.Offset)
			beyond = rec.Offset >= in.end
			rec.Offset = in.position()
			if rec.Offset == in.size {
				break
			}
			length = in.int(4, "a record's length")
		}
		keyLength := in.int(4, "a key's length")
		if keyLength < 0 || keyLength > length {
			in.fail(rec.Offset, "a record of %d bytes claims a key of %d bytes", length, keyLength)
		}
		data := in.bytes(length, "a record")
		if in.failed != nil {
			break
		}

		rec.Key, rec.Value = data[:keyLength], data[keyLength:]
		if seq.plain != nil && (!beyond || seq.oldAPI) {
			value = seq.decompress(value, rec.Value, rec.Offset, "a record's value")
			rec.Value = value
		}
		if in.failed != nil {
			break
		}
		if beyond {
			return seq.checkNext(&rec)
		}
		if err := emit(&rec); err != nil {
			return err
		}
	}
	return in.failed
}

func (seq *Sequence) eachInBlocks(emit func(*Record) error) error {
	in := &seq.in
	var parts [4][]byte
	rec := Record{HasKey: true}
	readPart := func(i int, name string) { parts[i] = seq.decompress(parts[i], in.text(name), rec.Offset, name) }
	for in.position() < in.size {
		rec.Offset = in.position()
		beyond := rec.Offset >= in.end
		in.int(4, "a sync")
		seq.checkMarker(rec.Offset)
		count := in.vlong("a block's record count")
		// Hadoop too reads the keys of the next split's first block, and the old API also its values.
		readPart(0, "a block's list of key lengths")
		readPart(1, "a block's list of keys")
		if in.cut && beyond {
			return nil
		}
		if in.cut {
			return in.errorAt(rec.Offset,
				"the file ends inside the block that starts here; Hadoop stops here with no error")
		}
		if !beyond || seq.oldAPI {
			readPart(2, "a block's list of value lengths")
			readPart(3, "a block's list of values")
		}
		if in.failed != nil {
			break
		}

		keyLengths, keys := Cursor{Rest: parts[0]}, Cursor{Rest: parts[1]}
		valueLengths, values := Cursor{Rest: parts[2]}, Cursor{Rest: parts[3]}
		for range count {
			rec.Key = keys.Bytes(keyLengths.vlong())
			if !beyond || seq.oldAPI {
				rec.Value = values.Bytes(valueLengths.vlong())
			}
			if keyLengths.Failed || keys.Failed || valueLengths.Failed || values.Failed {
				return in.errorAt(rec.Offset, "a block claims %d records, but holds fewer", count)
			}
			if beyond {
				return seq.checkNext(&rec)
			}
			if err := emit(&rec); err != nil {
				return err
			}
		}
		if count < 0 || !keyLengths.Done() {
			return in.errorAt(rec.Offset, "a block claims %d records, but holds more", count)
		}
		if beyond {
			break
		}
	}
	return in.failed
}

// decompress returns the data in the room of dst. An error names the offset of the record or block.
func (seq *Sequence) decompress(dst, stored []byte, offset int64, field string) []byte {
	if seq.in.failed != nil || len(stored) == 0 {
		return dst[:0]
	}
	seq.stored.Reset(stored)
	seq.plain.Reset(&seq.stored)
	dst, err := readUpTo(seq.plain, dst[:0], MaxRecord)
	if err == nil {
		seq.in.fail(offset, "%s reaches the limit of %d MiB when decompressed", field, MaxRecord>>20)
	}
	if damage, ok := errors.AsType[*codec.Error](err); ok {
		seq.in.fail(offset, "%s cannot be decompressed: at its byte %d, %s", field, damage.Offset, damage.Problem)
	}
	return dst
}
