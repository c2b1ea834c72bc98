package format

import (
	"cmp"
	"slices"
)

// A codec turns whole bodies into splits and back.
type codec struct {
	dec     decoder
	enc     encoder
	scratch []byte
}

func (c *codec) configure(opts Options) {
	c.dec.classes, c.enc.classes = opts.Classes, opts.Classes
	c.dec.file, c.dec.annotate = cmp.Or(opts.SplitName, SplitFile), opts.Annotate
}

// A reading is the outcome of decoding a body: one that fits, or else the one that got furthest.
type reading struct {
	fits  bool      // and is then the decoder's root
	end   int       // where it stopped
	err   *Error    // why, unless the layout was simply used up
	named *[]string // the classes that a failed one named; a pointer, so that a reading fits in registers
}

// consider keeps the decoder's latest failure if it got furthest. Of two that got equally far, the
// one that wanted more explains the bytes better.
func (best *reading) consider(d *decoder) {
	if d.pos > best.end || d.pos == best.end && best.err == nil {
		*best = reading{end: d.pos, err: d.err, named: new(slices.Clone(d.named))}
	}
}

// fit looks for a reading of data[pos:] that uses all of it.
func (c *codec) fit(class *Class, data string, pos int, base int64, split int) reading {
	d := &c.dec
	best := reading{end: -1}
	d.reset()
	for class != nil {
		d.read(class, data, pos, base, split)
		if d.err == nil && d.pos == len(data) {
			return reading{fits: true, end: d.pos}
		}
		if d.err == nil {
			d.fail(BadRecord, d.pos, "the end of the record", byteCount(len(data)-d.pos)+" more")
		}
		best.consider(d)
		if !d.next() {
			break
		}
	}
	return best
}

// describe fills in what follows from the reading of s.Body, which starts at offset.
func (c *codec) describe(s *Split, class *Class, got reading, offset int64) {
	d := &c.dec
	if got.fits {
		s.Fields, s.Length, s.Unit, s.Classes = d.root.Fields, d.root.Int, d.root.unit, d.named
		s.Inputs = appendInputs(s.Inputs, s.Fields)
		s.plain = class.plain && d.tried == 0
		if len(d.notes) > 0 || d.annotate {
			s.Notes, s.RecordSpans = append(s.Notes, d.notes...), append(s.RecordSpans, d.spans...)
		}
		return
	}
	why := Error{UnknownClass, d.file, offset, s.Index, "", "a class with a known layout", s.Class}
	if class != nil {
		why = *got.err
		if why.Code == UnknownClass {
			s.Classes = *got.named
		} else {
			why.Code = LayoutMismatch
		}
	}
	s.Raw, s.Notes = true, append(s.Notes, why)
	if d.annotate {
		s.RecordSpans = append(s.RecordSpans, Span{Offset: offset, Bytes: s.Body, Field: "body"})
	}
}

// Irregular reports whether the split's record and entry, as they were read, hold anything that
// writing them from the other fields would not give back: an over-long VInt, invalid UTF-8, or a
// compressed stream, which no two libraries write alike.
func (s *Split) Irregular(h Header) (record, entry bool) {
	if s.Record != "" && (!s.plain || len(s.Notes) > 0) {
		c := s.codec
		if c == nil { // the split is not a reader's
			c = new(codec)
			c.configure(Options{Classes: h.Classes})
		}
		var err error
		c.scratch, err = c.appendRecord(c.scratch[:0], s, h)
		record = err != nil || string(c.scratch) != s.Record || !s.Raw && c.enc.compressed
	}
	if s.Entry != "" {
		entry = len(s.Notes) > 0 && string(appendEntry(nil, s)) != s.Entry
	}
	return record, entry
}

func (c *codec) appendBody(dst []byte, class *Class, s *Split) ([]byte, error) {
	if class == nil && !isClassName(s.Class) {
		found := stringField("", s.Class)
		return dst, &FieldError{[]string{"class"}, "expected a class name, found " + found.describe()}
	}
	if s.Raw {
		return append(dst, s.Body...), nil
	}
	if class == nil {
		return dst, &FieldError{[]string{"class"}, "no layout is known for class " + s.Class + suggestClass(s.Class)}
	}
	dst, err := c.enc.appendBody(dst, class, s.Fields)
	if err != nil { // a nil *FieldError is no nil error
		return dst, err
	}
	return dst, nil
}

// appendRecord appends the record as Hadoop would write it.
func (c *codec) appendRecord(dst []byte, s *Split, h Header) ([]byte, error) {
	class := c.dec.classes.lookup(s.Class)
	if !h.SingleFile {
		return c.appendBody(AppendText(dst, s.Class), class, s)
	}
	body, err := c.appendBody(nil, class, s)
	return appendSingle(dst, s, body, !h.NoLengths), err
}

func appendEntry(dst []byte, s *Split) []byte {
	return AppendVLong(AppendVLong(appendLocations(dst, s.Locations), s.Offset), s.InputLength)
}

func appendLocations(dst []byte, hosts []string) []byte {
	dst = AppendVLong(dst, int64(len(hosts)))
	for _, host := range hosts {
		dst = AppendText(dst, host)
	}
	return dst
}
