package sparkrule

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"splittool/internal/conf"
	"splittool/internal/render"
	"splittool/internal/textfile"
)

// The properties that decide Spark's partitions.
const (
	KeyMaxPartitionBytes = "spark.sql.files.maxPartitionBytes"
	KeyOpenCost          = "spark.sql.files.openCostInBytes"
	KeyMinPartitionNum   = "spark.sql.files.minPartitionNum"
	KeyMaxPartitionNum   = "spark.sql.files.maxPartitionNum"
	KeyLeafParallelism   = "spark.sql.leafNodeDefaultParallelism"
	KeyParallelism       = "spark.default.parallelism"

	keyMaster = "spark.master"
)

type settings struct {
	maxBytes, openCost int64
	maxPartitions      int64 // 0 if not set
	cores              cores
}

// cores is the number by which Spark divides the input.
type cores struct {
	n      int64
	source string
}

func (c cores) String() string { return render.Count(c.n, "core") + " (" + c.source + ")" }

// MaxPartitionBytes returns the most that a partition holds, open costs included.
func MaxPartitionBytes(config *conf.Conf) (int64, error) {
	return size(config, KeyMaxPartitionBytes, 128<<20)
}

func readSettings(config *conf.Conf) (s settings, err error) {
	s.maxBytes, err = MaxPartitionBytes(config)
	if err != nil {
		return s, err
	}
	s.openCost, err = size(config, KeyOpenCost, 4<<20)
	if err != nil {
		return s, err
	}
	s.maxPartitions, err = count(config, KeyMaxPartitionNum)
	if err != nil {
		return s, err
	}
	s.cores, err = readCores(config, KeyMinPartitionNum, KeyLeafParallelism, KeyParallelism)
	return s, err
}

var localMaster = textfile.Pattern(`^local(?:\[([1-9]\d{0,8})(?:\s*,\s*\d+)?\])?$`)

// readCores takes the first of keys that is set, or else the threads of a local master.
func readCores(config *conf.Conf, keys ...string) (cores, error) {
	for _, key := range keys {
		if n, err := count(config, key); n > 0 || err != nil {
			return cores{n, key}, err
		}
	}
	if m := localMaster().FindStringSubmatch(config.Get(keyMaster)); m != nil {
		threads, _ := strconv.ParseInt(m[1], 10, 64) // plain "local" has no number, and one thread
		return cores{max(threads, 1), keyMaster}, nil
	}
	// On a cluster, Spark counts the cores of the executors that have started, and takes at least 2.
	return cores{2, "assumed; set " + KeyParallelism}, nil
}

// count returns a property that is a positive Java int, or 0 if it is not set.
func count(config *conf.Conf, key string) (int64, error) {
	value := config.Get(key)
	if value == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(value, 10, 32)
	if err != nil || n <= 0 {
		return 0, fmt.Errorf("%s is %q: expected a whole number from 1 to %s", key, value, render.Number(math.MaxInt32))
	}
	return n, nil
}

var sizeSyntax = textfile.Pattern(`^(\d+)([kmgtp]?)b?$`)

// size returns a property that is a number of bytes. Unlike Hadoop, Spark takes 128mb and no 0x.
func size(config *conf.Conf, key string, fallback int64) (int64, error) {
	value := config.Get(key)
	if value == "" {
		return fallback, nil
	}
	m := sizeSyntax().FindStringSubmatch(strings.ToLower(value))
	if m == nil {
		return 0, fmt.Errorf("%s is %q: expected a whole number of bytes, or a size such as 64k, 128m or 1g",
			key, value)
	}
	shift := 0
	if m[2] != "" {
		shift = 10 * (1 + strings.Index("kmgtp", m[2]))
	}
	n, err := strconv.ParseInt(m[1], 10, 64)
	if err != nil || n > math.MaxInt64>>shift {
		return 0, fmt.Errorf("%s is %q: expected less than 8192p", key, value)
	}
	return n << shift, nil
}
