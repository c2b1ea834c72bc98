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
)

// findText works out the partitions of sc.textFile, whose RDD is named for its paths. It returns why they are not known.
func (s *Stage) findText(src *Source) error {
	clues := s.clues(src, func(string) bool { return true })
	if s.takeLoggedSplits(src, clues) {
		return nil
	}
	text, _ := rule.Named("text", true)
	client := &rule.Client{Format: text, Config: s.Settings}
	var globs []string
	for _, path := range rule.SplitPaths(src.Name) {
		globs = append(globs, s.Settings.Qualify(path))
	}
	if slices.ContainsFunc(globs, func(glob string) bool { return hadoop.Scheme(glob) == "" && !strings.HasPrefix(glob, "/") }) {
		return errors.New("its path is relative, or its RDD was given another name")
	}
	for i := range globs {
		globs[i] = rule.Qualify(globs[i])
	}
	files, err := (&rule.Lister{From: s.From, Config: s.Settings}).Files(text, globs)
	if err != nil {
		return err
	}
	files = s.asOfSubmission(files)
	// Only one directory of HDFS or S3 is sure to be listed by name. Spark lists several at once.
	dirs := map[string]bool{}
	for _, file := range files {
		dirs[hadoop.Dir(file.Path)] = true
	}
	if len(files) > 1 && (len(dirs) > 1 || len(globs) > 1 || hadoop.Scheme(globs[0]) == "file") {
		return errors.New("its partitions go by the order of a listing, which is not known for a local disk or several directories")
	}
	return s.cutText(src, client, files, clues)
}

// takeLoggedSplits reports whether the logs tell every partition. The lines of Spark 4 name their task.
func (s *Stage) takeLoggedSplits(src *Source, clues []clue) bool {
	if len(clues) < src.RDD.Partitions {
		return false
	}
	partitions := make([]Partition, src.RDD.Partitions)
	sizes := map[string]int64{}
	for open, progress := narrowed(clues), true; progress; {
		before := len(open)
		open = slices.DeleteFunc(open, func(c clue) bool {
			able := slices.DeleteFunc(slices.Clone(c.among), func(i int) bool { return partitions[i].Ranges != nil })
			if len(able) == 1 {
				partitions[able[0]].Ranges, sizes[c.Path] = []format.Range{c.Range}, max(sizes[c.Path], c.Start+c.Length)
			}
			return len(able) <= 1
		})
		progress = len(open) < before
	}
	if slices.ContainsFunc(partitions, func(p Partition) bool { return p.Ranges == nil }) {
		return s.sortLoggedSplits(src, clues)
	}
	src.Partitions, src.Evidence = partitions, run.FromLogs
	return true
}

// sortLoggedSplits is for older lines, which name no task. The splits of one directory are in order of name and start.
func (s *Stage) sortLoggedSplits(src *Source, clues []clue) bool {
	var partitions []Partition
	for _, c := range narrowed(clues) {
		if hadoop.Dir(c.Path) != hadoop.Dir(clues[0].Path) || hadoop.Scheme(c.Path) == "file" && c.Path != clues[0].Path {
			return false
		}
		partitions = append(partitions, Partition{Ranges: []format.Range{c.Range}})
	}
	slices.SortFunc(partitions, func(a, b Partition) int {
		return cmp.Or(strings.Compare(a.Ranges[0].Path, b.Ranges[0].Path), cmp.Compare(a.Ranges[0].Start, b.Ranges[0].Start))
	})
	if len(partitions) != src.RDD.Partitions || strings.Contains(src.Name, ",") || refuted(partitions, clues) != nil {
		return false
	}
	src.Partitions, src.Evidence = partitions, run.FromLogs
	return true
}

// cutText tries each minPartitions that gives as many partitions. One is known if all that fit agree on it.
func (s *Stage) cutText(src *Source, client *rule.Client, files []hadoop.FileStatus, clues []clue) error {
	dropsEmpty, _ := sparkrule.TextFileDropsEmptySplits(s.Settings)
	if version := s.App.Version; !s.Settings.Has("spark.hadoopRDD.ignoreEmptySplits") && version < "3.2" {
		dropsEmpty = false
	}
	count := src.RDD.Partitions
	for _, file := range files {
		if file.Size == 0 && dropsEmpty {
			count++
		}
	}
	why := fmt.Errorf("today's files do not give its %s", render.Count(src.RDD.Partitions, "partition"))
	hints, err := client.HintsFor(slices.Values(files), count)
	if err != nil {
		return err
	}
	for _, hint := range hints {
		asking := client.With(map[string]string{conf.KeyMaps: strconv.Itoa(hint)})
		var partitions []Partition
		err := asking.Each(slices.Values(files), func(split rule.Split) {
			if split.Length() > 0 || !dropsEmpty {
				partitions = append(partitions, Partition{split.Inputs, sparkrule.TextFileHosts(split.Hosts)})
			}
		})
		confirmed, misfit := s.confirmText(src, partitions, clues)
		if err = cmp.Or(err, misfit); err != nil {
			why = err
		} else if src.Partitions == nil {
			src.Partitions, src.Evidence, src.Confirmed = partitions, run.Recomputed, confirmed
		} else {
			keepAlike(src.Partitions, partitions)
		}
	}
	if src.Partitions != nil {
		why = errors.New("the log does not have its minPartitions, and several numbers fit")
	}
	if src.Partitions == nil || slices.ContainsFunc(src.Partitions, func(p Partition) bool { return p.Ranges == nil }) {
		return why
	}
	return nil
}

func (s *Stage) confirmText(src *Source, partitions []Partition, clues []clue) (by []string, err error) {
	if len(partitions) != src.RDD.Partitions {
		return nil, errors.New("today's files give another number of partitions")
	}
	measured, err := s.checkMetrics(src, partitions, bytesFit)
	if err = cmp.Or(refuted(partitions, clues), err); err != nil {
		return nil, err
	}
	counted, err := s.checkMetrics(src, partitions, s.recordsFit(src))
	if n := len(narrowed(clues)); n > 0 {
		by = append(by, render.Count(n, "logged range"))
	}
	if n := max(measured, counted); n > 0 {
		by = append(by, "the metrics of "+render.Count(n, "task"))
	}
	if by == nil && len(partitions) > 1 {
		err = cmp.Or(err, errors.New("nothing but the number of its tasks confirms today's files"))
	}
	return append(by, "the number of tasks"), err
}
