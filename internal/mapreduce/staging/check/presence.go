package check

import (
	"io/fs"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/output"
	"splittool/internal/run"
)

// checkPresence looks for the files that a submission writes, in the order that it writes them.
func (c *checker) checkPresence(badConf bool) {
	job := c.Job
	if job.Alone {
		if len(job.Files()) == 1 && !c.Split.Header.SingleFile {
			c.add(run.Info, checkedAlone, "",
				"This one file was checked by itself, and not against its partner or job.xml, where most faults show.").
				Advise("Name the job's directory, or put both files into one.")
		}
		return
	}
	leftover := output.Leftover(job.Dir)
	if leftover != "" {
		c.add(run.Warning, interruptedWrite, "", "A convert or repair into this directory was killed, and left %s. "+
			"Files that it had moved aside are in there.", leftover).
			Advise("Run it again with --overwrite, then delete that directory.")
	}
	stopped := ""
	// Other engines than MapReduce leave an empty job.split, and never write the other files.
	isEmpty := job.Split != nil && len(job.Split.Head) == 0 && job.Meta == nil
	if c.config == nil && !badConf && leftover == "" && !isEmpty {
		stopped = " So is job.xml, which is written last: the submission probably stopped part-way."
	}
	notFound := func(name string) string {
		return notFoundException(job.Dir.Join(name).String())
	}
	switch {
	case job.Split == nil && job.Meta == nil && job.HoldsJobs():
		f := c.add(run.Error, missingFile, "", "This is not a job's directory, but the one above.").
			Advise("Name one job, or list them all.")
		f.Command = c.report.command("list")
	case job.Split == nil && job.Meta == nil && stopped != "" && !c.looksStaged():
		c.add(run.Error, missingFile, format.MetaFile,
			"Neither job.split nor job.splitmetainfo is here, nor anything else that Hadoop stages.").
			Advise("Name a job's directory. A file of another name can be named by itself.")
	case job.Split == nil && job.Meta == nil:
		c.add(run.Error, missingFile, format.MetaFile, "Both job.split and job.splitmetainfo are missing.%s", stopped).
			Throws(notFound(format.MetaFile)).Advise("Look in the client's log for why, and submit the job again.")
	case job.Split == nil:
		c.add(run.Error, missingFile, format.SplitFile,
			"job.split is missing, so every map task fails. Only it has the paths.").
			Throws(notFound(format.SplitFile)).
			Advise("%s To check job.splitmetainfo by itself, name it and add --alone.", fetchAgain)
	case job.Meta == nil && !c.Split.Header.SingleFile:
		f := c.add(run.Error, missingFile, format.MetaFile, "job.splitmetainfo is missing.%s", stopped)
		c.repair(f.Throws(notFound(format.MetaFile)), "Rebuild it from job.split; only the host hints are lost.")
	case stopped != "" && strings.HasPrefix(job.Home().Base(), "job_") && job.Home().Dir().Base() == ".staging":
		c.add(run.Warning, missingJobXML, conf.JobFile,
			"job.xml is missing. It is written last, so the submission stopped part-way, "+
				"or is still under way.").Advise("Look in the client's log for why, and submit the job again.")
	case stopped != "":
		c.add(run.Info, missingJobXML, conf.JobFile, "There is no job.xml, so the job's settings were not checked.")
	}
}

// notFoundException returns what Hadoop throws for a file that is not there. HDFS has words of its own.
func notFoundException(path string) string {
	const exception = "java.io.FileNotFoundException: "
	switch hadoop.Scheme(path) {
	case "hdfs", "webhdfs", "swebhdfs":
		return exception + "File does not exist: " + path
	case "s3", "s3a":
		return exception + "No such file or directory: " + path
	}
	return exception + "File " + path + " does not exist"
}

// looksStaged reports whether a directory without split files or job.xml is a job's all the same.
func (c *checker) looksStaged() bool {
	entries, _ := c.Job.Dir.ReadDir()
	return strings.HasPrefix(c.Job.Home().Base(), "job_") || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return slices.Contains([]string{"job.jar", "libjars", "files", "archives"}, entry.Name())
	})
}
