// Package inputs works out which files each task of Spark read. No event says that.
//
// It makes the partitions again by Spark's rule, from today's listing or from the ranges that the executors logged.
// Then it holds them against all else that is known. What cannot be confirmed stays unknown, with the reason.
package inputs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/records/table"
	"splittool/internal/run"
	"splittool/internal/shell"
	"splittool/internal/spark/eventlog"
	"splittool/internal/spark/tasklog"
	"splittool/internal/store"
)

// A Finder finds the inputs of one application.
type Finder struct {
	App  *eventlog.Application
	Logs *tasklog.Logs // may be empty
	From *store.Chosen

	listed   map[string]listing
	byTID    map[int][]int // the sightings that each attempt may have made
	toRead   int64         // how many bytes may still be read to count records
	prepared bool

	footers     records.Footers
	footersRead int
}

// mostRead is how many bytes of input are read in all, to count their records.
const mostRead = 256 << 20

// mostFooters is how many footers are read in all, for the same purpose.
const mostFooters = 100

// A Source is an RDD of a stage that reads from outside.
type Source struct {
	eventlog.RDD
	Scan       *eventlog.Scan // nil outside Spark SQL, or if the log does not tell which it is
	Partitions []Partition    // nil if none is known
	Evidence   run.Evidence
	Why        error // some or all of them are not known

	// What gave the partitions.
	Settings  *conf.Conf
	Files     []hadoop.FileStatus
	Whole     bool // its reader cuts no file
	Rule      string
	Confirmed []string // by what

	unplanned bool
	readers   map[int][]int // the stage's partitions that read each of its own; see readersOf
}

// A Partition is the input of one partition. It has no ranges if they are not known.
type Partition struct {
	Ranges []format.Range
	Hosts  []string
}

// A Stage is a stage with its sources.
type Stage struct {
	*eventlog.Stage
	*Finder
	Settings *conf.Conf
	Sources  []*Source

	rdds     map[int]*eventlog.RDD
	blocks   map[int][]block // of each task that ran, where they are known; see blocksRead
	oneToOne bool            // see isOneToOne
	cached   bool            // a task may have read a cache, and not its input
}

// Find works out the sources of a stage. It returns nil if the stage reads nothing from outside.
func (f *Finder) Find(from *eventlog.Stage) *Stage {
	s := &Stage{Stage: from, Finder: f, rdds: map[int]*eventlog.RDD{}}
	for i, r := range from.RDDs {
		s.rdds[r.ID], s.cached = &from.RDDs[i], s.cached || r.Cached
		if len(r.Parents) == 0 && !makesOwnData(r) {
			s.Sources = append(s.Sources, &Source{RDD: r})
		}
	}
	if s.Sources == nil {
		return nil
	}
	f.prepare()
	slices.SortFunc(s.Sources, func(a, b *Source) int { return a.ID - b.ID })
	s.Settings = s.sessionSettings()
	s.matchScans()
	if s.oneToOne = s.isOneToOne(); !s.oneToOne {
		s.findReaders()
	}
	s.dropWrongScans()
	s.addUnplannedScans()
	for _, src := range s.Sources {
		switch {
		case src.IsFileScan():
			src.Why = s.findScanned(src)
		case src.Scope == "textFile":
			src.Why = s.findText(src)
		default:
			src.Why = errors.New("the rule of " + src.Kind() + " is not known")
		}
		if notChosen, ok := errors.AsType[*store.NotChosenError](src.Why); ok {
			src.Why = fmt.Errorf("listing its files needs their file system. Allow it with --map-path %s or put a local "+
				"copy after the =", shell.InSentence(notChosen.Mapping(), "FROM=TO"))
		}
	}
	return s
}

func makesOwnData(r eventlog.RDD) bool {
	return r.Name == "ParallelCollectionRDD" || r.Name == "EmptyRDD" || r.Scope == "parallelize" || r.Scope == "readRDDFromFile"
}

func (f *Finder) prepare() {
	if f.prepared {
		return
	}
	f.prepared, f.listed, f.byTID, f.toRead = true, map[string]listing{}, map[int][]int{}, mostRead
	f.footers.Groups = map[string][]table.Group{}
	for i, seen := range f.Logs.Sightings {
		for j, r := range seen.Ranges { // a combined split leaves out the file system
			seen.Ranges[j].Path = f.App.Settings.Qualify(r.Path)
		}
		for _, tid := range seen.Running {
			f.byTID[tid] = append(f.byTID[tid], i)
		}
	}
}

func (s *Stage) sessionSettings() *conf.Conf {
	changes := []map[string]string{s.Stage.Settings}
	if s.Execution != nil {
		changes = []map[string]string{s.Execution.Settings, s.Stage.Settings}
	}
	settings := s.App.Settings
	for _, changed := range changes {
		for key, value := range changed {
			if settings.Raw(key) == value {
				continue
			}
			if settings == s.App.Settings { // most stages change nothing, and can share them
				settings = settings.Clone()
			}
			settings.Set(key, value)
		}
	}
	return settings
}

// Kind names what a source is, for a message.
func (src *Source) Kind() string {
	switch {
	case src.Scan != nil && src.Scan.Bucketed:
		return "a bucketed table"
	case src.Scan != nil && src.Scan.Location != "" && !src.IsFileScan():
		return src.Scan.Location[:strings.IndexAny(src.Scan.Location+"[", "([ ")]
	}
	kind, _, _ := strings.Cut(cmp.Or(src.Scope, src.Name), "(") // the rest may hold a query
	return strings.TrimSpace(kind)
}

// IsFileScan reports whether the source is one of Spark SQL's own, over plain files.
// A table format chooses its files by a log of its own.
func (src *Source) IsFileScan() bool {
	if src.Scan == nil || src.Scan.Bucketed {
		return false
	}
	index, _, _ := strings.Cut(src.Scan.Location, "FileIndex")
	return src.unplanned || slices.Contains([]string{"InMemory", "Catalog", "PrunedInMemory"}, index)
}

// matchScans gives each source the scan of the query that made it.
func (s *Stage) matchScans() {
	if s.Execution == nil {
		return
	}
	byNode := map[string][]*Source{}
	for _, src := range s.Sources {
		byNode[src.Scope] = append(byNode[src.Scope], src)
	}
	for node, sources := range byNode {
		scans := slices.DeleteFunc(slices.Clone(s.Execution.Scans), func(scan *eventlog.Scan) bool { return scan.Node != node })
		if len(scans) > len(sources) { // the others are of other stages
			scans = slices.DeleteFunc(scans, func(scan *eventlog.Scan) bool {
				_, updated := s.Metrics[scan.Rows]
				return !updated
			})
		}
		for i := 0; len(scans) == len(sources) && i < len(scans); i++ {
			sources[i].Scan = scans[i] // a plan makes its RDDs in its own order
		}
	}
}

// addUnplannedScans is for a file source whose query left no plan, as with df.rdd. Only the logs can tell its files.
func (s *Stage) addUnplannedScans() {
	for _, src := range s.Sources {
		if words := strings.Fields(src.Scope); src.Scan == nil && src.Name == "FileScanRDD" && len(words) > 1 {
			src.Scan = &eventlog.Scan{Format: strings.ToLower(words[1]), Rows: run.Unknown, Files: run.Unknown, Bytes: run.Unknown}
			src.unplanned = true
		}
	}
}

// Input returns what a partition of the stage reads. ran is nil if no task started for it.
func (s *Stage) Input(partition int, ran *run.Task) run.Input {
	in := run.Input{Size: run.Unknown}
	blocks, known := s.blocksOf(partition)
	for _, b := range blocks {
		if b.source.Partitions == nil || b.source.Partitions[b.index].Ranges == nil {
			known = false
			break
		}
		own := b.source.Partitions[b.index]
		if len(blocks) == 1 {
			in.Ranges, in.Hosts = own.Ranges, own.Hosts
		} else {
			in.Ranges = append(in.Ranges, own.Ranges...)
		}
		if in.Evidence != run.Recomputed {
			in.Evidence = b.source.Evidence
		}
	}
	logged := s.logged(ran, len(blocks) == 1 && blocks[0].source.Scan == nil)
	switch {
	case known && len(blocks) == 0:
		return run.Input{Text: "no file", Size: run.Unknown, Evidence: run.FromHistory}
	case !known:
		return logged
	case slices.Equal(logged.Ranges, in.Ranges):
		in.Evidence = run.FromLogs
	}
	in.Size = hadoop.Length(in.Ranges)
	return in
}

// logged returns what the logs alone tell of a task: the lines that no other task can have written.
// An attempt that died never logged its later files, unless it has only one split.
func (s *Stage) logged(t *run.Task, hasOneSplit bool) run.Input {
	in := run.Input{Size: run.Unknown}
	for i := 0; t != nil && i < len(t.Attempts); i++ {
		tid, _ := strconv.Atoi(t.Attempts[i].ID)
		own, isAll := Logged(s.Logs, tid, s.byTID[tid])
		isAll = isAll && t.Attempts[i].State == run.Succeeded && !s.cached && !s.mayStopEarly()
		ofFileSource := slices.ContainsFunc(s.byTID[tid], func(i int) bool { return !s.Logs.Sightings[i].IsSplit })
		if own.Evidence != "" && (isAll || hasOneSplit && !ofFileSource) {
			return own
		}
		if len(own.Ranges) > len(in.Begun) {
			in.Begun = own.Ranges
		}
	}
	return in
}

// Logged returns what only one attempt can have logged, among the given sightings. It reports whether that is all of it.
func Logged(logs *tasklog.Logs, tid int, sightings []int) (in run.Input, isAll bool) {
	in.Size, isAll = run.Unknown, logs.Attempts[tid] != nil && logs.Attempts[tid].Whole
	for _, i := range sightings {
		if seen := logs.Sightings[i]; len(seen.Running) > 1 {
			isAll = false
		} else {
			in.Ranges, in.Text, in.Evidence = append(in.Ranges, seen.Ranges...), cmp.Or(in.Text, seen.Text), run.FromLogs
		}
	}
	if in.Ranges != nil {
		in.Size, in.Text = hadoop.Length(in.Ranges), ""
	}
	return in, isAll
}

// mayStopEarly reports whether a task may succeed without reading all its input, as under a limit.
func (s *Stage) mayStopEarly() bool {
	action, _, _ := strings.Cut(s.Name, " at ")
	stops := []string{"take", "first", "head", "show", "showString", "isEmpty", "runJob", "tail"}
	return slices.Contains(stops, action) || len(s.Tasks) < s.RDDs[0].Partitions && s.FinishMS > 0 && s.Failure == "" ||
		slices.ContainsFunc(s.RDDs, func(r eventlog.RDD) bool { return strings.Contains(r.Scope, "Limit") }) ||
		s.Execution != nil && s.Execution.HasLimit
}

// Reader returns how a task reads one of its ranges.
func (s *Stage) Reader(partition int, in format.Range) (records.Part, *Source) {
	src := s.Sources[0]
	blocks, _ := s.blocksOf(partition)
	for _, b := range blocks {
		if len(blocks) == 1 || b.source.Partitions != nil && slices.Contains(b.source.Partitions[b.index].Ranges, in) {
			src = b.source
		}
	}
	return src.part(in, s.Settings), src
}

func (src *Source) part(in format.Range, settings *conf.Conf) records.Part {
	part := records.Part{Range: in, Reader: src.Kind(), Assumed: src.Scope != "textFile"}
	part.Options = records.Options{OldAPI: src.Scope == "textFile", Config: settings}
	if src.Scan != nil {
		if format, hasRows := records.TableFormat(src.Scan.Format); hasRows {
			part.Format, part.Assumed = format, false
		}
	}
	return part
}
