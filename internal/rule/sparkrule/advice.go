package sparkrule

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"splittool/internal/advice"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/rule"
)

// A Scan is files with the settings under which Spark SQL reads them.
type Scan struct {
	Files  []hadoop.FileStatus
	Config *conf.Conf
	Whole  bool // the reader cuts no file, as with multiLine
}

// Partitions returns the scan's partitions and their rule, with some settings changed.
func (s Scan) Partitions(set map[string]string) (list rule.SplitList, why string, err error) {
	p, err := s.pack(set)
	if err != nil {
		return list, "", err
	}
	list.Reserve(len(p.ends), len(p.sorted))
	for one := range p.partitions {
		list.Add(rule.Split(one))
	}
	return list, p.rule(list.Len()), nil
}

func (s Scan) pack(set map[string]string) (*packing, error) {
	text := (&rule.Client{Config: s.Config}).With(set)
	return packFiles(s.Files, text.Config, func(path string) bool { return !s.Whole && text.CanSplit(path) }, oneGroup)
}

// Cores returns the number by which Spark divides the input.
func Cores(config *conf.Conf) int64 {
	s, _ := readSettings(config)
	return s.cores.n
}

// A way turns a number into settings. A larger number gives fewer partitions.
type way struct {
	entry   advice.Name
	largest int64
	set     func(n int64) map[string]string
}

// ways puts first what changes least for the session's other reads.
// The open cost matters only where files are small. The size of a partition matters to every read.
func (s Scan) ways(wanted int64) (ways []way, err error) {
	room, err := MaxPartitionBytes(s.Config)
	// Spark aims at no fewer partitions than cores, unless it is given a minimum.
	add := func(entry advice.Name, key string, largest, minimum int64, value func(int64) int64) {
		for _, withMinimum := range []bool{false, true} {
			ways = append(ways, way{entry, largest, func(n int64) map[string]string {
				set := map[string]string{key: strconv.FormatInt(value(n), 10)}
				if withMinimum {
					set[KeyMinPartitionNum] = strconv.FormatInt(minimum, 10)
				}
				return set
			}})
		}
	}
	if files := int64(len(s.Files)); wanted < files && room > 0 {
		// At the lowest cost, opening all the files takes a sixteenth of one partition. Lower would gain little.
		add(advice.SparkOpenCost, KeyOpenCost, min(16*files, room), wanted, func(n int64) int64 { return room / n })
	}
	add(advice.SparkPartitionSize, KeyMaxPartitionBytes, 1<<46, 1, func(size int64) int64 { return size })
	return ways, err
}

// ErrWouldCut says that only settings which cut a file give the wanted number.
var ErrWouldCut = errors.New("the settings would cut a file")

// Toward finds the settings that give about the wanted number of partitions. With keepWhole, they cut no file.
func (s Scan) Toward(wanted int64, keepWhole bool) (found rule.Advice, err error) {
	ways, err := s.ways(wanted)
	if err != nil {
		return found, err
	}
	var wouldCut error
	for _, way := range ways {
		found, err = rule.Search(wanted, way.largest, func(n int64) (rule.Advice, error) {
			set := way.set(n)
			tried := rule.Advice{Offer: way.entry.Offer(set)}
			p, err := s.pack(set)
			if err == nil {
				tried.Maps = int64(len(p.ends))
			}
			return tried, err
		})
		if err != nil {
			return found, err
		}
		if !rule.IsAbout(found.Maps, wanted) {
			continue
		}
		p, err := s.pack(found.Values())
		if err != nil || !keepWhole || !slices.ContainsFunc(p.sorted, func(one piece) bool { return one.start > 0 }) {
			return found, err
		}
		wouldCut = ErrWouldCut
	}
	return found, cmp.Or[error](wouldCut, &rule.UnreachableError{Wanted: wanted, Nearest: found.Maps, Noun: "task",
		Why: "The input is too small, or its files cannot be cut"})
}

// TowardRows is Toward for files whose pieces may hold no rows. Only the partitions that withRows counts are wanted.
// Smaller pieces add ever more that have none, so it stops at the largest size that will do.
func (s Scan) TowardRows(wanted int64, withRows func(*rule.SplitList) int64) (best rule.Advice, err error) {
	var size int64
	for _, file := range s.Files {
		size = hadoop.Sum(size, file.Size)
	}
	for splits := (rule.SplitList{}); size > 0 && best.Maps < wanted && int64(splits.Len()) < 4*wanted; size = size * 9 / 10 {
		if size > 1<<20 {
			size &^= 1<<10 - 1
		}
		set := map[string]string{KeyMaxPartitionBytes: strconv.FormatInt(size, 10), KeyMinPartitionNum: "1"}
		if splits, _, err = s.Partitions(set); err != nil {
			return best, err
		}
		if n := withRows(&splits); max(n-wanted, wanted-n) < max(best.Maps-wanted, wanted-best.Maps) {
			best = rule.Advice{Offer: advice.SparkPartitionSize.Offer(set), Maps: n}
		} else if n > wanted {
			break
		}
	}
	if !rule.IsAbout(best.Maps, wanted) {
		err = &rule.UnreachableError{Wanted: wanted, Nearest: best.Maps, Noun: "task",
			Why: "The groups of rows differ too much in size. Repartition after reading"}
	}
	return best, err
}
