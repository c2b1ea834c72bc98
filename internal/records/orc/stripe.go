package orc

import (
	"fmt"

	"splittool/internal/records/table"
)

// The kinds of streams that hold values. The others are indexes.
const (
	streamPresent    = 0
	streamData       = 1
	streamLength     = 2
	streamDictionary = 3
	streamSecondary  = 5
)

// mostSkipped is the widest gap between two streams that is read, to save a request.
const mostSkipped = 16 << 10

type streamID struct{ column, kind uint64 }

type extent struct {
	id         streamID
	start, end int64
}

type encoding struct {
	isDictionary, isV2 bool
	entries            uint64
}

// A stripe is one that is being read.
type stripe struct {
	*file
	info      stripeInfo
	name      string
	extents   []extent
	encodings []encoding
	zone      string
	paths     map[uint64]string // the names of the columns that are asked for, and of those in them
	streams   map[streamID]*stream
	err       error
}

// Rows calls emit with each row of a stripe.
func (f *file) Rows(g table.Group, columns []int, emit func(row []byte) error) error {
	s := &stripe{
		file: f, info: f.stripes[g.Index], name: fmt.Sprintf("stripe %d", g.Index),
		paths: map[uint64]string{}, streams: map[streamID]*stream{},
	}
	next, err := s.open(columns)
	if err != nil {
		return err
	}
	var row []byte
	for range s.info.Rows {
		if row = next(row[:0]); s.err != nil {
			return s.err
		}
		if err := emit(row); err != nil {
			return err
		}
	}
	return nil
}

// open returns the reader of whole rows.
func (s *stripe) open(columns []int) (reader, error) {
	allIDs, allNames := s.top()
	var ids []uint64
	var names []string
	for _, column := range columns {
		id, name := allIDs[column], allNames[column]
		if _, twice := s.paths[id]; !twice { // two readers cannot share a stream
			ids, names = append(ids, id), append(names, name)
			s.want(id, name)
		}
	}
	if _, named := s.paths[0]; !named {
		s.paths[0] = "(root)"
	}
	if s.err != nil {
		return nil, s.err
	} else if err := s.readLayout(); err != nil {
		return nil, err
	} else if err := s.readStreams(); err != nil {
		return nil, err
	}
	row := object(names, func(i int) reader { return s.column(ids[i]) })
	present := s.present(0)
	if present == nil || s.types[0].kind != kindStruct {
		return row, s.err
	}
	nulls := object(names, func(int) reader { return appendNull }) // a row that is null is still an object
	return either(present, row, nulls), s.err
}

func (s *stripe) want(id uint64, path string) {
	t := s.types[id]
	if s.paths[id] = path; t.encrypted || s.types[0].encrypted {
		s.err = table.Unsupported("column " + path + " is encrypted")
	}
	for i, child := range t.children {
		if t.kind == kindStruct {
			s.want(child, path+"."+t.names[i])
		} else {
			s.want(child, path)
		}
	}
}

// readLayout reads the stripe's footer.
func (s *stripe) readLayout() error {
	at := s.info.Start + s.info.Length - s.info.footerLength
	where := s.name + ", footer"
	footer, err := s.read(at, s.info.footerLength)
	if err != nil {
		return err
	} else if footer, err = s.codec.expandAll(footer, at, where); err != nil {
		return err
	}
	var p parser
	next := s.info.Start
	for f := range p.fields(footer) {
		switch f.id {
		case 1:
			n := p.numbers(f.bytes)
			kind, column, length := n[1], n[2], n[3]
			if length > uint64(at-next) {
				return table.Damaged(at, where, "a stream claims %d bytes, and %d are left", length, at-next)
			}
			if _, wanted := s.paths[column]; wanted && (kind <= streamDictionary || kind == streamSecondary) {
				s.extents = append(s.extents, extent{streamID{column, kind}, next, next + int64(length)})
			}
			next += int64(length)
		case 2:
			n := p.numbers(f.bytes)
			if n[1] > 3 {
				return table.Damaged(at, where, "encoding %d is not known", n[1])
			}
			s.encodings = append(s.encodings, encoding{n[1]&1 != 0, n[1]&2 != 0, n[2]})
		case 3:
			s.zone = string(f.bytes)
		}
	}
	if p.bad {
		return table.Damaged(at, where, "it is not a Protocol Buffers message")
	} else if len(s.encodings) < len(s.types) {
		return table.Damaged(at, where, "expected %d encodings, found %d", len(s.types), len(s.encodings))
	}
	return nil
}

// readStreams fetches the wanted streams, with one read for those that lie together.
func (s *stripe) readStreams() error {
	for rest := s.extents; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].start-rest[n-1].end <= mostSkipped {
			n++
		}
		start := rest[0].start
		data, err := s.read(start, rest[n-1].end-start)
		if err != nil {
			return err
		}
		for _, e := range rest[:n] {
			part := s.stream(e.id.column, e.id.kind)
			part.stored, part.at, part.next = data[e.start-start:e.end-start], e.start, e.start
		}
		rest = rest[n:]
	}
	return nil
}

// stream returns an empty one if the stripe has none, as writers leave out those with no values.
func (s *stripe) stream(column, kind uint64) *stream {
	id := streamID{column, kind}
	if s.streams[id] == nil {
		s.streams[id] = &stream{
			codec: s.codec, at: s.info.Start, next: s.info.Start,
			where: s.name + ", column " + s.paths[column], err: &s.err,
		}
	}
	return s.streams[id]
}

// present returns nil for a column with no nulls.
func (s *stripe) present(column uint64) *bitRuns {
	if part := s.streams[streamID{column, streamPresent}]; part != nil && len(part.stored) > 0 {
		return &bitRuns{bytes: byteRuns{stream: part}}
	}
	return nil
}

func (s *stripe) unsigned(column, kind uint64) *intRuns {
	return &intRuns{stream: s.stream(column, kind), isV2: s.encodings[column].isV2}
}

func (s *stripe) signed(column, kind uint64) *intRuns {
	r := s.unsigned(column, kind)
	r.signed = true
	return r
}
