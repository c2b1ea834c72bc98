package repair

import (
	"fmt"
	"sort"

	"splittool/internal/conf"
	"splittool/internal/mapreduce/staging/survey"
	"splittool/internal/render"
)

// chooseEntries gives each split its offset, its length and whichever hosts survive.
func (p *Plan) chooseEntries() {
	var moved, remeasured, hostless, unmeasured []int
	var hosts []string
	offset := int64(len(p.splitHeader()))
	for task := range p.splits {
		s := &p.splits[task]
		index := int(s.record)
		record := p.Records[index]
		hosts = p.AppendHosts(hosts[:0], index)
		s.offset, s.length, s.hosts = offset, record.Length, int32(len(hosts))
		offset += p.End(index) - record.Offset
		for _, patch := range p.patchesIn(record.Offset, p.End(index)) {
			offset += int64(patch.New) - int64(patch.Old)
		}
		if record.Entry < 0 {
			s.hosts = min(s.hosts, int32(p.config.MaxLocations()))
			if s.hosts == 0 {
				hostless = append(hostless, task)
			}
			if !record.HasLength && record.Length == 0 {
				unmeasured = append(unmeasured, task)
			}
			continue
		}
		entry := p.Entries[record.Entry]
		if !record.HasLength {
			s.length = entry.Length
		}
		if entry.Offset != s.offset {
			moved = append(moved, task)
		}
		if entry.Length != s.length {
			remeasured = append(remeasured, task)
		}
	}
	if moved != nil {
		p.change("correct the offset of %s", tasks(moved))
	}
	if remeasured != nil {
		p.change("correct the length of %s to that of the record", tasks(remeasured))
	}
	if hostless != nil {
		p.lose("any host hints of %s: tasks without them run anywhere, and read the same input", tasks(hostless))
	}
	if unmeasured != nil {
		p.lose("the length of %s, now 0: tasks do not use it", tasks(unmeasured))
	}
	if len(p.Changes) == 0 && len(p.Strays)+len(p.Unreferenced) > 0 {
		p.change("rebuild the entries of %s", tasks(p.Unreferenced))
	}
}

// patchesIn returns the corrections that a stretch of job.split needs.
func (p *Plan) patchesIn(start, end int64) []survey.Patch {
	if p.Edit == nil {
		return nil
	}
	firstFrom := func(offset int64) int {
		return sort.Search(len(p.Edit.Patches), func(i int) bool { return p.Edit.Patches[i].Offset >= offset })
	}
	return p.Edit.Patches[firstFrom(start):firstFrom(end)]
}

// A byteCount measures what is written to it.
type byteCount int64

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// fitLimit drops as few host hints as it can, evenly, until the file is within Hadoop's limit.
// Hints are rationed like this: with a ration of 2.25 hosts, every fourth task keeps three.
func (p *Plan) fitLimit() error {
	limit, n, most := p.config.MetaLimit(), len(p.splits), 0
	for i := range p.splits {
		most = max(most, int(p.splits[i].hosts))
	}
	ration := func(total int) func(int) int {
		return func(task int) int { return total/n + (task+1)*(total%n)/n - task*(total%n)/n }
	}
	size := func(total int) (n int64) {
		_ = p.writeMeta((*byteCount)(&n), ration(total)) // the same error would stop the real write
		return n
	}
	fits := func(total int) bool { return size(total) <= limit }
	switch {
	case limit == 0 || fits(most*n):
		return nil
	case !fits(0) && p.config == nil:
		return nil // the job's real limit is not known
	case !fits(0):
		return Refusal(fmt.Sprintf(
			"even without hosts, job.splitmetainfo needs %s bytes, and the limit is %s: raise %s in job.xml",
			render.Number(size(0)), render.Number(limit), p.config.Name(conf.KeyMetaLimit)))
	}
	fitting := sort.Search(most*n, func(total int) bool { return !fits(total + 1) })
	keep, before, dropped := ration(fitting), 0, 0
	for task := range p.splits {
		s := &p.splits[task]
		kept := min(int(s.hosts), keep(task))
		before += int(s.hosts)
		dropped += int(s.hosts) - kept
		s.hosts = int32(kept)
	}
	p.change("drop %s of %s, evenly, to fit the limit of %s bytes; only locality suffers",
		render.Number(dropped), render.Count(before, "host hint"), render.Number(limit))
	return nil
}
