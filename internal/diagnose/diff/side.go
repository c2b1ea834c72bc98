package diff

import (
	"hash/maphash"
	"slices"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/fields"
	"splittool/internal/figures"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/secret"
)

// A Side is one of the two jobs.
type Side struct {
	Conf   *conf.Conf    // or nil
	Header format.Header // set by Read

	shared       *Comparison
	parter       figures.Parter
	splits       []split
	spans        figures.Spans
	descriptions []string // of the splits that read no file
	classes      figures.Tally
	placeholders bool // some split names a file, but reads nothing from it
}

// A split is reduced to hashes, so that a million fit in little memory. reads is searched for among
// all the other job's splits. The rest are compared with only one split, so they can be shorter.
type split struct {
	reads                uint64
	class, fields, hosts uint32
	length               uint32 // 0 if it is unknown
	index                int32
	subject              int32 // the first file that it reads, or -1 - its place in descriptions
}

// Room is made at once for up to this many splits. A larger count may be a false one.
const trustedCount = 1 << 20

// Read takes in the job's splits.
func (side *Side) Read(src format.Source) (err error) {
	side.Header, err = src.Header()
	if err != nil {
		return err
	}
	side.parter.Layouts = side.Header.Classes
	room := min(max(side.Header.Count, 0), trustedCount)
	side.splits, side.spans = slices.Grow(side.splits, room), slices.Grow(side.spans, room)
	if side.shared.files.Len() == 0 {
		side.shared.files.Reserve(2 * room) // the other job may have as many again
	}
	return format.Each(src, func(s *format.Split) error {
		side.add(s)
		return nil
	})
}

func (side *Side) add(s *format.Split) {
	seed := side.shared.seed
	reduced := split{index: int32(s.Index), class: uint32(maphash.String(seed, s.Class))}
	if s.HasLength {
		reduced.length = max(uint32(maphash.Comparable(seed, s.InputLength)), 1)
	}
	if side.shared.opts.Hosts {
		for _, host := range s.Locations {
			reduced.hosts += uint32(maphash.String(seed, host)) // in a sum, the order does not count
		}
	}
	if len(s.Inputs) > 0 {
		side.addRanges(s, &reduced)
	} else {
		side.addDescription(s, &reduced)
	}
	side.splits = append(side.splits, reduced)
	if s.Class != "" {
		side.classes.Add(s.Class, s.Index, 0)
	}
}

// addRanges takes in a split that reads files.
func (side *Side) addRanges(s *format.Split, reduced *split) {
	seed := side.shared.seed
	first := len(side.spans)
	var fields uint64
	for _, part := range side.parter.Parts(s) {
		span := figures.Span{File: side.shared.files.ID(part.Path, ""), Start: part.Start, Length: part.Length}
		hash := maphash.Comparable(seed, span)
		reduced.reads += hash
		if part.Reader != "" { // so that the two sides of a join cannot change places unseen
			fields += hash * maphash.String(seed, part.Reader)
		}
		span.Split = reduced.index
		side.spans = append(side.spans, span)
		side.placeholders = side.placeholders || part.Has(format.Placeholder)
	}
	if s.Class != hadoop.NewFileSplit { // the commonest by far, and it holds only its range
		fields += hashFields(seed, side.lasting(s.Class, s.Fields))
	}
	reduced.fields, reduced.subject = uint32(fields>>32), side.spans[first].File
}

// addDescription takes in a split that reads no file. Its fields say what it reads.
func (side *Side) addDescription(s *format.Split, reduced *split) {
	description := side.describe(s, secret.Screen{Open: true})
	reduced.reads = maphash.String(side.shared.seed, description)
	reduced.fields = uint32(maphash.Comparable(side.shared.seed, s.Length))
	reduced.subject = int32(-1 - len(side.descriptions))
	if screen := side.shared.opts.Screen; !screen.Open {
		description = side.describe(s, screen)
	}
	side.descriptions = append(side.descriptions, description)
}

func (side *Side) describe(s *format.Split, screen secret.Screen) string {
	switch {
	case s.Class == "":
		return "an entry of length " + render.Number(s.InputLength)
	case s.Raw:
		return "raw bytes " + format.Field{Kind: format.Bytes, Text: screen.Bytes(s.Body)}.String()
	}
	return format.Field{Kind: format.Struct, Fields: side.lasting(s.Class, fields.All(s, screen))}.String()
}

// lasting returns the fields of a class, less those that differ between two runs over the same input.
func (side *Side) lasting(className string, fields []format.Field) []format.Field {
	if len(fields) == 0 {
		return nil
	}
	class := side.parter.Class(className)
	kept := make([]format.Field, 0, len(fields))
	for _, f := range fields {
		switch class.Role(f.Name) {
		case format.HostRole, format.PositionRole, format.EstimateRole:
			continue
		}
		if f.Kind == format.Nested {
			f.Fields = side.lasting(f.Text, f.Fields)
		} else {
			f.Fields = side.lasting(className, f.Fields)
		}
		kept = append(kept, f)
	}
	return kept
}

// hashFields is a sum, so the order of a combined split's parts does not count.
func hashFields(seed maphash.Seed, fields []format.Field) (sum uint64) {
	type value struct {
		name, text string
		number     int64
		inner      uint64
	}
	for i := range fields {
		f := &fields[i]
		sum += maphash.Comparable(seed, value{f.Name, f.Text, f.Int, hashFields(seed, f.Fields)})
	}
	return sum
}

// totals also sorts the spans.
func (side *Side) totals() Totals {
	side.spans.Sort()
	t := Totals{Splits: len(side.splits), InputBytes: side.spans.Bytes()}
	for range side.spans.ByFile() {
		t.Files++
	}
	return t
}
