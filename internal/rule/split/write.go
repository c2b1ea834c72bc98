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
	input := func(i int) run.Input { return run.Input{Ranges: r.Splits[i].Inputs, Hosts: r.Splits[i].Hosts} }
	return rule.AsWritten(run.Source(len(r.Splits), r.Class, input), true)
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
	config.Set(conf.KeyMaps, strconv.Itoa(len(r.Splits)))
	config.Unset(conf.KeyJobDir) // the directory of another job
	file, err := crcfile.Create(dir, conf.JobFile)
	if err != nil {
		return err
	}
	return cmp.Or(config.WriteXML(file, config.Keys()), file.Close())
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
