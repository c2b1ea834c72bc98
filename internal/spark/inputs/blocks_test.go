package inputs

import (
	"slices"
	"testing"

	"splittool/internal/spark/eventlog"
)

func TestOneToOneAgreesWithTheWalk(t *testing.T) {
	for _, c := range []struct {
		last eventlog.RDD
		want bool
	}{
		{eventlog.RDD{Name: "MapPartitionsRDD", Partitions: 3, Parents: []int{0}}, true},
		{eventlog.RDD{Name: "MapPartitionsRDD", Partitions: 2, Parents: []int{0}}, false},
		{eventlog.RDD{Name: "CoalescedRDD", Partitions: 3, Parents: []int{0}}, false},
		{eventlog.RDD{Name: "CartesianRDD", Partitions: 9, Parents: []int{0, 0}}, false},
		{eventlog.RDD{Name: "ShuffledRDD", Partitions: 3, Parents: []int{7}}, false},
		{eventlog.RDD{Name: "its own parent", Partitions: 3, Parents: []int{1}}, false},
	} {
		c.last.ID = 1
		rdds := []eventlog.RDD{c.last, {Partitions: 3}}
		s := &Stage{
			Stage: &eventlog.Stage{RDDs: rdds}, Sources: []*Source{{RDD: rdds[1]}}, rdds: map[int]*eventlog.RDD{1: &rdds[0], 0: &rdds[1]},
		}
		if got := s.isOneToOne(); got != c.want {
			t.Errorf("%+v: got %v", c.last, got)
		}
		for partition := -1; c.want && partition <= 3; partition++ {
			s.oneToOne = false
			want, wantKnown := s.blocksOf(partition)
			s.oneToOne = true
			if got, known := s.blocksOf(partition); !slices.Equal(got, want) || known != wantKnown {
				t.Errorf("partition %d: got %v, want %v", partition, got, want)
			}
		}
	}
}
