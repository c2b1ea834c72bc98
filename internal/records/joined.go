package records

import (
	"cmp"
	"runtime"
	"sync"

	"splittool/internal/parallel"
	"splittool/internal/records/table"
)

const (
	joinedSize  = 256 << 10 // bytes of rows that pass between cores at once
	joinedAhead = 128       // of those for each group, so 32 MiB
	mostGroups  = 4         // that are in memory at once
)

// joinRows reads several groups at the same time, and gives many rows in each record.
func (s *split) joinRows(file table.File, columns []int, emit func(*Record) error) error {
	var groups []table.Group
	var damage error // after those groups
	for group, err := range file.Groups(s.start, s.end-s.start, false) {
		if damage = err; err != nil {
			break
		}
		groups = append(groups, group)
	}
	spare := sync.Pool{New: func() any { return &Record{Value: make([]byte, 0, joinedSize+joinedSize/8), IsRow: true} }}
	read := func(group table.Group, give func(*Record) error) error {
		rec := spare.Get().(*Record)
		err := file.Rows(group, columns, func(row []byte) error {
			if rec.Value = append(append(rec.Value, row...), '\n'); len(rec.Value) < joinedSize {
				return nil
			}
			full := rec
			rec = spare.Get().(*Record)
			return give(full)
		})
		if len(rec.Value) > 0 {
			return cmp.Or(give(rec), err)
		}
		return err
	}
	err := parallel.InPieces(groups, min(runtime.GOMAXPROCS(0)+1, mostGroups), joinedAhead, read, func(rec *Record) error {
		rec.Value = rec.Value[:len(rec.Value)-1]
		err := emit(rec)
		rec.Value = rec.Value[:0]
		spare.Put(rec)
		return err
	})
	return s.fromTable(cmp.Or(err, damage))
}
