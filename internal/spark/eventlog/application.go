package eventlog

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/plan"
	"splittool/internal/run"
	"splittool/internal/textfile"
)

// An Application is what a log says of the stages that ran, and of their tasks.
type Application struct {
	ID, Name, User string
	Attempt        int // of the application on YARN, or 0
	Version, Scala string
	StartMS, EndMS int64
	Failure        string     // of the first job that failed by itself and was not outlived, or of the driver
	Outlived       string     // the first failure after which the driver began more work, which succeeded
	Stopped        bool       // while a job was running
	Settings       *conf.Conf // Hadoop's, with Spark's on top
	Cores          []Cores    // each time that the executors changed
	Stages         map[int]*Stage
	Warnings       []string

	executors  map[string]int // the cores of each
	executions map[int64]*Execution
	metrics    map[int64]*int64 // those of the scans, by accumulator
	running    map[int]*run.Attempt
	texts      map[string]string // hosts and errors repeat, and are kept once
	scans      map[int64]*Scan   // by the accumulator of their rows

	failedStages []*Stage // that are not outlived yet
	wentOn       bool     // a stage has been submitted since Failure

	kept, attempts, unplaced int
}

// Cores is how many cores the executors had from some time on.
type Cores struct {
	FromMS int64
	Count  int
}

// A Stage is one stage, over all its attempts.
type Stage struct {
	ID                 int
	Name               string
	Parents            []int
	RDDs               []RDD // its last comes first
	Settings           map[string]string
	Execution          *Execution // nil outside Spark SQL
	SubmitMS, FinishMS int64
	Failure            string
	Outlived           bool              // it failed, and later work succeeded
	Tasks              map[int]*run.Task // by partition
	Ran                []*run.Task       // the same, in order
	Launched           map[int]Launch    // by TID
	Metrics            map[int64]int     // the accumulators that it updated, each with a partition that did, or Unknown

	// ByIndex says that the log does not give partitions, and that the stage ran only some. Tasks then go by index.
	ByIndex bool

	attempt, count int // of its latest attempt
}

// A Launch says what a TID stands for.
type Launch struct {
	Partition, Index int
	position         int // among the attempts of its task
}

// An RDD is one of the RDDs of a stage.
type RDD struct {
	ID, Partitions int
	Name, Scope    string // the name is its class, unless it was given one
	Parents        []int
	Cached         bool
}

// A log of this many attempts keeps about a gigabyte.
const maxAttempts, maxText = 3_000_000, 256 << 20

func newApplication() *Application {
	return &Application{
		Settings: conf.New(), Stages: map[int]*Stage{}, executors: map[string]int{}, executions: map[int64]*Execution{},
		metrics: map[int64]*int64{}, running: map[int]*run.Attempt{}, texts: map[string]string{},
		scans: map[int64]*Scan{},
	}
}

const sqlEvent = "org.apache.spark.sql.execution.ui.SparkListener"

var applicationHandlers = map[string]func(*Application, *event) error{
	"SparkListenerLogStart":                 func(a *Application, e *event) error { a.Version = e.Version; return nil },
	"SparkListenerApplicationStart":         (*Application).start,
	"SparkListenerApplicationEnd":           (*Application).end,
	"SparkListenerEnvironmentUpdate":        (*Application).environment,
	"SparkListenerExecutorAdded":            (*Application).executorChanged,
	"SparkListenerExecutorRemoved":          (*Application).executorChanged,
	"SparkListenerJobEnd":                   (*Application).jobEnd,
	"SparkListenerStageSubmitted":           (*Application).stageSeen,
	"SparkListenerStageCompleted":           (*Application).stageSeen,
	"SparkListenerTaskStart":                (*Application).taskSeen,
	"SparkListenerTaskEnd":                  (*Application).taskSeen,
	sqlEvent + "SQLExecutionStart":          (*Application).planSeen,
	sqlEvent + "SQLAdaptiveExecutionUpdate": (*Application).planSeen,
	sqlEvent + "DriverAccumUpdates":         (*Application).metricsSeen,
}

func (a *Application) wants(kind string) bool { return applicationHandlers[kind] != nil }

func (a *Application) take(e *event) error {
	if err := applicationHandlers[e.Type](a, e); err != nil {
		return err
	}
	if a.kept > maxText {
		return plan.Invalid("stopped after 256 MiB of names and errors")
	}
	return nil
}

func (a *Application) intern(text string) string {
	if _, ok := a.texts[text]; !ok {
		a.texts[text], a.kept = text, a.kept+len(text)
	}
	return a.texts[text]
}

func (a *Application) start(e *event) error {
	a.ID, a.Name, a.User, a.StartMS = e.AppID, e.App, e.User, e.Timestamp
	a.Attempt, _ = strconv.Atoi(e.AppAttempt)
	return nil
}

func (a *Application) end(e *event) error {
	if a.EndMS = max(e.Timestamp, 1); e.ExitCode != 0 {
		a.Failure = cmp.Or(a.Failure, "The driver exited with a status other than 0.")
	}
	return nil
}

func (a *Application) environment(e *event) error {
	a.Scala = strings.TrimPrefix(e.JVM["Scala Version"], "version ")
	for _, properties := range []map[string]string{e.HadoopProperties, e.SparkProperties} {
		for _, key := range slices.Sorted(maps.Keys(properties)) {
			a.Settings.Set(key, properties[key])
			if name, ok := strings.CutPrefix(key, "spark.hadoop."); ok {
				a.Settings.Set(name, properties[key])
			}
		}
	}
	return nil
}

func (a *Application) executorChanged(e *event) error {
	total := 0
	if n := len(a.Cores); n > 0 {
		total = a.Cores[n-1].Count
	}
	total += e.Executor.Cores - a.executors[e.ExecutorID]
	a.executors[e.ExecutorID] = e.Executor.Cores
	a.Cores, a.kept = append(a.Cores, Cores{e.Timestamp, total}), a.kept+64
	return nil
}

// jobEnd passes over a job that was cancelled, as adaptive plans do with those that they no longer need.
func (a *Application) jobEnd(e *event) error {
	switch message := e.Outcome.Exception.Message; {
	case cancelled().MatchString(message):
		a.Stopped = a.Stopped || strings.Contains(message, "SparkContext was shut down")
	case e.Outcome.Result != "JobSucceeded":
		a.Failure, a.wentOn = cmp.Or(a.Failure, message), false
	case a.wentOn:
		for _, s := range a.failedStages {
			s.Outlived = s.State() == run.Failed
		}
		a.Outlived, a.Failure, a.failedStages, a.wentOn = cmp.Or(a.Outlived, a.Failure), "", nil, false
	}
	return nil
}

var cancelled = textfile.Pattern(`^(?:\[\w+\] )?(?:Job|Stage)(?: \d+)? cancelled`)

// State is how the stage ended, or "" if it has not.
func (s *Stage) State() string {
	switch {
	case s.FinishMS <= 0:
		return ""
	case s.Failure == "":
		return run.Succeeded
	case cancelled().MatchString(s.Failure):
		return run.Killed
	}
	return run.Failed
}

func (a *Application) stage(id int) *Stage {
	if a.Stages[id] == nil {
		a.Stages[id] = &Stage{ID: id, Tasks: map[int]*run.Task{}, Launched: map[int]Launch{}, Metrics: map[int64]int{}, attempt: -1}
		a.kept += 512
	}
	return a.Stages[id]
}

func (a *Application) stageSeen(e *event) error {
	info := e.Stage
	s := a.stage(info.ID)
	if info.Attempt < s.attempt {
		return nil // an earlier attempt ends late
	}
	if s.RDDs == nil {
		a.wentOn = a.Failure != ""
		s.Name, s.Parents, s.SubmitMS = a.intern(info.Name), info.Parents, info.SubmitMS
		for _, r := range info.RDDs {
			s.RDDs = append(s.RDDs, RDD{r.ID, r.Partitions, a.intern(r.Name), a.intern(r.scope()), r.Parents, r.Level.Disk || r.Level.Memory})
			a.kept += 96
		}
	}
	s.attempt, s.count, s.FinishMS, s.Failure = info.Attempt, info.NumTasks, info.FinishMS, ""
	if info.Failure != nil {
		s.Failure, a.failedStages = a.intern(*info.Failure), append(a.failedStages, s)
		a.kept += 8
	}
	for _, metric := range info.Metrics {
		if _, seen := s.Metrics[metric.ID]; !seen && a.metrics[metric.ID] != nil {
			s.Metrics[metric.ID] = run.Unknown
		}
	}
	if e.Properties != nil {
		s.Settings, s.Execution = aboutFiles(e.Properties), a.executionOf(e.Properties)
	}
	return nil
}

// aboutFiles keeps those of a session's settings that decide how files are read.
func aboutFiles(settings map[string]string) map[string]string {
	kept := map[string]string{}
	for key, value := range settings {
		if strings.HasPrefix(key, "spark.sql.files.") || key == "spark.sql.leafNodeDefaultParallelism" {
			kept[key] = value
		}
	}
	return kept
}

// RanOnce reports whether the stage had a single attempt.
func (s *Stage) RanOnce() bool { return s.attempt <= 0 }
