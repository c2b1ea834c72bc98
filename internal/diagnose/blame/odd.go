package blame

import (
	"bytes"
	"math/bits"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"splittool/internal/records"
	"splittool/internal/render"
)

const (
	leastToCompare = 100  // with fewer records, none is unlike the others
	sampleSize     = 100  // the records from which the layout is learnt
	mostFields     = 2000 // that are each compared
	leastLong      = 14   // bits in the length of a record that may be too long
)

// shapes counts the traits of some records that have the same layout.
type shapes struct {
	layout
	records                      int64
	otherCount, broken, badBytes tally
	byLength                     [bits.UintSize + 1]tally // by the number of its bits
	columns                      []*column
	byName                       map[string]*column

	// While a piece is read.
	part    *records.Part
	isData  bool             // no job says that it is read by lines
	noEmpty bool             // the task failed on an empty value, so one is no longer taken for a null
	waiting []records.Record // until the layout is learnt
	learnt  bool
	text    delimited
	sighted sighting // the last, which many columns may share
	decoder *jsontext.Decoder
	buffer  bytes.Buffer
}

// A column counts the values of a field that are numbers, and those that are not.
type column struct {
	name    string
	numbers int64
	others  tally
}

func (s *shapes) see(rec *records.Record) {
	if s.learnt {
		s.count(rec)
		return
	}
	kept := *rec
	kept.Key, kept.Value = slices.Clone(rec.Key), slices.Clone(rec.Value)
	if s.waiting = append(s.waiting, kept); len(s.waiting) == sampleSize || len(rec.Value) > mostText {
		s.learn()
	}
}

func (s *shapes) learn() {
	var sample [][]byte
	for _, rec := range s.waiting {
		if !isComment(rec.Value) {
			sample = append(sample, rec.Value)
		}
	}
	if s.layout, s.learnt = layoutOf(sample), true; s.part.Start == 0 && s.separator != 0 {
		s.findHeader(sample)
	}
	for i := range min(s.fields, mostFields) {
		s.columns = append(s.columns, &column{name: "field " + strconv.Itoa(i+1)})
	}
	s.byName, s.decoder = map[string]*column{}, jsontext.NewDecoder(&s.buffer)
	for i := range s.waiting {
		s.count(&s.waiting[i])
	}
	s.waiting = nil
}

// finish ends a piece. Damage leaves broken records behind, which are no suspects of their own.
func (s *shapes) finish(isDamaged bool) {
	if !s.learnt {
		s.learn()
	}
	if s.finishFields(); isDamaged {
		*s = shapes{records: s.records}
	}
	for _, c := range s.columns {
		if c.numbers == 0 && c.others.count > 1 { // a short file of another table
			c.others = tally{count: few + 1}
		}
	}
}

func isComment(line []byte) bool {
	return len(line) == 0 || line[0] == '#' || line[0] <= ' ' && len(bytes.Trim(line, " ")) == 0
}

func (s *shapes) count(rec *records.Record) {
	line := rec.Value
	s.records++
	if size := bits.Len(uint(len(line))); size < leastLong {
		s.byLength[size].count++
	} else {
		s.byLength[size].see(s.part, rec)
	}
	if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
		s.badBytes.see(s.part, rec)
	}
	switch {
	case s.text.open != nil:
		s.continueField(rec)
	case isComment(line):
	case s.isJSON:
		s.countMembers(rec)
	case s.separator != 0:
		s.countFields(rec)
	}
}

func (s *shapes) countValue(c *column, value []byte, rec *records.Record) {
	switch {
	case len(value) == 0 && !s.noEmpty:
	case c.others.count > few:
		c.others.count++ // nothing can stand out here any more
	case len(value) > 0 && isNumber(value):
		c.numbers++
	case !isMissing(value) && !s.isFrame(rec):
		if s.sighted.record == "" || s.sighted.at != rec.Offset {
			s.sighted = sight(s.part, rec)
		}
		c.others.add(s.sighted)
	}
}

// countMembers looks at the values at the top of a JSON object.
func (s *shapes) countMembers(rec *records.Record) {
	s.buffer = *bytes.NewBuffer(rec.Value)
	s.decoder.Reset(&s.buffer, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	start, err := s.decoder.ReadToken()
	isObject := start.Kind() == '{'
	for isObject && err == nil && s.decoder.PeekKind() != '}' {
		var name, value jsontext.Value
		if name, err = s.decoder.ReadValue(); err != nil {
			break
		}
		c := s.byName[string(name)]
		if c == nil && len(s.columns) < mostFields {
			c = &column{name: string(name)}
			s.byName[c.name], s.columns = c, append(s.columns, c)
		}
		if value, err = s.decoder.ReadValue(); err == nil && c != nil {
			s.countValue(c, bytes.Trim(value, `"`), rec)
		}
	}
	if err == nil && isObject {
		if _, err = s.decoder.ReadToken(); err == nil && len(bytes.TrimSpace(rec.Value[s.decoder.InputOffset():])) > 0 {
			s.broken.see(s.part, rec) // something follows the object
		}
	}
	// Lines that are not standard JSON, but that readers accept, are rightly rare.
	if err != nil && !bytes.Contains(rec.Value, []byte("NaN")) && !bytes.Contains(rec.Value, []byte("Infinity")) {
		s.broken.see(s.part, rec)
	}
}

func (s *shapes) merge(other *shapes) {
	s.records += other.records
	s.otherCount.merge(&other.otherCount)
	s.broken.merge(&other.broken)
	s.badBytes.merge(&other.badBytes)
	for i := range s.byLength {
		s.byLength[i].merge(&other.byLength[i])
	}
	for at, c := range other.columns {
		if s.isJSON {
			at = slices.IndexFunc(s.columns, func(own *column) bool { return own.name == c.name })
		}
		if at >= 0 {
			s.columns[at].numbers += c.numbers
			s.columns[at].others.merge(&c.others)
		} else if len(s.columns) < mostFields {
			s.columns = append(s.columns, c)
		}
	}
}

// rare returns the records of a tally if they are few, and the others are many. A trait that one record has in each
// of several files is regular, as a trailer is.
func (t *tally) rare(others int64) []sighting {
	paths := map[string]bool{}
	for _, seen := range t.first {
		paths[seen.path] = true
	}
	if t.count > few || others < leastToCompare*t.count*t.count || t.count > 1 && len(paths) == int(t.count) {
		return nil
	}
	return t.first
}

// odd returns the records that are unlike nearly all others.
func (s *shapes) odd(lackedMemory bool) (suspects []Suspect) {
	add := func(list []sighting, describe func(sighting) string) {
		for _, seen := range list {
			suspects = append(suspects, seen.suspect(Odd, "%s", describe(seen)))
		}
	}
	saying := func(text string) func(sighting) string { return func(sighting) string { return text } }
	all := render.Count(s.records, "record")
	add(s.tooLong(lackedMemory), saying("It is over 50 times as long as nearly all of the "+all+"."))
	if s.isJSON {
		add(s.broken.rare(s.records), saying("It is not JSON, and nearly all of the "+all+" are."))
	} else {
		add(s.broken.rare(s.records), saying("It leaves a quote open, and nearly none of the "+all+" does."))
	}
	if s.broken.count == 0 || s.broken.rare(s.records) != nil { // or else these are the later lines of quoted fields
		add(s.otherCount.rare(s.records), func(seen sighting) string {
			count, _ := eachField([]byte(seen.record), s.separator, func(int, []byte) {})
			return "It has " + render.Count(count, "field") + ", and nearly all of the " + all + " have " + render.Number(s.fields) + "."
		})
	}
	for _, c := range s.columns {
		add(c.others.rare(c.numbers), saying("Its "+c.name+" is no number or date, and that of "+render.Count(c.numbers, "other record")+" is."))
	}
	add(s.badBytes.rare(s.records), saying("It has a zero byte or bytes that are not UTF-8, and nearly none of the "+all+" has."))
	return suspects
}

// tooLong returns the few records above a wide gap in the lengths.
// A long record leaves room for few others in its split, so one that ran its task out of memory needs no more.
func (s *shapes) tooLong(lackedMemory bool) []sighting {
	const gap = 6
	var long tally
	empty := 0
	for size := len(s.byLength) - 1; size >= 0; size-- {
		switch own := &s.byLength[size]; {
		case own.count == 0:
			empty++
		case empty >= gap && long.count == 1 && lackedMemory:
			return long.first
		case empty >= gap && long.count > 0:
			return long.rare(s.records)
		case size < leastLong:
			return nil
		default:
			long.merge(own)
			empty = 0
		}
	}
	return nil
}
