package failure

import (
	"regexp"
	"strings"

	"splittool/internal/textfile"
)

// A Known error has its kind, its cause and the next step.
type Known struct {
	Kind       Kind
	Cause, Fix string
	Keys       []string // the settings that govern it, of either engine
	InInput    bool     // some record or file may be at fault, so blame is worth running

	inRoot, anywhere func() *regexp.Regexp // the error must match those that are set
}

// KeysOf returns the settings that govern the error under an engine.
func (k Known) KeysOf(engine string) (keys []string) {
	for _, key := range k.Keys {
		// A key of one engine starts with its name. Those of the readers and of YARN hold for any.
		if strings.HasPrefix(key, engine) || strings.HasPrefix(key, "yarn.") || strings.Contains(key, ".input.") {
			keys = append(keys, key)
		}
	}
	return keys
}

var like = textfile.Pattern

var (
	heapKeys      = []string{"mapreduce.map.java.opts", "spark.executor.memory"}
	containerKeys = []string{"mapreduce.map.memory.mb", "spark.executor.memoryOverhead"}
)

// table has the more particular errors first.
var table = []Known{
	{Kind: Memory, inRoot: like(`OutOfMemoryError|Too many bytes before`), anywhere: like(`LineReader\.read`), InInput: true,
		Cause: "A line is too long for the heap.",
		Fix:   "Look for a file that lacks line ends. With that setting, the reader would drop such a line. To find it:",
		Keys:  []string{"mapreduce.input.linerecordreader.line.maxlength"}},
	{Kind: Memory, inRoot: like(`OutOfMemoryError: (?:Metaspace|Direct buffer|Cannot reserve|unable to create)`),
		Cause: "The JVM ran out of what the error names, which is not its heap.", Fix: "Raise that limit, or look for a leak."},
	{Kind: Memory, inRoot: like(`OutOfMemoryError`), Keys: heapKeys, InInput: true,
		Cause: "The JVM's heap was full.", Fix: "Raise the heap, or keep less in memory. To look for a record that is far too large:"},
	{Kind: Memory, inRoot: like(`^MemoryError`), InInput: true,
		Cause: "Python could get no more memory.", Fix: "Keep less in memory. To look for a record that is far too large:"},
	{Kind: Memory, anywhere: like(`(?i)beyond (?:the ')?virtual'? memory limit`),
		Keys:  []string{"yarn.nodemanager.vmem-pmem-ratio", "yarn.nodemanager.vmem-check-enabled"},
		Cause: "YARN killed the container at its limit of virtual memory, which a JVM can reach while it uses little.",
		Fix:   "Ask for a larger container, or have the node managers' limit raised."},
	{Kind: Memory, anywhere: like(`(?i)beyond (?:the ')?physical'? memory limit|killed by YARN for exceeding|OOMKilled`), Keys: containerKeys,
		Cause: "The container was killed at its limit of physical memory. That counts the heap, all else in the JVM, and child processes.",
		Fix:   "Ask for a larger container, or leave more of it outside the heap."},

	{Kind: Timeout, inRoot: like(`Timed out after \d+ secs|task(?:TimedOut|Stuck): true|failed to report status`), InInput: true,
		Keys:  []string{"mapreduce.task.timeout"},
		Cause: "It made no progress within the time limit.", Fix: "To look for a record on which it hangs:"},
	{Kind: Timeout, inRoot: like(`heartbeat timed out`), Keys: []string{"spark.network.timeout"},
		Cause: "Its executor stopped answering, as it does in a long pause to collect garbage.", Fix: "Look at that executor's log."},

	{Kind: Setup, inRoot: like(`TaggedInputSplit cannot be cast`),
		Cause: "Under MultipleInputs a mapper gets a wrapper around its split, which is no FileSplit.",
		Fix:   "Remove the cast. Give each path a mapper of its own, or take the inner split from the wrapper by reflection."},
	{Kind: Setup, inRoot: like(`ClassCastException.*Split\b.* cannot be cast to .*Split\b`),
		Cause: "The reader or the mapper refuses the class of its split.",
		Fix:   "Use the input format that the code was written for, in the same API. One that combines files gives no FileSplit."},
	{Kind: Setup, anywhere: like(`Split class \S+ not found`),
		Cause: "The task could not load the class of its split.",
		Fix:   "Ship the jar that has it with the job. If the name is garbled, job.split is damaged, and check says where."},
	{Kind: Setup, anywhere: like(`FileNotFoundException.*job\.splitmetainfo`),
		Cause: "The application master found no job.splitmetainfo. An earlier master may have deleted the staging directory, " +
			"or the client may have staged it on another file system.",
		Fix: "Look at the first master's log, and compare fs.defaultFS on the client and on the cluster."},
	{Kind: Setup, anywhere: like(`changed on src filesystem`),
		Cause: "A file that the job ships has another time than when it was submitted. It was written again, " +
			"or its store gave two times for it, as happens when clocks differ.",
		Fix: "Give each run its own copy of the file. If nobody wrote it, compare the clocks, and the two times in the error."},
	{Kind: Setup, inRoot: like(`ClassNotFoundException|NoClassDefFoundError|NoSuch(?:Method|Field)Error|UnsupportedClassVersionError|` +
		`UnsatisfiedLinkError|^(?:ModuleNotFound|Import|Syntax|Indentation)Error`),
		Cause: "The code lacks something that it needs, or has another version of it.", Fix: "Ship what the error names with the job."},
	{Kind: Setup, anywhere: like(`Cannot run program|subprocess failed with code 12[67]\b`),
		Cause: "The task could not start its program.", Fix: "Ship the program with the job, and look at its first line and its permissions."},

	{Kind: Container, inRoot: like(`No space left on device|Could not find any valid local directory`),
		Cause: "A disk was full.", Fix: "Look at the local disks of the host."},
	{Kind: Container, inRoot: like(`Could not create the Java Virtual Machine|Could not find or load main class|occurred during initialization of VM`),
		Keys:  []string{"mapreduce.map.java.opts", "spark.executor.extraJavaOptions"},
		Cause: "The JVM did not start.", Fix: "Look at its options and its class path."},
	{Kind: Container, inRoot: like(`^Exception from container-launch|^Container launch failed|released on a \*lost\* node`),
		Cause: "The container did not start, or was lost.", Fix: "Look at its stderr, and at the node manager's log."},

	{Kind: Damaged, inRoot: like(`EOFException: Unexpected end of (?:input|ZLIB input) stream`), InInput: true,
		Cause: "A compressed file is cut short, as when it was still being written or its copy broke off.", Fix: "To find the file:"},
	{Kind: Damaged, anywhere: like(`SchemaColumnConvertNotSupportedException|PARQUET_COLUMN_DATA_TYPE_MISMATCH|IllegalEvolutionException`),
		InInput: true, Cause: "A file has a column of another type than the job asked for.", Fix: "To find the file:"},
	{Kind: Damaged, anywhere: like(`BlockMissingException|ChecksumException`),
		Cause: "The file system has lost or damaged a part of the input.", Fix: "Run hdfs fsck on the file."},
	{Kind: Damaged, anywhere: like(`ZipException|incorrect (?:header|data) check|invalid (?:stored block|distance|block type)|not a gzip file|` +
		`is not a Parquet file|Could not read footer|CANNOT_READ_FILE_FOOTER|ParquetDecodingException|can not read class org\.apache\.parquet|` +
		`Malformed ORC|Invalid sync|FAILED_TO_UNCOMPRESS|could not decompress|not a SequenceFile|File is corrupt`),
		InInput: true, Cause: "The reader met a file that is damaged, or of another format.", Fix: "To find the file and the place:"},

	// A mapper that has a run of its own reads records below it, so only these two frames count.
	{Kind: Setup, anywhere: like(`\.setup\([^)]*\)\s+at org\.apache\.hadoop\.mapreduce\.(?:Mapper|Reducer)\.run\(|Error in configuring object`),
		Cause: "The error came while the task was set up, before it read a record.", Fix: "Look at that code, and the settings and files that it uses."},

	{Kind: Record, inRoot: like(`NumberFormatException|IndexOutOfBoundsException|ParseException|DateTime\w*Exception|Malformed\w+Exception|` +
		`BadRecordException|JsonMappingException|JsonEOFException|TextParsingException|CAST_INVALID_INPUT|MALFORMED_\w*RECORD|` +
		`CharacterCodingException|^(?:\w+\.)*(?:Value|Index|Key|UnicodeDecode|JSONDecode)Error\b`),
		InInput: true, Fix: "Find the record:"},

	{Kind: Unknown, InInput: true, Fix: "The error does not show whether the input is at fault. To look for a record that stands out:"},
}
