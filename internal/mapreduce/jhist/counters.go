package jhist

import (
	"encoding/binary"

	"splittool/internal/run"
)

// TaskCounters is the group of MAP_INPUT_RECORDS and of Hadoop's other counters for a task.
const TaskCounters = "org.apache.hadoop.mapreduce.TaskCounter"

// A counterList collects the counters of one event.
type counterList struct {
	names  []byte // for each group and counter: a mark, the length of its name, and the name
	values []byte
}

const groupMark, counterMark = 'g', 'c'

func (l *counterList) addName(mark byte, name []byte) {
	l.names = binary.AppendUvarint(append(l.names, mark), uint64(len(name)))
	l.names = append(l.names, name...)
}

func (l *counterList) addCounter(name []byte, value int64) {
	l.addName(counterMark, name)
	l.values = binary.AppendVarint(l.values, value)
}

// decodeNames makes its strings with intern.
func (l *counterList) decodeNames(intern func([]byte) string) []run.CounterName {
	var names []run.CounterName
	grouped := 0 // how many have their group, which follows its counters
	for rest := l.names; len(rest) > 0; {
		length, size := binary.Uvarint(rest[1:])
		end := 1 + size + int(length)
		name := intern(rest[1+size : end])
		if rest[0] == groupMark {
			for ; grouped < len(names); grouped++ {
				names[grouped].Group = name
			}
		} else {
			names = append(names, run.CounterName{Name: name})
		}
		rest = rest[end:]
	}
	return names
}
