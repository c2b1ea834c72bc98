package lookup

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"splittool/internal/store"
)

const day = 24 * time.Hour

// A NotFoundError says that there is no history. It comes with whatever else was found.
type NotFoundError struct {
	Job    string // "" if any job's would have done
	Looked []string

	// Application is set if the id may be of Spark too. With no Job, it can be of Spark only.
	Application string

	staged bool          // the job's staging directory is there
	maxAge time.Duration // at which a history is deleted, or 0 if this job's cannot have been
}

func (e *NotFoundError) Error() string {
	return strings.TrimSpace(e.What() + ". Looked in: " + strings.Join(e.Looked, ", ") + ". " + e.Advice())
}

// What says what was not found.
func (e *NotFoundError) What() string {
	switch {
	case e.Application != "" && e.Job == "":
		return "found no event log of " + e.Application
	case e.Application != "":
		return "found no event log of " + e.Application + ", and no history of " + e.Job
	case e.Job == "":
		return "found no job history (.jhist file)"
	}
	return "found no history of " + e.Job
}

// Advice says why that may be, or what to do next.
func (e *NotFoundError) Advice() string {
	denied := slices.DeleteFunc(slices.Clone(e.Looked), func(place string) bool { return !strings.HasSuffix(place, deniedNote) })
	isStaging := func(place string) bool { return strings.Contains(place, "/.staging/") }
	switch {
	case e.staged:
		return "The job is staged, and its history begins only when its application master starts. " +
			"It may be waiting in its queue, or it may have ended before that."
	case len(denied) > 0 && !isStaging(denied[0]): // the finished histories are looked at first
		return "Often only the history server's user and group may read finished histories. " +
			"Ask one of them for a copy of the job's .jhist and _conf.xml files."
	case e.Application != "" && e.Job == "":
		return sparkAdvice
	case e.Application != "":
		return sparkAdvice + " For MapReduce, set HADOOP_CONF_DIR to the configuration of the cluster's client."
	case e.Job == "":
		return "Name the folder of one job, or its .jhist file."
	case !slices.ContainsFunc(e.Looked, store.IsURL):
		return "These are on the local disk. To look on a cluster, set HADOOP_CONF_DIR to its client's configuration."
	}
	advice := "The job may be of another cluster, may not be MapReduce, or may have ended before its application master started."
	if len(denied) > 0 {
		advice = "If the job has not ended, only its owner may read its files. If it has, it" + strings.TrimPrefix(advice, "The job")
	}
	if e.maxAge > 0 {
		advice += " Also, the history server deletes a history after " + inWords(e.maxAge) + "."
	}
	return advice
}

const sparkAdvice = "Spark writes an event log only with spark.eventLog.enabled=true. " +
	"Set SPARK_CONF_DIR to the folder of its spark-defaults.conf, or name the log itself."

func inWords(age time.Duration) string {
	if age > day && age%day == 0 {
		return fmt.Sprintf("%d days", age/day)
	}
	return age.String()
}

// expiry returns the age at which the history server deletes a history, or 0 if it cannot have
// deleted the job's. No job is older than its cluster, whose start is in its id.
func (s *search) expiry() time.Duration {
	maxAge := 7 * day
	if ms, err := strconv.ParseInt(s.setting("mapreduce.jobhistory.max-age-ms", ""), 10, 43); err == nil {
		maxAge = time.Duration(ms) * time.Millisecond
	} else if s.site.Has("mapreduce.jobhistory.max-age-ms") {
		return 0 // centuries, or no number
	}
	started, _ := strconv.ParseInt(s.id.Cluster, 10, 64)
	cleans := !strings.EqualFold(s.setting("mapreduce.jobhistory.cleaner.enable", "true"), "false")
	if !cleans || time.Since(time.UnixMilli(started)) < maxAge {
		return 0
	}
	return maxAge
}
