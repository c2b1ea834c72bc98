package eventlog

import (
	"strings"

	"github.com/go-json-experiment/json"
)

// An event holds the members that are needed, of all the types that are needed.
type event struct {
	taskEvent

	Version    string `json:"Spark Version"`
	App        string `json:"App Name"`
	AppID      string `json:"App ID"`
	AppAttempt string `json:"App Attempt ID"` // only where the driver runs on YARN
	User       string `json:"User"`
	Timestamp  int64  `json:"Timestamp"`
	ExitCode   int    `json:"ExitCode"` // since Spark 4

	JVM              map[string]string `json:"JVM Information"`
	HadoopProperties map[string]string `json:"Hadoop Properties"` // since Spark 3
	SparkProperties  map[string]string `json:"Spark Properties"`
	ExecutorID       string            `json:"Executor ID"`
	Executor         struct {
		Cores int `json:"Total Cores"`
	} `json:"Executor Info"`

	Job        int               `json:"Job ID"`
	StageIDs   []int             `json:"Stage IDs"`
	Stages     []stageInfo       `json:"Stage Infos"` // since Spark 1.2
	Stage      stageInfo         `json:"Stage Info"`
	Properties map[string]string `json:"Properties"`
	Outcome    struct {
		Result    string `json:"Result"`
		Exception struct {
			Message string `json:"Message"`
		} `json:"Exception"`
	} `json:"Job Result"`

	Execution   int64             `json:"executionId"`
	Description string            `json:"description"`
	Time        int64             `json:"time"`
	Modified    map[string]string `json:"modifiedConfigs"`
	Plan        planNode          `json:"sparkPlanInfo"`
	PlanText    string            `json:"physicalPlanDescription"`
	Updates     [][2]int64        `json:"accumUpdates"`
}

// A taskEvent is the part of an event that the start or end of a task fills. Its members are also named in skim.go.
type taskEvent struct {
	Type     string       `json:"Event"`
	StageID  int          `json:"Stage ID"`
	Attempt  int          `json:"Stage Attempt ID"`
	TaskType string       `json:"Task Type"` // only when a task ends
	Task     taskInfo     `json:"Task Info"`
	Reason   endReason    `json:"Task End Reason"`
	Metrics  *taskMetrics `json:"Task Metrics"`
}

type taskInfo struct {
	ID          int           `json:"Task ID"`
	Index       int           `json:"Index"`
	Partition   *int          `json:"Partition ID"` // since Spark 3.3
	Host        string        `json:"Host"`
	Executor    string        `json:"Executor ID"`
	LaunchMS    int64         `json:"Launch Time"`
	FinishMS    int64         `json:"Finish Time"`
	Speculative bool          `json:"Speculative"`
	Failed      bool          `json:"Failed"`
	Killed      bool          `json:"Killed"`
	Metrics     []accumulator `json:"Accumulables"`
}

type accumulator struct {
	ID int64 `json:"ID"`
}

type endReason struct {
	Reason      string `json:"Reason"`
	Class       string `json:"Class Name"`
	Description string `json:"Description"`
	Trace       string `json:"Full Stack Trace"`
	Loss        string `json:"Loss Reason"`
	ByApp       *bool  `json:"Exit Caused By App"`
	Message     string `json:"Message"`
	Kill        string `json:"Kill Reason"`
}

type taskMetrics struct {
	Input struct {
		Bytes   int64 `json:"Bytes Read"`
		Records int64 `json:"Records Read"`
	} `json:"Input Metrics"`
	Read struct {
		Local   int64 `json:"Local Bytes Read"`
		Remote  int64 `json:"Remote Bytes Read"`
		Records int64 `json:"Total Records Read"`
	} `json:"Shuffle Read Metrics"`
	Write struct {
		Bytes   int64 `json:"Shuffle Bytes Written"`
		Records int64 `json:"Shuffle Records Written"`
	} `json:"Shuffle Write Metrics"`
	MemorySpill int64 `json:"Memory Bytes Spilled"`
	DiskSpill   int64 `json:"Disk Bytes Spilled"`
	RunMS       int64 `json:"Executor Run Time"`
	GCMS        int64 `json:"JVM GC Time"`
}

type stageInfo struct {
	SubmitMS int64         `json:"Submission Time"`
	FinishMS int64         `json:"Completion Time"`
	Metrics  []accumulator `json:"Accumulables"`

	ID       int       `json:"Stage ID"`
	Attempt  int       `json:"Stage Attempt ID"`
	Name     string    `json:"Stage Name"`
	NumTasks int       `json:"Number of Tasks"`
	Parents  []int     `json:"Parent IDs"` // nil before Spark 1.4
	RDDs     []rddInfo `json:"RDD Info"`   // the stage's last RDD comes first
	Failure  *string   `json:"Failure Reason"`
}

type rddInfo struct {
	ID         int    `json:"RDD ID"`
	Name       string `json:"Name"`
	Scope      string `json:"Scope"`    // JSON within JSON
	CallSite   string `json:"Callsite"` // since Spark 1.6
	Parents    []int  `json:"Parent IDs"`
	Partitions int    `json:"Number of Partitions"`
	Level      struct {
		Disk   bool `json:"Use Disk"`
		Memory bool `json:"Use Memory"`
	} `json:"Storage Level"`
}

// scope returns the name of the operation that made the RDD, or "".
func (in rddInfo) scope() string {
	var scope struct {
		Name string `json:"name"`
	}
	_ = json.Unmarshal([]byte(in.Scope), &scope) // an RDD may have none
	return strings.TrimSpace(scope.Name)
}
