package sparkrule

import (
	"fmt"
	"slices"
	"strings"

	"splittool/internal/conf"
)

const keyIgnoreEmpty = "spark.hadoopRDD.ignoreEmptySplits"

// TextFileMinPartitions returns the number of splits that sc.textFile(path) asks the old API's
// getSplits for: 2, or 1 with a single core.
func TextFileMinPartitions(config *conf.Conf) (int, error) {
	cores, err := readCores(config, KeyParallelism)
	return int(min(cores.n, 2)), err
}

// TextFileDropsEmptySplits reports whether sc.textFile makes no partition of a split of length 0.
// That is the default since Spark 3.2.
func TextFileDropsEmptySplits(config *conf.Conf) (bool, error) {
	value := config.Get(keyIgnoreEmpty)
	switch strings.ToLower(value) {
	case "", "true":
		return true, nil
	case "false":
		return false, nil
	}
	return false, fmt.Errorf("%s is %q: expected true or false", keyIgnoreEmpty, value)
}

// TextFileHosts returns where the task for a split on hosts prefers to run.
func TextFileHosts(hosts []string) []string {
	return slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return host == noHost })
}
