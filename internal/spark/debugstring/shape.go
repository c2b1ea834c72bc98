package debugstring

import (
	"math"

	"splittool/internal/plan"
)

// A shape is what a class of RDD says about its parents. A debug string draws the cuts between
// stages, but within a stage it only lists RDDs, depth first.
type shape struct {
	least, most int
	narrow      plan.DepKind // of its narrow dependencies; wide if it has none
	shuffles    bool         // whether it can read a shuffle
}

func shapeOf(class string) shape {
	const many = math.MaxInt
	switch class {
	case "HadoopRDD", "NewHadoopRDD", "FileScanRDD", "ParallelCollectionRDD", "WholeTextFileRDD", "BinaryFileRDD",
		"JdbcRDD", "JDBCRDD", "DataSourceRDD", "KafkaRDD", "BlockRDD", "EmptyRDD",
		"CheckpointRDD", "ReliableCheckpointRDD", "LocalCheckpointRDD":
		return shape{}
	case "MapPartitionsRDD", "PythonRDD", "PairwiseRDD", "SQLExecutionRDD", "PartitionwiseSampledRDD", "PipedRDD",
		"ZippedWithIndexRDD", "MappedRDD", "FlatMappedRDD", "FilteredRDD", "MappedValuesRDD", "FlatMappedValuesRDD":
		return shape{1, 1, plan.OneToOne, false}
	case "CoalescedRDD", "PartitionPruningRDD":
		return shape{1, 1, plan.Opaque, false}
	case "ShuffledRDD", "ShuffledRowRDD":
		return shape{1, 1, plan.Wide, true}
	case "CoGroupedRDD", "SubtractedRDD":
		return shape{2, many, plan.Opaque, true}
	case "UnionRDD", "PartitionerAwareUnionRDD", "CartesianRDD",
		"ZippedPartitionsRDD2", "ZippedPartitionsRDD3", "ZippedPartitionsRDD4":
		return shape{2, many, plan.Opaque, false}
	}
	return shape{0, many, plan.Opaque, true}
}
