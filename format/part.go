package format

import (
	"bufio"
	"bytes"
)

// A Part holds splits that are encoded but have no place in a job yet. Several goroutines can each
// fill a part, while one appends the full ones to the writer that they came from.
type Part struct {
	w       Writer // of records
	records bytes.Buffer
	hosts   []byte // of all the entries, encoded
	entries []partEntry
}

// A partEntry is an entry whose offset counts from the start of its part.
type partEntry struct {
	hostsSize      int
	offset, length int64
}

// NewPart returns an empty part for [Writer.Append].
func (w *Writer) NewPart() *Part {
	p := &Part{w: Writer{header: w.header}}
	p.w.codec.configure(Options{Classes: w.codec.enc.classes})
	if w.split != nil {
		p.w.split = bufio.NewWriter(&p.records)
	}
	return p
}

// Write adds a split as [Writer.Write] does, but Index and Offset count from the start of the part,
// and Entry is not used. After an error the part must be thrown away.
func (p *Part) Write(s *Split) error {
	if err := p.w.Write(s); err != nil {
		return err
	}
	start := len(p.hosts)
	p.hosts = appendLocations(p.hosts, s.Locations)
	size := len(p.hosts) - start
	p.entries = append(p.entries, partEntry{size, s.Offset, s.InputLength})
	const longestNumbers = 2 * 9 // the offset is not known yet
	return checkEntry(s, size+longestNumbers)
}

// Append writes the splits of a part, and empties it.
func (w *Writer) Append(p *Part) error { return w.appendPart(p, w.meta) }

func (w *Writer) appendPart(p *Part, meta *bufio.Writer) error {
	hosts := p.hosts
	w.buf = w.buf[:0]
	for _, e := range p.entries {
		w.buf = AppendVLong(AppendVLong(append(w.buf, hosts[:e.hostsSize]...), w.offset+e.offset), e.length)
		hosts = hosts[e.hostsSize:]
	}
	w.count, w.offset = w.count+p.w.count, w.offset+p.w.offset
	p.w.count, p.w.offset, p.hosts, p.entries = 0, 0, p.hosts[:0], p.entries[:0]
	var err error
	if w.split != nil {
		_ = p.w.split.Flush() // a Buffer takes everything
		_, err = p.records.WriteTo(w.split)
	}
	if meta != nil && err == nil {
		_, err = meta.Write(w.buf)
	}
	return err
}
