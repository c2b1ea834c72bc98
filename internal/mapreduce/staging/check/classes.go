package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/run"
)

const maxClassFindings = 20

const (
	classLoaderKey   = "mapreduce.job.classloader"
	systemClassesKey = "mapreduce.job.classloader.system.classes"

	// defaultSystemClasses is the part of Hadoop's list that a split class can fall under.
	defaultSystemClasses = "-org.apache.hadoop.hbase.,org.apache.hadoop."
)

// checkClasses says where each class from outside Hadoop would come from.
// In damaged files any bytes may pass for a name, so only whole ones can show a misspelled class.
func (c *checker) checkClasses(whole bool) error {
	foreign := c.foreignClasses()
	misspelled := func(class string) bool { return whole && c.meantClass(class) != "" }
	canSearch := c.Job.Home() != nil && !c.Job.Alone
	search := jarSearch{holders: map[string]string{}}
	for _, class := range foreign {
		search.holders[classFile(class)] = ""
	}
	if canSearch && len(foreign) > 0 && (!c.opts.SkipJars || slices.ContainsFunc(foreign, misspelled)) {
		if err := search.staged(*c.Job.Home()); err != nil {
			return err
		}
	}
	isTypo := func(class string) bool { return search.holders[classFile(class)] == "" && misspelled(class) }

	unknown := c.Contents.Unknown.BySplits()
	for _, class := range unknown[:min(len(unknown), maxClassFindings)] {
		if !isTypo(class.Name) {
			c.add(run.Info, format.UnknownClass, format.SplitFile,
				"No layout is known for %s, so the bodies of %s were not checked.",
				class.Name, render.Count(class.Splits, "split")).Advise("Describe the class with --layout.")
		}
	}
	for _, class := range foreign {
		jar := search.holders[classFile(class)]
		switch {
		case isTypo(class):
			c.reportTypo(class)
		case !canSearch || c.opts.SkipJars || c.Contents.Named.Get(class) == nil:
		case jar != "" && c.isSystemClass(class):
			c.reportHidden(class, jar)
		case jar != "":
			c.add(run.Info, classStaged, "", "%s is in %s.", class, jar)
		default:
			c.reportNotStaged(class, &search)
		}
	}
	return nil
}

// foreignClasses returns the classes that a map task loads, and that Hadoop does not have.
func (c *checker) foreignClasses() (names []string) {
	for _, class := range c.Contents.Named.BySplits() {
		if !hadoop.Ships(class.Name) && len(names) < maxClassFindings {
			names = append(names, class.Name)
		}
	}
	_, inputFormat := c.config.InputFormat()
	if !hadoop.Ships(inputFormat) && hadoop.DidYouMean(inputFormat) != "" && !slices.Contains(names, inputFormat) {
		names = append(names, inputFormat)
	}
	return names
}

// meantClass returns the class that a name is a slip for, or "": one of Hadoop's own, or a known one
// that the job names too.
func (c *checker) meantClass(class string) string {
	if _, described := c.Job.Classes.Lookup(class); described || hadoop.Exists(class) {
		return ""
	}
	for _, other := range c.Contents.Named.BySplits() {
		if hadoop.Resembles(class, other.Name) && hadoop.Exists(other.Name) {
			return other.Name
		}
	}
	return hadoop.DidYouMean(class)
}

// classException returns what a task throws when it cannot load a class.
func (c *checker) classException(class string) string {
	if c.Contents.Classes.Get(class) != nil {
		return ioException + "Split class " + class + " not found"
	}
	return "java.lang.ClassNotFoundException: Class " + class + " not found"
}

func (c *checker) reportTypo(class string) {
	f := c.add(run.Error, classNotFound, conf.JobFile, "There is no class %s. Did you mean %s?",
		class, c.meantClass(class)).
		Throws(c.classException(class)).Advise("Correct the name, and submit the job again.")
	if uses := c.Contents.Named.Get(class); uses != nil {
		f.File = format.SplitFile
		f.Message += " The wrong name is in " + render.Count(uses.Splits, "split") + "."
		f.At(-1, c.Task(uses.First)).
			Advise("Fetch the file again, or correct the name in the JSON from splittool convert and build that.")
	}
}

// isSystemClass reports whether a job with its own class loader leaves a class to the cluster's.
// An entry is a package with its final dot, or a class. A minus before it makes an exception.
func (c *checker) isSystemClass(class string) bool {
	if !c.config.Bool(classLoaderKey) {
		return false
	}
	isSystem := false
	for entry := range strings.SplitSeq(cmp.Or(c.config.Get(systemClassesKey), defaultSystemClasses), ",") {
		prefix, isException := strings.CutPrefix(strings.TrimSpace(entry), "-")
		rest, starts := strings.CutPrefix(class, prefix)
		if !starts || !strings.HasSuffix(prefix, ".") && rest != "" && rest[0] != '$' {
			continue
		}
		if isException {
			return false
		}
		isSystem = true
	}
	return isSystem
}

func (c *checker) reportHidden(class, jar string) {
	severity := run.Error
	if strings.HasPrefix(class, "org.apache.") { // a cluster often has Hive's or HBase's jars
		severity = run.Warning
	}
	c.add(severity, classHidden, conf.JobFile,
		"%s is in %s, but it is a system class by %s, and %s is true. "+
			"A system class is never loaded from the job's jars. "+
			"Tasks fail unless the cluster's own class path has it.", class, jar, systemClassesKey, classLoaderKey).
		Throws(c.classException(class)).
		Advise("Take its package out of that list, or put its jar on the cluster's class path.")
}

func (c *checker) reportNotStaged(class string, search *jarSearch) {
	f := c.add(run.Info, classNotStaged, "", "%s is in no staged jar (%s searched)",
		class, render.Count(search.searched, "jar")).
		Throws(c.classException(class))
	if key, jars := c.cachedJars(); jars != nil {
		f.Message += ". It may be in " + some(jars) + ", which the distributed cache puts on the class path (" +
			key + ")."
		f.Advise("If tasks fail to find it, look for it there.")
	} else {
		f.Message += ", so the cluster's class path must supply it."
		f.Advise("If tasks fail to find it, submit with -libjars, or put its jar in job.jar's lib/.")
	}
	if hadoop.InOwnPackage(class) {
		f.Message += " It is in a package of Hadoop, but no release that splittool knows has it."
	}
	if search.unreadable != nil {
		f.Message += " Not searched, being damaged or too large: " + some(search.unreadable) + "."
	}
}

// cachedJars returns what the distributed cache adds to the class path, other than the jars that were searched.
func (c *checker) cachedJars() (keys string, jars []string) {
	var named []string
	for _, key := range []string{"mapreduce.job.classpath.files", "mapreduce.job.classpath.archives"} {
		before := len(jars)
		for jar := range strings.SplitSeq(c.config.Get(key), ",") {
			if jar != "" && !c.isInLibjars(jar) {
				jars = append(jars, jar)
			}
		}
		if len(jars) > before {
			named = append(named, c.config.Name(key))
		}
	}
	return strings.Join(named, ", "), jars
}

func (c *checker) isInLibjars(jar string) bool {
	if path.Base(hadoop.Dir(jar)) != "libjars" {
		return false
	}
	_, err := c.Job.Home().Join("libjars").Join(strings.TrimSuffix(path.Base(jar), "*")).Stat()
	return err == nil
}
