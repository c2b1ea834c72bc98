package conf

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"splittool/internal/opened"
)

// Site reads the configuration of this machine's Hadoop client, which may be empty.
func Site() (*Conf, error) {
	site := New()
	dir := siteDir()
	for _, name := range []string{"core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml"} {
		file, err := readSiteFile(filepath.Join(dir, name))
		// A client may not be allowed to read the servers' files, and HDFS does not need them.
		optional := name == "yarn-site.xml" || name == "mapred-site.xml"
		bad, _ := errors.AsType[*Error](err)
		switch {
		case err == nil, bad != nil && bad.Fault == Unsupported:
			site.merge(file)
		case errors.Is(err, fs.ErrNotExist), optional && errors.Is(err, fs.ErrPermission):
		default:
			// Not wrapped: this is no fault of the input, as a bad job.xml would be.
			return nil, fmt.Errorf("cannot read Hadoop's configuration: %s; correct it, or change HADOOP_CONF_DIR",
				err.Error())
		}
	}
	return site, nil
}

// merge adds the properties of a later file.
func (c *Conf) merge(later *Conf) {
	for _, key := range later.Keys() {
		c.add(later.properties[key])
	}
}

func readSiteFile(name string) (*Conf, error) {
	file, err := opened.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return Read(name, file)
}

func siteDir() string {
	if dir := os.Getenv("HADOOP_CONF_DIR"); dir != "" {
		return dir
	}
	if home := os.Getenv("HADOOP_HOME"); home != "" {
		for _, dir := range []string{filepath.Join(home, "etc", "hadoop"), filepath.Join(home, "conf")} {
			if _, err := os.Stat(filepath.Join(dir, "core-site.xml")); err == nil {
				return dir
			}
		}
	}
	return "/etc/hadoop/conf" // where the distributions' packages put it
}

// The property that says where jobs are staged, and its default.
const (
	KeyStagingRoot     = "yarn.app.mapreduce.am.staging-dir"
	DefaultStagingRoot = "/tmp/hadoop-yarn/staging"
)
