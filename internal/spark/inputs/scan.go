package inputs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/rule/sparkrule"
	"splittool/internal/run"
	"splittool/internal/textfile"
)

// findScanned works out the partitions of a file source: from the logged ranges if they are all there, and else
// from today's listing. It returns why some are not known.
func (s *Stage) findScanned(src *Source) error {
	place := locationOf(src.Scan)
	clues := s.clues(src, place.mayHold)
	files, why := s.loggedFiles(src, clues)
	isBucket := func(file hadoop.FileStatus) bool { return bucketName().MatchString(file.Path) }
	if src.unplanned && (why != nil || slices.ContainsFunc(files, isBucket)) {
		return errors.New("the event log has no plan that names its files, as with df.rdd, and the logs do not settle them")
	}
	if why == nil {
		if src.Evidence, why = run.FromLogs, s.pack(src, files, place, clues); src.Partitions != nil {
			return why
		}
	}
	files, why = s.todaysFiles(src, place, clues)
	if why != nil {
		return why
	}
	src.Evidence = run.Recomputed
	return s.pack(src, files, place, clues)
}

var bucketName = textfile.Pattern(`_\d{5}\.[^/]*$`)

// loggedFiles returns the files that the logs name, if those are all that the scan chose.
func (s *Stage) loggedFiles(src *Source, clues []clue) (files []hadoop.FileStatus, err error) {
	sizes := map[string]int64{}
	for _, c := range clues {
		if c.sure || src.Scan.Bytes >= 0 { // the total then shows if it was of another scan
			sizes[c.Path] = max(sizes[c.Path], hadoop.Sum(c.Start, c.Length))
		}
	}
	for path, size := range sizes {
		files = append(files, hadoop.FileStatus{Path: path, Size: size})
	}
	slices.SortFunc(files, func(a, b hadoop.FileStatus) int { return cmp.Compare(a.Path, b.Path) })
	if src.Scan.Bytes < 0 && !s.loggedAll(src, clues) || !hasTotals(src, files, true) || files == nil {
		return nil, errors.New("the logs do not name all its files")
	}
	return files, nil
}

// loggedAll reports whether each partition was read to its end by an attempt whose whole log is there.
func (s *Stage) loggedAll(src *Source, clues []clue) bool {
	isWhole := func(a *run.Attempt) bool {
		tid, _ := strconv.Atoi(a.ID)
		return a.State == run.Succeeded && s.Logs.Attempts[tid] != nil && s.Logs.Attempts[tid].Whole
	}
	for i := range src.RDD.Partitions {
		if readers := s.readersOf(src, i); len(readers) == 0 || !slices.ContainsFunc(s.Tasks[readers[0]].Attempts, isWhole) {
			return false
		}
	}
	return !s.cached && !s.mayStopEarly() && !slices.ContainsFunc(clues, func(c clue) bool { return !c.sure })
}

// hasTotals compares files with the number and size that the scan reported, as far as it did.
// An empty file is in no partition and so in no log, but some releases count it.
func hasTotals(src *Source, files []hadoop.FileStatus, mayLackEmpty bool) bool {
	var bytes, full int64
	for _, file := range files {
		bytes, full = hadoop.Sum(bytes, file.Size), full+min(file.Size, 1)
	}
	scan := src.Scan
	countFits := scan.Files < 0 || scan.Files == full || scan.Files == int64(len(files)) ||
		mayLackEmpty && scan.Bytes >= 0 && scan.Files > full
	return countFits && (scan.Bytes < 0 || scan.Bytes == bytes)
}

// pack tries each way in which the scan may have been planned. A partition is known if all that fit agree on it.
func (s *Stage) pack(src *Source, files []hadoop.FileStatus, place location, clues []clue) (why error) {
	files, ordered := s.inSparksOrder(files, place)
	byDirectory, packer := sortsByDirectory(src, files), sparkrule.FilePartitions
	if byDirectory && !ordered {
		return errors.New("its partitions go by the order of its directories, which is not known")
	} else if byDirectory {
		packer = sparkrule.PartitionsByDirectory
	}
	var tried [][]Partition
	for _, way := range s.ways(src) {
		packed, text, err := packer(files, way.Settings, way.canSplit)
		partitions := make([]Partition, len(packed))
		for i, p := range packed {
			partitions[i] = Partition{p.Inputs, p.Hosts}
		}
		if err == nil && len(packed) != src.RDD.Partitions {
			err = fmt.Errorf("its files give %s, and it had %s", render.Count(len(packed), "partition"), render.Number(src.RDD.Partitions))
		}
		if err == nil && byDirectory { // another order would give other lengths, so pin cannot mend it
			err = refuted(partitions, clues)
		}
		if err != nil || slices.ContainsFunc(tried, func(other []Partition) bool { return samePartitions(other, partitions) }) {
			why = cmp.Or(why, err)
			continue
		}
		tried = append(tried, partitions)
		partitions, confirmed, err := s.confirm(src, partitions, ordered, clues)
		if err != nil {
			why = err
		} else if src.Partitions == nil {
			src.Partitions, src.Files, src.Settings, src.Whole = partitions, files, way.Settings, way.whole
			if src.Rule, src.Confirmed = text, confirmed; !s.Settings.Has(sparkrule.KeyParallelism) {
				src.Rule = strings.Replace(text, " ("+sparkrule.KeyParallelism+")", "", 1)
			}
		} else {
			keepAlike(src.Partitions, partitions)
		}
	}
	switch {
	case src.Partitions == nil:
		return why
	case slices.ContainsFunc(src.Partitions, func(p Partition) bool { return p.Ranges == nil }):
		return errors.New("more than one way to pack its files fits all that is known")
	}
	return nil
}

// sortsByDirectory reports whether a source is of version 2, and may have taken its files for a partitioned table.
func sortsByDirectory(src *Source, files []hadoop.FileStatus) bool {
	return strings.HasPrefix(src.Scan.Node, "BatchScan") && slices.ContainsFunc(files, func(file hadoop.FileStatus) bool {
		return hadoop.Dir(file.Path) != hadoop.Dir(files[0].Path) && len(columnsOf(file.Path)) > 0
	})
}

func samePartitions(a, b []Partition) bool {
	return slices.EqualFunc(a, b, func(a, b Partition) bool { return slices.Equal(a.Ranges, b.Ranges) })
}

func keepAlike(kept, other []Partition) {
	for i := range kept {
		if !slices.Equal(kept[i].Ranges, other[i].Ranges) {
			kept[i] = Partition{}
		}
	}
}

// confirm holds partitions against the logs and the tasks' metrics. It says what confirmed them.
func (s *Stage) confirm(src *Source, partitions []Partition, ordered bool, clues []clue) (_ []Partition, by []string, err error) {
	if !ordered || refuted(partitions, clues) != nil {
		if partitions, err = pin(partitions, clues); err != nil {
			return nil, nil, err
		}
	}
	measured, err := s.checkMetrics(src, partitions, s.metricOf(src))
	if err != nil {
		return nil, nil, err
	}
	if src.Scan.Bytes >= 0 {
		by = append(by, "the number and size of the files")
	} else if src.Scan.Files >= 0 && src.Evidence == run.FromLogs {
		by = append(by, "the number of files")
	}
	if n := len(narrowed(clues)); n > 0 {
		by = append(by, render.Count(n, "logged range"))
	}
	if measured > 0 {
		by = append(by, "the metrics of "+render.Count(measured, "task"))
	}
	if by == nil {
		return nil, nil, errors.New("nothing but the number of its tasks confirms today's files")
	}
	return partitions, append(by, "the number of tasks"), nil
}

func (s *Stage) metricOf(src *Source) metric {
	switch {
	case src.readsLines():
		return bytesFit
	case src.Evidence == run.Recomputed: // the logs show the files as they were, and today's may be others
		return s.rowsFit
	}
	return func(*run.Attempt, []format.Range) (bool, error) { return false, nil }
}

func (src *Source) readsLines() bool {
	return slices.Contains([]string{"csv", "json", "text"}, src.Scan.Format)
}

// A way is one guess at what a log does not tell of a scan.
type way struct {
	Settings *conf.Conf
	whole    bool // the reader cuts no file, as with multiLine or wholetext
	canSplit func(path string) bool
}

func (s *Stage) ways(src *Source) (ways []way) {
	wholes := []bool{false, true}
	if slices.Contains([]string{"parquet", "orc", "avro"}, src.Scan.Format) {
		wholes = wholes[:1]
	}
	for _, whole := range wholes {
		for _, settings := range s.withCores() {
			client := &rule.Client{Config: settings}
			ways = append(ways, way{settings, whole, func(path string) bool { return len(wholes) == 1 || !whole && client.CanSplit(path) }})
		}
	}
	return ways
}

// withCores returns the settings with each number of cores that the scan may have been planned for.
// Unless it is set, that is the number which had registered at some time between the query's start and the stage's.
func (s *Stage) withCores() (all []*conf.Conf) {
	const most = 64
	if s.Settings.Has(sparkrule.KeyParallelism) {
		return []*conf.Conf{s.Settings}
	}
	least := 2
	if strings.HasPrefix(s.Settings.Get("spark.master"), "local") && !strings.HasPrefix(s.Settings.Get("spark.master"), "local-cluster") {
		least = 1
	}
	counts := []int{least}
	for _, c := range s.App.Cores {
		if c.FromMS <= s.SubmitMS && (s.Execution == nil || c.FromMS <= s.Execution.StartMS) && !s.cached {
			counts = counts[:0]
		}
		if c.FromMS <= s.SubmitMS {
			counts = append(counts, max(c.Count, least))
		}
	}
	slices.Reverse(counts) // the latest is the likeliest
	for i, count := range counts {
		if len(all) < most && !slices.Contains(counts[:i], count) {
			settings := s.Settings.Clone()
			settings.Set(sparkrule.KeyParallelism, strconv.Itoa(count))
			all = append(all, settings)
		}
	}
	return all
}
