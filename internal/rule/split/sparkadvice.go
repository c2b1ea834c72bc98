package split

import (
	"cmp"
	"strconv"

	"splittool/internal/advice"
	"splittool/internal/hadoop"
	"splittool/internal/rule"
	"splittool/internal/rule/sparkrule"
)

// A sparkWay turns a number into settings. A larger number gives fewer partitions.
type sparkWay struct {
	entry   advice.Name
	largest int64
	set     func(n int64) map[string]string
}

// sparkWays puts first what changes least for the session's other reads.
// The open cost matters only where files are small. The size of a partition matters to every read.
func (p *planner) sparkWays(files int) (ways []sparkWay, err error) {
	room, err := sparkrule.MaxPartitionBytes(p.config)
	// Spark aims at no fewer partitions than cores, unless it is given a minimum.
	add := func(entry advice.Name, key string, largest, minimum int64, value func(int64) int64) {
		for _, withMinimum := range []bool{false, true} {
			ways = append(ways, sparkWay{entry, largest, func(n int64) map[string]string {
				set := map[string]string{key: strconv.FormatInt(value(n), 10)}
				if withMinimum {
					set[sparkrule.KeyMinPartitionNum] = strconv.FormatInt(minimum, 10)
				}
				return set
			}})
		}
	}
	if p.Maps < int64(files) && room > 0 {
		// At the lowest cost, opening all the files takes a sixteenth of one partition. Lower would gain little.
		add(advice.SparkOpenCost, sparkrule.KeyOpenCost, min(16*int64(files), room), p.Maps,
			func(n int64) int64 { return room / n })
	}
	add(advice.SparkPartitionSize, sparkrule.KeyMaxPartitionBytes, 1<<46, 1, func(size int64) int64 { return size })
	return ways, err
}

// findSparkSettings finds those that give about the wanted number of partitions.
// If path is of a kind that must not be cut, they cut no file.
func (p *planner) findSparkSettings(files []hadoop.FileStatus, path, kind string) (rule.Advice, error) {
	ways, err := p.sparkWays(len(files))
	if err != nil {
		return rule.Advice{}, err
	}
	var found rule.Advice
	var wouldCut error
	for _, way := range ways {
		found, err = rule.Search(p.Maps, way.largest, func(n int64) (rule.Advice, error) {
			set := way.set(n)
			splits, _, err := p.partitions(files, set)
			return rule.Advice{Offer: way.entry.Offer(set), Maps: int64(len(splits))}, err
		})
		if err != nil {
			return found, err
		}
		if !rule.IsAbout(found.Maps, p.Maps) {
			continue
		}
		splits, _, err := p.partitions(files, found.Values())
		if kind == "" || !cutsAFile(splits) {
			return found, err
		}
		wouldCut = rule.NotToCut(path, kind)
	}
	return found, cmp.Or[error](wouldCut, &rule.UnreachableError{Wanted: p.Maps, Nearest: found.Maps,
		Why: "The input is too small, or its files cannot be cut"})
}
