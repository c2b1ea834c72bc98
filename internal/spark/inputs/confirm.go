package inputs

import (
	"fmt"
	"slices"
	"strconv"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/records"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/spark/eventlog"
)

// A clue says that a range was read by one of some partitions of a source.
type clue struct {
	format.Range
	among []int
	sure  bool // no other source or stage can have read it
}

// clues returns what the logs show of a source. owns tells its files from those of the stage's other sources.
func (s *Stage) clues(src *Source, owns func(path string) bool) (clues []clue) {
	if len(s.byTID) == 0 {
		return nil
	}
	var sightings []int
	for partition, t := range s.Tasks {
		if blocks, _ := s.blocksRead(partition); slices.ContainsFunc(blocks, src.has) {
			for _, a := range t.Attempts {
				tid, _ := strconv.Atoi(a.ID)
				sightings = append(sightings, s.byTID[tid]...)
			}
		}
	}
	slices.Sort(sightings)
	for _, i := range slices.Compact(sightings) {
		seen := s.Logs.Sightings[i]
		if seen.IsSplit != (src.Scan == nil) || len(seen.Ranges) != 1 || !owns(seen.Ranges[0].Path) {
			continue
		}
		c := clue{Range: seen.Ranges[0], sure: true}
		for _, tid := range seen.Running {
			launch, ours := s.Launched[tid]
			blocks, known := s.blocksRead(launch.Partition)
			c.sure = c.sure && ours && known
			for _, b := range blocks {
				if ours && b.source == src {
					c.among = append(c.among, b.index)
				} else if ours && s.mayShareFiles(src, b.source) {
					c.sure = false
				}
			}
		}
		clues = append(clues, c)
	}
	return clues
}

// mayShareFiles is false only for two scans whose places are known, and lie apart.
func (s *Stage) mayShareFiles(a, b *Source) bool {
	if a.Scan == nil || b.Scan == nil {
		return (a.Scan == nil) == (b.Scan == nil)
	}
	first, second := locationOf(a.Scan), locationOf(b.Scan)
	return !first.isWhole() || !second.isWhole() ||
		slices.ContainsFunc(first.paths, second.mayHold) || slices.ContainsFunc(second.paths, first.mayHold)
}

// refuted returns the first logged range that none of its partitions has, or nil.
func refuted(partitions []Partition, clues []clue) error {
	for _, c := range clues {
		if c.sure && !slices.ContainsFunc(c.among, func(i int) bool { return slices.Contains(partitions[i].Ranges, c.Range) }) {
			return fmt.Errorf("an executor logged %s, which would be of another task", hadoop.RangeText(c.Range))
		}
	}
	return nil
}

// pin sorts out the ranges of equal length, whose order goes by a listing that is not known. Whatever that order,
// each partition has ranges of the same lengths. So a logged range belongs to a partition if no other that was
// running has room for it. The partitions that are left in doubt lose their ranges.
func pin(partitions []Partition, clues []clue) ([]Partition, error) {
	byLength := map[int64][]format.Range{}
	for _, p := range partitions {
		for _, r := range p.Ranges {
			byLength[r.Length] = append(byLength[r.Length], r)
		}
	}
	pinned, free := make([]Partition, len(partitions)), map[int64]int{}
	owner := map[format.Range]int{}
	for i, p := range partitions {
		pinned[i].Ranges = slices.Clone(p.Ranges)
		for j, r := range p.Ranges {
			if alike := byLength[r.Length]; alike[0].Path == alike[len(alike)-1].Path { // the ranges of one file keep their order
				owner[r] = i
			} else {
				pinned[i].Ranges[j], free[r.Length] = format.Range{Length: r.Length}, free[r.Length]+1
			}
		}
	}
	room := func(i int, r format.Range) int { return slices.Index(pinned[i].Ranges, format.Range{Length: r.Length}) }
	give := func(i int, r format.Range) {
		pinned[i].Ranges[room(i, r)], owner[r] = r, i
		free[r.Length]--
	}
	for _, c := range narrowed(clues) {
		if alike := byLength[c.Length]; len(alike) < 100 && !slices.Contains(alike, c.Range) {
			return nil, fmt.Errorf("an executor logged %s, which the rule does not give", hadoop.RangeText(c.Range))
		}
	}
	for open, progress := narrowed(clues), true; progress; {
		before := len(open)
		var err error
		open = slices.DeleteFunc(open, func(c clue) bool {
			if i, placed := owner[c.Range]; placed {
				if !slices.Contains(c.among, i) {
					err = fmt.Errorf("an executor logged %s, which would be of another task", hadoop.RangeText(c.Range))
				}
				return true
			}
			able := slices.DeleteFunc(slices.Clone(c.among), func(i int) bool { return room(i, c.Range) < 0 })
			if len(able) == 1 {
				give(able[0], c.Range)
			} else if len(able) == 0 {
				err = fmt.Errorf("an executor logged %s, which fits no task that was running", hadoop.RangeText(c.Range))
			}
			return len(able) <= 1
		})
		if err != nil {
			return nil, err
		}
		progress = len(open) < before
	}
	for i := range pinned {
		for _, r := range pinned[i].Ranges {
			if r.Path == "" && free[r.Length] == 1 { // the one range that is left takes the one place
				give(i, byLength[r.Length][slices.IndexFunc(byLength[r.Length], func(r format.Range) bool { _, placed := owner[r]; return !placed })])
			}
		}
		if slices.ContainsFunc(pinned[i].Ranges, func(r format.Range) bool { return r.Path == "" }) {
			pinned[i].Ranges = nil
		}
	}
	return pinned, nil
}

// narrowed joins the sure clues to each range. A task that is tried again logs its ranges again, beside other tasks.
func narrowed(clues []clue) (joined []clue) {
	at := map[format.Range]int{}
	for _, c := range clues {
		i, seen := at[c.Range]
		if c.sure && seen {
			joined[i].among = slices.DeleteFunc(joined[i].among, func(p int) bool { return !slices.Contains(c.among, p) })
		} else if c.sure {
			c.among = slices.Compact(slices.Sorted(slices.Values(c.among)))
			at[c.Range], joined = len(joined), append(joined, c)
		}
	}
	return joined
}

// A metric holds an attempt that read all of some ranges against them. It reports whether it could tell.
type metric func(a *run.Attempt, ranges []format.Range) (told bool, misfit error)

// checkMetrics returns how many tasks confirm the partitions, or the first that does not fit.
func (s *Stage) checkMetrics(src *Source, partitions []Partition, check metric) (confirmed int, err error) {
	if s.cached || s.mayStopEarly() {
		return 0, nil
	}
	for i, p := range partitions {
		for _, partition := range s.readersOf(src, i) {
			if blocks, _ := s.blocksRead(partition); p.Ranges == nil || len(blocks) != 1 {
				continue
			}
			a := s.Tasks[partition].Main()
			if a.State != run.Succeeded || a.Records < 0 {
				continue
			}
			told, misfit := check(a, p.Ranges)
			if misfit != nil {
				return 0, fmt.Errorf("task %d %w", partition, misfit)
			} else if told {
				confirmed++
			}
		}
	}
	return confirmed, nil
}

// bytesFit is the metric of a reader of lines. It reads all of each range, and then on to the end of a line and of
// its buffer. Not every file system counts bytes.
func bytesFit(a *run.Attempt, ranges []format.Range) (bool, error) {
	const mostAhead = 8 << 20
	read, length := a.Counters.Get(eventlog.BytesRead.Group, eventlog.BytesRead.Name), hadoop.Length(ranges)
	if read <= 0 {
		return false, nil
	}
	if read < length || read > length+mostAhead*int64(len(ranges)) {
		return false, fmt.Errorf("read %s, and would have had %s", render.Count(read, "byte"), render.Number(length))
	}
	return true, nil
}

// rowsFit is the metric of Parquet and ORC, whose footers count the rows. A filter may leave a task fewer.
func (s *Stage) rowsFit(a *run.Attempt, ranges []format.Range) (bool, error) {
	files := records.Files{From: s.From}
	for _, in := range ranges {
		if _, done := s.footers.Groups[in.Path]; !done && s.footersRead < mostFooters && s.footers.Err == nil {
			groups, err := files.Groups(in.Path)
			if s.footersRead, s.footers.Err = s.footersRead+1, err; groups != nil {
				s.footers.Groups[in.Path] = groups
			}
		}
	}
	rows := s.footers.Rows(ranges...)
	if rows >= 0 && a.Records > rows {
		return false, fmt.Errorf("read %s, and today's files give it %s", render.Count(a.Records, "record"), render.Number(rows))
	}
	return rows > 0 && a.Records == rows, nil
}

// recordsFit is the metric that reads the input again, for as long as the application's share of reading lasts.
func (s *Stage) recordsFit(src *Source) metric {
	files := records.Files{From: s.From, Warn: func(string) {}}
	return func(a *run.Attempt, ranges []format.Range) (bool, error) {
		if hadoop.Length(ranges) > s.toRead {
			return false, nil
		}
		s.toRead -= hadoop.Length(ranges)
		var total int64
		for _, in := range ranges {
			count, err := files.Count(src.part(in, s.Settings))
			if err != nil {
				return false, fmt.Errorf("has input that cannot be read today: %w", err)
			}
			total += count
		}
		if total != a.Records {
			return false, fmt.Errorf("read %s, and today's files give it %s", render.Count(a.Records, "record"), render.Number(total))
		}
		return true, nil
	}
}
