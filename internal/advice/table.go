package advice

// The entries. Each has a conformance test named after it: TestAdviceSplitSize for split-size.
const (
	SplitSize          Name = "split-size"
	LinesPerMap        Name = "lines-per-map"
	Combine            Name = "combine"
	CombineStreaming   Name = "combine-streaming"
	MetainfoLimit      Name = "metainfo-limit"
	PlainNumber        Name = "plain-number"
	SparkOpenCost      Name = "spark-open-cost"
	SparkPartitionSize Name = "spark-partition-size"
)

const (
	minSize       = "mapreduce.input.fileinputformat.split.minsize"
	maxSize       = "mapreduce.input.fileinputformat.split.maxsize"
	perNode       = minSize + ".per.node"
	perRack       = minSize + ".per.rack"
	newFormat     = "mapreduce.job.inputformat.class"
	oldFormat     = "mapred.input.format.class"
	minPartitions = "spark.sql.files.minPartitionNum"
)

type entry struct {
	engine engine
	keys   []string // that it may set; nil for whichever the job has misspelled
}

var table = map[Name]entry{
	SplitSize:          {hadoop, []string{minSize, maxSize, perNode, perRack, "mapreduce.job.maps"}},
	LinesPerMap:        {hadoop, []string{"mapreduce.input.lineinputformat.linespermap"}},
	Combine:            {hadoop, []string{newFormat, oldFormat, maxSize, perNode, perRack}},
	CombineStreaming:   {streaming, []string{oldFormat, maxSize, perNode, perRack, "stream.map.input.ignoreKey"}},
	MetainfoLimit:      {hadoop, []string{"mapreduce.job.split.metainfo.maxsize"}},
	PlainNumber:        {hadoop, nil},
	SparkOpenCost:      {spark, []string{"spark.sql.files.openCostInBytes", minPartitions}},
	SparkPartitionSize: {spark, []string{"spark.sql.files.maxPartitionBytes", minPartitions}},
}
