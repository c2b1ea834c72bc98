package records

import (
	"errors"
	"io"
	"math"

	"splittool/internal/records/codec"
)

// A pieces function returns the next piece of a split's text, which is valid until the next call.
// past tells that Hadoop has read beyond the split's end to get it. A piece is empty only with an error.
type pieces func() (piece []byte, past bool, err error)

func (s *split) pieces(bufferSize int) (pieces, error) {
	switch {
	case s.codec == nil:
		return s.filePieces(bufferSize), nil
	case s.codec.Splittable:
		return s.bzip2Pieces(), nil
	case s.start > 0:
		return nil, s.errorAt(s.start,
			"a split cannot start inside a %s file; Hadoop fails this map with \"Cannot seek in … compressed stream\"",
			s.codec.Name)
	}
	return s.streamPieces(bufferSize)
}

func (s *split) filePieces(bufferSize int) pieces {
	file := s.readFrom(s.start)
	file.unit = int64(bufferSize)
	return func() ([]byte, bool, error) {
		piece, err := file.next()
		return piece, file.offset > s.end, err
	}
}

// bzip2Pieces gives the blocks whose markers start at or after the split's start.
// Hadoop reads the first byte of a block by itself, to learn its new position.
func (s *split) bzip2Pieces() pieces {
	blocks := codec.NewBlocks(s.readFrom(s.start), s.start)
	first := s.start == 0
	var rest []byte
	var past bool
	return func() ([]byte, bool, error) {
		if len(rest) > 0 {
			piece := rest
			rest = nil
			return piece, past, nil
		}
		for {
			block, offset, err := blocks.Next()
			switch {
			case err == io.EOF:
				return nil, s.size >= s.end, err
			case err != nil && s.fromCodec(err) == nil:
				continue
			case err != nil:
				return nil, past, s.fromCodec(err)
			case first:
				first = false
				return block, false, nil
			}
			rest, past = block[1:], offset >= s.end
			return block[:1], past, nil
		}
	}
}

// streamPieces gives a file that cannot be split, from its start.
func (s *split) streamPieces(bufferSize int) (pieces, error) {
	inside, err := s.plainBytesInside(bufferSize)
	if err != nil {
		return nil, err
	}
	plain := s.decompress()
	buffer := make([]byte, max(smallRead-smallRead%bufferSize, bufferSize))
	var given int64
	return func() ([]byte, bool, error) {
		room := buffer
		if given < inside {
			room = buffer[:min(int64(len(buffer)), inside-given)]
		}
		// Hadoop's buffer ends where a chunk does. Our other readers repeat an error, so it can wait.
		least := len(room)
		if s.codec.Framed {
			least = 1
		}
		var n int
		var err error
		for n < least && err == nil {
			var got int
			got, err = plain.Read(room[n:])
			n += got
		}
		if n == 0 {
			return nil, given == inside, err
		}
		given += int64(n)
		return room[:n], given > inside, nil
	}, nil
}

// plainBytesInside tells how much text Hadoop gets before it reads beyond the split's end.
// That matters only if the file is longer than its split: it grew, or was split by mistake.
func (s *split) plainBytesInside(bufferSize int) (int64, error) {
	if s.end >= s.size {
		return math.MaxInt64, nil
	}
	stored := s.end
	if !s.codec.Framed {
		stored -= stored % int64(bufferSize)
	}
	plain := s.codec.NewReader(io.LimitReader(s.readFrom(0), stored))
	var sum int64
	for {
		n, err := io.Copy(io.Discard, plain)
		sum += n
		damage, ok := errors.AsType[*codec.Error](err)
		if !ok {
			return sum, err
		}
		if !damage.Ignored {
			return sum, nil
		}
	}
}
