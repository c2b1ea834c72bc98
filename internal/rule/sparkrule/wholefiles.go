package sparkrule

import (
	"cmp"
	"fmt"
	"strconv"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/rule"
)

// The properties of sc.binaryFiles. It does not read those of Spark SQL.
const (
	KeyFilesMaxBytes = "spark.files.maxPartitionBytes"
	KeyFilesOpenCost = "spark.files.openCostInBytes"
)

// A WholeReader is a method of SparkContext that makes one record of each file. It works out a size,
// and has CombineFileInputFormat gather files up to that.
type WholeReader struct {
	Name string
	Keys []string // what decides the size

	size func(config *conf.Conf, files, bytes, minPartitions int64) (size int64, why string, err error)
}

// WholeReaders has each reader under its name for --input-format.
var WholeReaders = map[string]WholeReader{
	"binary-files":     {"sc.binaryFiles", []string{KeyFilesMaxBytes, KeyFilesOpenCost}, binaryFilesSize},
	"whole-text-files": {"sc.wholeTextFiles", []string{"minPartitions"}, wholeTextFilesSize},
}

func binaryFilesSize(config *conf.Conf, files, bytes, minPartitions int64) (int64, string, error) {
	most, err1 := size(config, KeyFilesMaxBytes, 128<<20)
	openCost, err2 := size(config, KeyFilesOpenCost, 4<<20)
	by, err3 := readCores(config, KeyParallelism)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return 0, "", err
	}
	if files > 0 && openCost > maxSize/files {
		return 0, "", fmt.Errorf("%s is too large for %s", KeyFilesOpenCost, render.Count(files, "file"))
	}
	shares := by.String()
	if minPartitions > by.n {
		shares = "minPartitions " + render.Number(minPartitions)
	}
	perCore := hadoop.Sum(bytes, files*openCost) / max(by.n, minPartitions)
	return min(most, max(openCost, perCore)), fmt.Sprintf("min(%s %s, max(%s %s, %s for each of %s))",
		KeyFilesMaxBytes, render.Size(most), KeyFilesOpenCost, render.Size(openCost), render.Size(perCore), shares), nil
}

func wholeTextFilesSize(_ *conf.Conf, _, bytes, minPartitions int64) (int64, string, error) {
	return divideUp(min(bytes, maxSize), minPartitions),
		render.Size(bytes) + " / minPartitions " + render.Number(minPartitions), nil
}

// Client returns the client that lists the reader's files.
func (WholeReader) Client(config *conf.Conf) *rule.Client {
	combining, _ := rule.Named("combine-text", false)
	return &rule.Client{Format: combining, Config: config, Whole: true}
}

// Partitions returns the reader's partitions, and their rule.
func (r WholeReader) Partitions(
	files rule.Files, config *conf.Conf, minPartitions int,
) (splits []rule.Split, why string, err error) {
	var count, bytes int64
	for file := range files {
		if !file.IsDir {
			count, bytes = count+1, hadoop.Sum(bytes, file.Size)
		}
	}
	most, how, err := r.size(config, count, bytes, int64(minPartitions))
	if err != nil {
		return nil, "", err
	}
	// Spark lowers the minimums to its size. Hadoop takes a size of 0 as not given, and reads its own settings.
	set := map[string]string{}
	for _, key := range []string{conf.KeyMaxSize, conf.KeyMinPerNode, conf.KeyMinPerRack} {
		if given, _ := config.Long(key, 0); most > 0 && (key == conf.KeyMaxSize || given > most) {
			set[key] = strconv.FormatInt(most, 10)
		}
	}
	err = r.Client(config).With(set).Each(files, func(s rule.Split) {
		s.Hosts = TextFileHosts(s.Hosts)
		splits = append(splits, s)
	})
	return splits, fmt.Sprintf("%s of %s in all; size = %s = %s; whole files are gathered until a partition "+
		"reaches that size, by node, then by rack, then from anywhere",
		render.Count(count, "file"), render.Size(bytes), how, render.Size(most)), err
}
