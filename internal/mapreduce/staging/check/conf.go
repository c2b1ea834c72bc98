package check

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/advice"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/run"
)

const frameworkKey = "mapreduce.framework.name"

// checkConfFile reports why job.xml could not be read whole. That may be no fault of the job.
func (c *checker) checkConfFile(bad *conf.Error) {
	switch {
	case bad == nil:
	case bad.Fault == conf.TooLarge:
		c.add(run.Warning, format.TooLarge, conf.JobFile,
			"The job's settings were not checked: %s. Hadoop has no such limit.", bad.Problem)
	case bad.Fault == conf.Unsupported:
		c.add(run.Info, settingsNotChecked, conf.JobFile, "Not all of the job's settings were checked: %s. "+
			"That is a limit of splittool, and Hadoop may read the file well.", bad.Problem)
	default:
		c.add(run.Error, badJobXML, conf.JobFile, "Hadoop cannot read job.xml: %s.", bad.Problem).
			Throws("error parsing conf job.xml").
			Advise("If it was edited, correct it. If not, fetch it again with hdfs dfs -get, or submit the job again.")
	}
}

func (c *checker) checkSettings() {
	for _, bad := range c.config.BadSettings() {
		f := c.add(run.Error, badSetting, conf.JobFile, "%s is %q, but Hadoop needs %s.",
			bad.Key, bad.Value, bad.Wanted).
			Throws(bad.Exception).Advise("Correct it where the job sets it, and submit the job again.")
		if bad.Suggestion != "" {
			f.Offer = c.config.Offer(advice.PlainNumber, bad.Key, bad.Suggestion)
		}
	}
	for _, s := range c.config.MachineSettings() {
		c.add(run.Info, settingsNotChecked, conf.JobFile,
			"%s is %s, so its value depends on the machine that reads it. It was not checked.", s.Key, s.Value)
	}
}

func (c *checker) checkMapCount() {
	maps, ok := c.config.Int(conf.KeyMaps)
	if !ok || maps == int64(c.report.Splits) {
		return
	}
	f := c.add(run.Warning, mapCountMismatch, conf.JobFile,
		"%s is %d, but the job has %s: the files were changed after submission, or job.xml is another job's.",
		c.config.Name(conf.KeyMaps), maps, render.Count(c.report.Splits, "split"))
	if c.isUberWithReducer() {
		f.Severity = run.Error
		f.Message += " This job runs in one JVM (uber) with a reducer, and that goes by the property: " +
			"it fails or never ends."
	} else {
		f.Message += " YARN goes by the splits, but Hadoop 1.x fails."
		//nolint:misspell // Hadoop's spelling
		f.Throws(ioException + "Number of maps in JobConf doesn't match number of recieved splits")
	}
	c.repair(f, "If the splits are right, correct the number.")
}

// isUberWithReducer reports whether the job is small enough to run inside its application master, with a reducer.
func (c *checker) isUberWithReducer() bool {
	number := func(key string, fallback int64) int64 {
		n, _ := c.config.Long(key, fallback)
		return n
	}
	var bytes int64
	for _, entry := range c.Entries[:c.Counted] {
		bytes = hadoop.Sum(bytes, entry.Length)
	}
	fits := func(task, master string, fallback, masterFallback int64) bool {
		need := max(number("mapreduce.map."+task, fallback), number("mapreduce.reduce."+task, fallback))
		return need <= number("yarn.app.mapreduce.am.resource."+master, masterFallback)
	}
	const uber = "mapreduce.job.ubertask."
	return c.config.Bool(uber+"enable") && c.config.Get(frameworkKey) != "local" &&
		number(conf.KeyReduces, 1) == 1 && number(uber+"maxreduces", 1) >= 1 &&
		int64(c.report.Splits) <= number(uber+"maxmaps", 9) &&
		bytes <= number(uber+"maxbytes", c.config.BlockSize()) &&
		fits("memory.mb", "mb", 1024, 1536) && fits("cpu.vcores", "cpu-vcores", 1, 1)
}

func (c *checker) checkLocations() {
	limit := c.config.MaxLocations()
	if limit > 0 && limit < len(c.HostLists) && c.HostLists[limit] > 0 {
		c.add(run.Info, locationsCapped, format.MetaFile,
			"%s caps a split at %s. %s of %s reached that, and may have had more. Only locality suffers: "+
				"all input is read.",
			conf.KeyMaxLocations, render.Count(limit, "host"),
			render.Number(c.HostLists[limit]), render.Count(c.Counted, "split")).
			Throws("Max block location exceeded for split").
			Advise("Nothing. To silence the client's warning, or on Hadoop 2.0 to 2.2 where it fails, " +
				"raise that property.")
	}
}

func (c *checker) checkSize() {
	limit, size := c.config.MetaLimit(), c.Job.Meta.Size()
	_, badLimit := c.config.Long(conf.KeyMetaLimit, 0)
	if limit == 0 || size < 0 || size <= limit || badLimit != nil {
		return
	}
	jobID := "job_..."
	if dir := c.config.Get(conf.KeyJobDir); dir != "" {
		jobID = path.Base(dir)
	}
	f := c.add(run.Error, metainfoTooLarge, format.MetaFile,
		"job.splitmetainfo has %s bytes for %s, over the limit of %s. Host names take %d%% of it.",
		render.Number(size), render.Count(c.Counted, "split"), render.Number(limit), 100*c.HostBytes/size).
		Throws(fmt.Sprintf("%sSplit metadata size exceeded %d. Aborting job %s", ioException, limit, jobID))
	if dirs := c.Contents.Dirs.BySplits(); len(dirs) > 0 {
		var most []string
		for _, dir := range dirs[:min(3, len(dirs))] {
			most = append(most, fmt.Sprintf("%s (%s)", cmp.Or(dir.Name, "/"), render.Number(dir.Splits)))
		}
		f.Message += " Most splits read from " + render.Some(most, 0) + "."
	}
	switch old := c.config.Get(conf.KeyOldMetaLimit); {
	case c.config == nil:
		f.Severity = run.Warning
		f.Message += " That limit is the default: there is no job.xml to say otherwise."
	case c.config.DependsOnMachine(conf.KeyMetaLimit):
		f.Severity = run.Warning
		f.Message += " That limit holds unless the machine of the application master sets the variable in it."
	case old != "" && !c.config.IsHadoop1():
		f.Message += fmt.Sprintf(" job.xml sets %s to %s, but Hadoop 3 ignores that old key.", conf.KeyOldMetaLimit, old)
	}
	how := "raise the limit"
	if c.config.IsHadoop1() {
		how = "raise " + conf.KeyOldMetaLimit + " on the JobTracker"
	}
	f.Offer = c.config.Offer(advice.MetainfoLimit, conf.KeyMetaLimit, strconv.FormatInt(conf.RaisedMetaLimit(size), 10))
	c.repair(f, "Make fewer splits (splittool stats says how), or "+how+". Or drop host hints until the file fits.")
}

// checkAPI finds splits that MapTask, or the stock record reader after it, cannot cast.
func (c *checker) checkAPI() {
	if c.config.Get(conf.KeyNewAPI) == "" {
		return
	}
	api, name, other, wanted := format.OldAPI, "old", "new", "org.apache.hadoop.mapred.InputSplit"
	if c.config.Bool(conf.KeyNewAPI) {
		api, name, other, wanted = format.NewAPI, "new", "old", "org.apache.hadoop.mapreduce.InputSplit"
	}
	_, inputFormat := c.config.InputFormat()
	for _, count := range c.Contents.Classes.BySplits() {
		class, _ := c.Job.Classes.Lookup(count.Name)
		if api == format.NewAPI && class.Name == hadoop.OldFileSplit && hadoop.Ships(inputFormat) {
			wanted = hadoop.NewFileSplit
		} else if class.API == 0 || class.API&api != 0 {
			continue
		}
		c.add(run.Error, APIMismatch, conf.JobFile,
			"The job uses the %s API (%s is %t), but %s, the class of %s, belongs to the %s one.",
			name, conf.KeyNewAPI, api == format.NewAPI, class.Name, render.Count(count.Splits, "split"), other).
			Throws(fmt.Sprintf("java.lang.ClassCastException: class %s cannot be cast to class %s", class.Name, wanted)).
			Advise("Take the mapper and the input format from one package, mapred or mapreduce, "+
				"and do not set %s by hand.", conf.KeyNewAPI)
		return
	}
}

// checkStagingDir finds why the application master would not see files that are there.
// It makes the directory's name anew, from the staging root, its user and the job id.
func (c *checker) checkStagingDir() {
	dir := c.config.Get(conf.KeyJobDir)
	if !strings.EqualFold(c.config.Get(frameworkKey), "yarn") || dir == "" {
		return
	}
	root, user := cmp.Or(c.config.Get(conf.KeyStagingRoot), conf.DefaultStagingRoot), c.config.Get(conf.KeyUser)
	scheme := cmp.Or(hadoop.Scheme(dir), hadoop.Scheme(root), hadoop.Scheme(c.config.Get(conf.KeyDefaultFS)))
	notFound := func(dir string) string {
		if hadoop.Scheme(dir) == "" && scheme != "file" {
			dir = strings.TrimSuffix(c.config.Get(conf.KeyDefaultFS), "/") + dir // the master qualifies it
		}
		return notFoundException(dir + "/" + format.MetaFile)
	}
	if scheme == "file" {
		c.add(run.Warning, localStagingDir, conf.JobFile,
			"This YARN job was staged in %s on the client's own disk. The application master "+
				"finds it only on that same node, or on a shared mount.", dir).
			Throws(notFound("file:"+path.Clean(hadoop.Unqualified(dir)))).
			Advise("Put the cluster's core-site.xml on the client's class path, "+
				"or set fs.defaultFS to a file system that all nodes see. "+
				"%s must be on that file system too; changing only that gives \"Wrong FS\".", conf.KeyStagingRoot)
	}
	sought := strings.TrimSuffix(root, "/") + "/" + user + "/.staging/" + path.Base(dir)
	if user != "" && !strings.Contains(sought+dir, "${") && strings.HasPrefix(hadoop.Unqualified(root), "/") &&
		path.Clean(hadoop.Unqualified(sought)) != path.Clean(hadoop.Unqualified(dir)) {
		c.add(run.Error, stagingDirMismatch, conf.JobFile,
			"The job was staged in %s, but the application master runs as %s and looks in %s.",
			dir, user, sought).Throws(notFound(sought)).
			Advise("Submit as one user throughout (see HADOOP_USER_NAME and any doAs), "+
				"and set %s before the client connects.", conf.KeyStagingRoot)
	}
}
