package blame

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"splittool/internal/failure"
	"splittool/internal/records"
	"splittool/internal/records/codec"
	"splittool/internal/render"
)

var pieceSize int64 = 32 << 20

// pieces cuts large files of data, so that several cores read one. A task's ranges stay as they are.
func (t *target) pieces() (pieces []records.Part) {
	size := pieceSize
	for _, part := range t.parts {
		canCut := t.task == nil && part.Format == records.Text && codec.ForPath(part.Path) == nil && part.Config.Keys() == nil
		for canCut && part.Length > 2*size && part.Length < 1<<50 {
			first := part
			first.Length, part.Start, part.Length = size, part.Start+size, part.Length-size
			pieces = append(pieces, first)
		}
		pieces = append(pieces, part)
	}
	return pieces
}

// A sighting is a record with its place.
type sighting struct {
	path   string
	at     int64
	isRow  bool
	record Text
}

func sight(part *records.Part, rec *records.Record) sighting {
	text := rec.Value[:min(len(rec.Value), mostText)]
	if rec.HasKey {
		text = slices.Concat(rec.Key[:min(len(rec.Key), mostText)], []byte("\t"), text)
	}
	return sighting{part.Path, rec.Offset, rec.IsRow, Text(text)}
}

func (s sighting) suspect(evidence Evidence, message string, args ...any) Suspect {
	found := Suspect{Path: s.path, Offset: &s.at, Record: &s.record, Evidence: evidence, Message: fmt.Sprintf(message, args...)}
	if s.isRow {
		found.Offset, found.Row = nil, &s.at
	}
	return found
}

// few is the most records that can share a trait and still stand out by it.
const few = 5

// A tally counts the records with some trait, and keeps them while they are few.
type tally struct {
	count int64
	first []sighting
}

func (t *tally) see(part *records.Part, rec *records.Record) {
	if t.count++; t.count <= few {
		t.first = append(t.first, sight(part, rec))
	}
}

func (t *tally) add(seen sighting) {
	if t.count++; t.count <= few {
		t.first = append(t.first, seen)
	}
}

func (t *tally) merge(other *tally) {
	if t.count, t.first = t.count+other.count, append(t.first, other.first...); t.count > few {
		t.first = nil
	}
}

// scanned is what one piece showed.
type scanned struct {
	path    string
	shapes  *shapes
	holders []tally // of each quoted value
	footer  *records.Footer
	sure    []Suspect
	unread  error
}

// findings are what all the pieces of a target showed.
type findings struct {
	*target
	records int64
	counted int64 // records before the piece that is being read, if they are read in order
	paths   map[string]bool
	shapes  map[layout]*shapes
	holders []tally
	footers []fileColumns
	sure    []Suspect
	unread  []string
}

func newFindings(t *target) *findings {
	return &findings{target: t, paths: map[string]bool{}, shapes: map[layout]*shapes{}, holders: make([]tally, len(t.quotes))}
}

func (f *findings) scan(part records.Part) (*scanned, error) {
	found := &scanned{path: part.Path, shapes: &shapes{part: &part, isData: f.task == nil, noEmpty: f.noEmpty}, holders: make([]tally, len(f.quotes))}
	part.Numbered, part.OnFooter = true, func(footer *records.Footer) { found.footer = footer }
	var nextRow *int64
	err := f.files.Read(part, func(rec *records.Record) error {
		found.shapes.see(rec)
		for i, value := range f.quotes {
			if holds(rec.Value, value) || holds(rec.Key, value) {
				found.holders[i].see(&part, rec)
			}
		}
		if f.stopAt > 0 {
			if f.counted++; f.counted == f.stopAt {
				found.sure = append(found.sure, sight(&part, rec).suspect(Counter,
					"Every attempt stopped at this record, which is number %s of the task.", render.Number(f.stopAt)))
			}
		}
		if rec.IsRow {
			nextRow = cmp.Or(nextRow, new(int64))
			*nextRow = rec.Offset + 1
		}
		return nil
	})
	damage, isDamage := errors.AsType[*records.Error](err)
	found.shapes.finish(isDamage)
	switch {
	case isDamage:
		suspect := Suspect{Path: part.Path, Offset: &damage.Offset, Row: nextRow, Evidence: Damaged}
		suspect.Message = fmt.Sprintf("The file cannot be read past byte %s: %s.", render.Number(damage.Offset), damage.Problem)
		found.sure = append(found.sure, suspect)
	case f.task != nil:
		return found, err
	default: // one file of many must not stop the search
		found.unread = err
	}
	return found, nil
}

func (f *findings) add(found *scanned) {
	f.records += found.shapes.records
	if found.unread != nil {
		f.unread = append(f.unread, found.unread.Error())
		return
	}
	if found.footer != nil && !f.paths[found.path] {
		f.footers = append(f.footers, fileColumns{found.path, found.footer.Columns})
	}
	f.paths[found.path] = true
	if all := f.shapes[found.shapes.layout]; all != nil {
		all.merge(found.shapes)
	} else {
		f.shapes[found.shapes.layout] = found.shapes
	}
	for i := range f.holders {
		f.holders[i].merge(&found.holders[i])
	}
	for _, one := range found.sure { // each piece of a file meets the same bad footer
		if !slices.ContainsFunc(f.sure, func(other Suspect) bool { return other.Path == one.Path && other.Message == one.Message }) {
			f.sure = append(f.sure, one)
		}
	}
}

// suspects returns the surest first.
func (f *findings) suspects() []Suspect {
	list := slices.Concat(f.sure, f.otherSchemas())
	for i, holders := range f.holders {
		others := "No other record has it."
		if holders.count > 1 {
			others = fmt.Sprintf("Only %s of %s have it.", render.Number(holders.count), render.Number(f.records))
		}
		for _, seen := range holders.first {
			if holders.count == 1 || 10*holders.count <= f.records {
				list = append(list, seen.suspect(Quoted, "It holds %q, which the error quotes. %s", f.quotes[i], others))
			}
		}
	}
	lackedMemory := f.task != nil && f.task.HasFailure() && failure.Of(f.task.LastError()).Kind == failure.Memory
	for _, key := range slices.SortedFunc(maps.Keys(f.shapes), layout.compare) {
		list = append(list, f.shapes[key].odd(lackedMemory)...)
	}
	slices.SortStableFunc(list, bySureness)
	return list
}

// tried says what was looked for.
func (f *findings) tried() string {
	what := render.Count(f.records, "record") + " in " + render.Count(len(f.paths), "file")
	if f.task != nil {
		what += " of " + f.stage.TaskName(f.task.Index)
	}
	checks := []string{"damage"}
	if f.footers != nil {
		checks = append(checks, "the types of columns")
	}
	for _, value := range f.quotes {
		checks = append(checks, fmt.Sprintf("%q", value))
	}
	if f.stopAt > 0 {
		checks = append(checks, "where the attempts stopped")
	}
	if f.records >= leastToCompare {
		checks = append(checks, "records unlike the others")
	}
	return what + ", for " + render.Some(checks, 0)
}
