package check

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/staging"
	"splittool/internal/text"
)

const (
	oldLimitKey   = "mapreduce.jobtracker.split.metainfo.maxsize"
	stagingDirKey = "yarn.app.mapreduce.am.staging-dir"
)

// checkConf compares the files with job.xml. Counts are compared only if the files are sound.
func (c *checker) checkConf(sound bool) {
	c.checkSize()
	c.checkAPI()
	c.checkStagingDir()
	if !sound {
		return
	}
	if maps, ok := c.conf.Int(staging.KeyMaps); ok && maps != int64(c.report.Splits) {
		c.repair(c.add(Warning, mapCountMismatch, staging.ConfFile, "%s is %d, but there are %s: the files were changed after submission, "+
			"or job.xml is another job's. YARN goes by the splits; Hadoop 1.x fails.", staging.KeyMaps, maps, text.Count(c.report.Splits, "split")).
			hadoop(ioException+"Number of maps in JobConf doesn't match number of recieved splits"), //nolint:misspell // Hadoop's spelling
			"If the splits are right, correct the number.")
	}
	limit := c.conf.MaxLocations()
	if limit > 0 && limit < len(c.HostLists) && c.HostLists[limit] > 0 {
		c.add(Info, locationsCapped, format.MetaFile, "%s of %s have %d hosts, the cap that %s sets, and may have had more. "+
			"Only locality suffers: all input is read.", text.Number(c.HostLists[limit]), text.Count(c.Counted, "split"), limit, staging.KeyMaxLocations).
			hadoop("Max block location exceeded for split").
			fix("Nothing. To silence the client's warning, or on Hadoop 2.0 to 2.2 where it fails, raise that property.")
	}
}

func (c *checker) checkSize() {
	limit, size := c.conf.MetaLimit(), c.sizeOf(format.MetaFile)
	if limit == 0 || size <= limit {
		return
	}
	jobID := "job_..."
	if dir := c.conf.Get(staging.KeyJobDir); dir != "" {
		jobID = path.Base(dir)
	}
	f := c.add(Error, metainfoTooLarge, format.MetaFile, "job.splitmetainfo has %s bytes for %s, over the limit of %s. Host names take %d%% of it.",
		text.Number(size), text.Count(c.Counted, "split"), text.Number(limit), 100*c.HostBytes/size).
		hadoop(fmt.Sprintf("%sSplit metadata size exceeded %d. Aborting job %s", ioException, limit, jobID))
	if dirs := c.seen.dirs.BySplits(); len(dirs) > 0 {
		var most []string
		for _, dir := range dirs[:min(3, len(dirs))] {
			most = append(most, fmt.Sprintf("%s (%s)", dir.Name, text.Number(dir.Splits)))
		}
		f.Message += " Most splits read from " + text.Some(most, 0) + "."
	}
	if c.conf == nil {
		f.Severity, f.Message = Warning, f.Message+" That limit is the default: there is no job.xml to say otherwise."
	} else if old := c.conf.Get(oldLimitKey); old != "" {
		f.Message += fmt.Sprintf(" job.xml sets %s to %s, but Hadoop 3 ignores that old key.", oldLimitKey, old)
	}
	const step = 10_000_000
	c.repair(f, fmt.Sprintf("Make fewer splits (splittool stats says how), or submit with -D%s=%d (-1 for no limit). "+
		"Or drop host hints until the file fits.", staging.KeyMetaLimit, (size+size/4)/step*step+step))
}

// checkAPI finds splits that MapTask, or the stock record reader after it, cannot cast.
func (c *checker) checkAPI() {
	if c.conf.Get(staging.KeyNewAPI) == "" {
		return
	}
	api, name, other, wanted := format.OldAPI, "old", "new", "org.apache.hadoop.mapred.InputSplit"
	if c.conf.Bool(staging.KeyNewAPI) {
		api, name, other, wanted = format.NewAPI, "new", "old", "org.apache.hadoop.mapreduce.InputSplit"
	}
	_, inputFormat := c.conf.InputFormat()
	for _, count := range c.seen.classes.BySplits() {
		class, _ := c.job.Classes.Lookup(count.Name)
		if api == format.NewAPI && class.Name == hadoop.OldFileSplit && hadoop.Ships(inputFormat) {
			wanted = hadoop.NewFileSplit
		} else if class.API == 0 || class.API&api != 0 {
			continue
		}
		c.add(Error, apiMismatch, staging.ConfFile, "The job uses the %s API (%s is %t), but its %s of class %s belong to the %s one.",
			name, staging.KeyNewAPI, api == format.NewAPI, text.Count(count.Splits, "split"), class.Name, other).
			hadoop(fmt.Sprintf("java.lang.ClassCastException: class %s cannot be cast to class %s", class.Name, wanted)).
			fix("Take the mapper and the input format from one package, mapred or mapreduce, and do not set %s by hand.", staging.KeyNewAPI)
		return
	}
}

// checkStagingDir finds why the application master would not see files that are there.
// It makes the directory's name anew, from the staging root, its user and the job id.
func (c *checker) checkStagingDir() {
	dir := c.conf.Get(staging.KeyJobDir)
	if !strings.EqualFold(c.conf.Get("mapreduce.framework.name"), "yarn") || dir == "" {
		return
	}
	root, user := cmp.Or(c.conf.Get(stagingDirKey), "/tmp/hadoop-yarn/staging"), c.conf.Get(staging.KeyUser)
	notFound := func(dir string) string {
		return "java.io.FileNotFoundException: File " + dir + "/" + format.MetaFile + " does not exist"
	}
	if cmp.Or(hadoop.Scheme(dir), hadoop.Scheme(root), hadoop.Scheme(c.conf.Get("fs.defaultFS"))) == "file" {
		c.add(Warning, localStagingDir, staging.ConfFile, "This YARN job was staged in %s on the client's own disk. The application master "+
			"finds it only on that same node, or on a shared mount.", dir).hadoop(notFound("file:"+path.Clean(hadoop.Unqualified(dir)))).
			fix("Put the cluster's core-site.xml on the client's class path, or set fs.defaultFS or %s to a file system that all nodes see.", stagingDirKey)
	}
	sought := strings.TrimSuffix(root, "/") + "/" + user + "/.staging/" + path.Base(dir)
	if user != "" && !strings.Contains(sought+dir, "${") && strings.HasPrefix(hadoop.Unqualified(root), "/") &&
		path.Clean(hadoop.Unqualified(sought)) != path.Clean(hadoop.Unqualified(dir)) {
		c.add(Error, stagingDirMismatch, staging.ConfFile, "The job was staged in %s, but the application master runs as %s and looks in %s.",
			dir, user, sought).hadoop(notFound(sought)).
			fix("Submit as one user throughout (see HADOOP_USER_NAME and any doAs), and set %s before the client connects.", stagingDirKey)
	}
}
