package split

import (
	"cmp"
	"fmt"
	"strconv"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/crcfile"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
)

// Source gives the splits as a stage of a run does.
func (r *Result) Source() *rule.Written {
	var s rule.Split
	input := func(i int) run.Input {
		s = r.Splits.At(i, s.Hosts[:0])
		return run.Input{Ranges: s.Inputs, Hosts: s.Hosts}
	}
	return rule.AsWritten(run.Source(r.Splits.Len(), r.Class, input), true)
}

// Write writes both split files and a job.xml into an empty directory.
func (r *Result) Write(dir string) error {
	if r.Class == "" {
		return ErrCannotWrite
	}
	out, err := format.Create(dir)
	if err != nil {
		return err
	}
	err = format.Each(r.Source(), out.Write)
	if err != nil {
		out.Discard()
		return err
	}
	return cmp.Or(out.Close(), r.writeConf(dir))
}

func (r *Result) writeConf(dir string) error {
	config := r.Config.Clone()
	config.Set(conf.KeyMaps, strconv.Itoa(r.Splits.Len()))
	config.Unset(conf.KeyJobDir) // the directory of another job
	file, err := crcfile.Create(dir, conf.JobFile)
	if err != nil {
		return err
	}
	return cmp.Or(config.WriteXML(file, config.Keys()), file.Close())
}

// MayBeOverLimit is false if the metainfo file is so small that its exact size does not matter.
func (r *Result) MayBeOverLimit() bool {
	const longestNumber = 9 // bytes
	limit := r.Config.MetaLimit()
	if r.Class == "" || limit == 0 {
		return false
	}
	most := int64(len("META-SPL") + 2*longestNumber)
	var s rule.Split
	for i := 0; i < r.Splits.Len() && most <= limit; i++ {
		s = r.Splits.At(i, s.Hosts[:0])
		most += 3 * longestNumber // the number of hosts, the offset and the length
		for _, host := range s.Hosts {
			most += int64(longestNumber + len(host))
		}
	}
	return most > limit
}

// OverLimit returns a warning if a job with a metainfo file of this size would not start, or else "".
func (r *Result) OverLimit(metaSize int64) string {
	limit := r.Config.MetaLimit()
	if limit == 0 || metaSize <= limit {
		return ""
	}
	return fmt.Sprintf("the job would not start: job.splitmetainfo would have %s, and %s is %s",
		render.Count(metaSize, "byte"), conf.KeyMetaLimit, render.Number(limit))
}
