package mapreduce

import (
	"splittool/format"
	"splittool/internal/run"
)

// sizeFromCounters gives a table's split, which prints no size in the log, the size that its map counted.
func sizeFromCounters(t *run.Task, s *format.Split) {
	a := t.Main()
	if a.State != run.Succeeded {
		return
	}
	size, unit := int64(run.Unknown), format.ByteUnit
	switch class, _ := s.LookupClass(s.Class); class.Engine() {
	case format.Cassandra:
		size, unit = a.Records, format.Items
	case format.HBase: // version 2 renamed the group
		size = max(a.Counters.Get("HBase Counters", "BYTES_IN_RESULTS"), a.Counters.Get("HBaseCounters", "BYTES_IN_RESULTS"))
	}
	if size >= 0 {
		s.Length, s.InputLength, s.HasLength, s.Unit = size, size, true, unit
	}
}
