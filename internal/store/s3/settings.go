package s3

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"gopkg.in/ini.v1"

	"splittool/internal/conf"
)

// settings are the user's own: the environment, the AWS profile and Hadoop's site files.
// Nothing in a job's files can choose a server or keys.
type settings struct {
	bucket  string
	site    *conf.Conf
	config  *ini.File    // ~/.aws/config
	profile *ini.Section // of config; never nil
}

func profileName() string { return cmp.Or(os.Getenv("AWS_PROFILE"), "default") }

func readSettings(bucket string, site *conf.Conf) (settings, error) {
	config, err := readAWSFile("AWS_CONFIG_FILE", "config")
	if err != nil {
		return settings{}, err
	}
	section := "profile " + profileName()
	if profileName() == "default" && !config.HasSection(section) {
		section = "default"
	}
	return settings{bucket, site, config, config.Section(section)}, nil
}

// readAWSFile reads the file that a variable names, or else the one in ~/.aws. A missing file is empty.
func readAWSFile(variable, base string) (*ini.File, error) {
	home, _ := os.UserHomeDir()
	name := cmp.Or(os.Getenv(variable), filepath.Join(home, ".aws", base))
	// A command needs its quotes, and may hold a "#".
	options := ini.LoadOptions{AllowNestedValues: true, PreserveSurroundedQuote: true, SpaceBeforeInlineComment: true}
	file, err := ini.LoadSources(options, name)
	if errors.Is(err, fs.ErrNotExist) {
		return ini.Empty(), nil
	} else if err != nil {
		return nil, unreadableFile(name, err)
	}
	return file, nil
}

// unreadableFile drops the parser's own message, which quotes a line that may hold a key.
func unreadableFile(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %s", pathErr.Path, pathErr.Err.Error())
	}
	return fmt.Errorf("cannot read %s: expected lines of [NAME] and KEY = VALUE", name)
}

// hadoop returns the property fs.s3a.NAME, or the one that replaces it for this bucket.
func (s settings) hadoop(name string) string {
	return cmp.Or(s.ofBucket(name), s.site.Get("fs.s3a."+name))
}

func (s settings) ofBucket(name string) string {
	return s.site.Get("fs.s3a.bucket." + s.bucket + "." + name)
}

func (s settings) aws(key string) string { return strings.Trim(s.profile.Key(key).String(), `"'`) }

// pageSize is how many keys S3A asks for at once. Amazon sends at most 1,000.
func (s settings) pageSize() int {
	if size, err := strconv.Atoi(s.hadoop("paging.maximum")); err == nil && size > 0 {
		return size
	}
	return 5000
}

// forS3 returns a value that is indented below a section's line "s3 =".
func forS3(section *ini.Section, key string) string {
	for _, line := range section.Key("s3").NestedValues() {
		if name, value, _ := strings.Cut(line, "="); strings.TrimSpace(name) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func isTrue(value string) bool { return strings.EqualFold(value, "true") }
