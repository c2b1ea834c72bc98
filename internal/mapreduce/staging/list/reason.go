package list

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"time"

	"splittool/internal/conf"
)

// A Reason is the likely answer to why a job's directory is still there.
type Reason string

// The reasons.
const (
	Running      Reason = "maybe-running"
	Preserved    Reason = "preserved"
	Committed    Reason = "committed"
	CommitFailed Reason = "commit-failed"
	Ended        Reason = "ended"
	Interrupted  Reason = "interrupted"
	Abandoned    Reason = "abandoned"
	Unknown      Reason = "unknown"
)

// reasons explains each in a few words, in the order of the totals.
var reasons = []struct {
	Reason
	meaning string
}{
	{Running, "possibly still running: ask YARN before deleting"},
	{Preserved, "kept by a mapreduce.task.files.preserve setting"},
	{Committed, "committed but not cleaned up"},
	{CommitFailed, "its commit failed, and it was not cleaned up"},
	{Ended, "its history says that it ended, but it was not cleaned up"},
	{Interrupted, "submission interrupted, or still under way: no job.xml"},
	{Abandoned, "untouched for a week: probably killed or crashed"},
	{Unknown, "could not be read"},
}

// longestRun is the default life of a delegation token, which few jobs can outlast.
const longestRun = 7 * day

// reasonFor goes by what the client and the application master leave at each step.
func reasonFor(row *Row, entries []fs.DirEntry, config *conf.Conf, age time.Duration) Reason {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	switch {
	case preserves(config, row.ID):
		return Preserved
	case has("COMMIT_SUCCESS"):
		return Committed
	case has("COMMIT_FAIL"):
		return CommitFailed
	case row.Outcome == "SUCCEEDED", row.Outcome == "FAILED", row.Outcome == "KILLED":
		return Ended // after ERROR, YARN may start the application master again
	case !has(conf.JobFile) && !has("COMMIT_STARTED") && !hasHistory(entries): // the client writes job.xml last
		return Interrupted
	case age < longestRun:
		return Running
	}
	return Abandoned
}

func hasHistory(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasSuffix(e.Name(), ".jhist") })
}

// preserves is MRAppMaster.keepJobFiles, which keeps the directory whether or not a task failed.
func preserves(config *conf.Conf, id string) bool {
	if config.Bool("mapreduce.task.files.preserve.failedtasks") {
		return true
	}
	pattern := config.Get("mapreduce.task.files.preserve.filepattern")
	if pattern == "" {
		return false
	}
	// If only Java can read the pattern, it is safer to say that the job was meant to be kept.
	matched, err := regexp.MatchString(pattern, id)
	return matched || err != nil
}
