// Package repair writes a repaired copy of a staging directory. job.split is the evidence: the
// metainfo file is always made anew from it.
package repair

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/crcfile"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/mapreduce/staging/check"
	"splittool/internal/mapreduce/staging/survey"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/store"
)

// A Plan is what a repair would do.
type Plan struct {
	Changes  []string // safe ones, which lose no input
	Forced   []string // changes that lose or could alter input, so that the user must ask for them
	Lost     []string // what cannot be recovered
	Warnings []string // that the copy still gets; known once it is written

	*survey.Survey
	config *conf.Conf
	splits []split
}

// A split is one task of the repaired job.
type split struct {
	offset, length int64
	record         int32
	hosts          int32 // how many of its hosts it keeps
}

// A Refusal says why a job cannot be repaired, even by force.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Splits returns how many splits the repaired job has.
func (p *Plan) Splits() int { return len(p.splits) }

// New works out how to repair a job.
func New(j *staging.Job) (*Plan, error) {
	if j.Split == nil {
		return nil, Refusal("there is no job.split, and only it has the paths")
	}
	if err := j.Split.Spool(true); err != nil {
		return nil, err
	}
	surveyed, err := survey.Run(j, survey.Options{Hosts: true})
	if err != nil {
		return nil, err
	}
	p := &Plan{Survey: surveyed}
	p.config, err = j.Conf()
	bad, isBadConf := errors.AsType[*conf.Error](err)
	if err != nil && (!isBadConf || bad.Fault == conf.Malformed) {
		return nil, err
	}
	if why := p.Unrepairable(); why != "" {
		return nil, Refusal(why)
	}
	p.chooseRecords()
	p.accountForInput()
	p.describeChanges()
	if !p.Split.Header.SingleFile {
		p.chooseEntries()
		err = p.fitLimit()
	}
	return p, cmp.Or(err, p.reviewChecksums())
}

func (p *Plan) change(format string, args ...any) {
	p.Changes = append(p.Changes, fmt.Sprintf(format, args...))
}

func (p *Plan) force(format string, args ...any) {
	p.Forced = append(p.Forced, fmt.Sprintf(format, args...))
}

func (p *Plan) lose(format string, args ...any) {
	p.Lost = append(p.Lost, fmt.Sprintf(format, args...))
}

func tasks(indexes []int) string { return render.Tasks(indexes, 50) }

// chooseRecords keeps the records that are shown to be splits, in the order of their tasks.
func (p *Plan) chooseRecords() {
	var dropped []int
	p.splits = make([]split, 0, len(p.Records))
	for i := range p.Records {
		if p.Confirmed(i) {
			p.splits = append(p.splits, split{record: int32(i)})
		} else {
			dropped = append(dropped, i)
		}
	}
	if p.Disordered && len(p.Strays)+len(p.Unreferenced)+len(dropped) == 0 {
		byTask := func(a, b split) int { return p.Task(int(a.record)) - p.Task(int(b.record)) }
		slices.SortStableFunc(p.splits, byTask)
		p.change("put the records in the order of their tasks")
	}
	if p.Edit != nil {
		p.force("take the text in the records of %s as it was edited, such as %s, and correct its sizes",
			tasks(p.Edit.Records), p.Edit.Example)
	}
	if dropped != nil {
		affected := p.Tasks(dropped)
		if !p.Foreign && !p.Drifted {
			affected = append(affected, p.Broken...)
		}
		p.force("drop the damaged records of %s, and with them their input", tasks(affected))
	}
}

// accountForInput looks for signs of input that job.split no longer has.
func (p *Plan) accountForInput() {
	counted, witness := p.witness()
	records := render.Count(len(p.Records), "record")
	switch {
	case p.Split.Err != nil && p.Split.Err.Code == format.Truncated:
		p.force("keep the %s that job.split still has, of %d", records, p.Split.Header.Count)
	case p.Split.Err != nil && !p.Drifted:
		p.force("drop the %s before the first record that can be read, and any input in them",
			render.Count(p.Records[0].Offset, "byte"))
	case len(p.Strays) > len(p.Unreferenced) && !p.Foreign && !p.Drifted:
		p.force("drop %s, whose input job.split no longer has", tasks(p.Strays))
	case len(p.Forced) > 0:
	case counted > len(p.Records):
		p.force("keep only the %s of job.split, although %s counts %d: the input of %s and later tasks may be lost",
			records, witness, counted, render.Task(len(p.Records)))
	case p.Unchecked() && len(p.Strays) > 0 && !p.Foreign && p.Wrapped() < 0:
		p.force("keep the records of %s, which are not where their entries say, "+
			"and whose bodies cannot be checked for an edit", tasks(p.Strays))
	case p.Excused > 0 && (!p.HasWholeMeta() || p.Foreign):
		p.force("keep %s whose class's layout does not fit, with no entries to show that nothing is missing",
			render.Count(p.Excused, "record"))
	case p.Inferred && counted != len(p.Records):
		p.force("trust the inferred boundaries of %s, since no count confirms them (--layout would)", records)
	}
	const lineEnd = 2
	switch trailing := p.Split.Trailing; {
	case trailing > lineEnd && counted != len(p.Records): // they could once have been another record
		p.force("drop the last %s of job.split, and any input in them", render.Count(trailing, "byte"))
	case trailing > 0:
		p.change("cut %s off the end of job.split", render.Count(trailing, "trailing byte"))
	}
}

// witness returns the count of splits from the best source that there is, or -1.
func (p *Plan) witness() (count int, source string) {
	maps, hasMaps := p.config.Int(conf.KeyMaps)
	hasMeta, stated := p.Job.Meta != nil && !p.Foreign, p.Meta.Header.Count
	switch {
	case p.Split.Header.SingleFile:
		return max(p.Split.Header.Count, len(p.Records)), "its header"
	case hasMeta && (p.Meta.Err == nil || stated == len(p.Records)):
		return len(p.Records), format.MetaFile // any entry without a record is a stray
	case hasMaps:
		return int(maps), conf.JobFile
	case hasMeta && stated >= 0 && (p.Meta.Err.Field != "" || stated <= survey.ImplausibleCount):
		return stated, format.MetaFile
	}
	return -1, ""
}

func (p *Plan) describeChanges() {
	if p.EditedHost != "" {
		p.change("take the host names as they were edited, such as %s, and correct their sizes", p.EditedHost)
	}
	if p.Job.Swapped {
		p.change("give job.split and job.splitmetainfo each other's names")
	}
	header := p.Split.Header
	if p.Split.Err != nil || header.SplitBytes != "" || header.SingleFile && header.Count != len(p.splits) {
		p.change("correct the header of job.split")
	}
	if maps, ok := p.config.Int(conf.KeyMaps); ok && maps != int64(len(p.splits)) {
		p.change("set %s in job.xml to %d, from %d", p.config.Name(conf.KeyMaps), len(p.splits), maps)
		if missing := maps - int64(len(p.splits)); missing > 0 && len(p.Forced) == 0 {
			p.lose("the %s that only job.xml counts, unless left out on purpose or of another job",
				render.Count(missing, "split"))
		}
	}
	p.describeMetaChanges()
}

func (p *Plan) describeMetaChanges() {
	switch {
	case p.Split.Header.SingleFile:
		if p.Job.Meta != nil {
			p.change("leave out job.splitmetainfo, which does not go with the single file of Hadoop 0.20")
		}
	case p.Job.Meta == nil || p.Foreign || p.Meta.Err != nil && p.Counted == 0:
		p.change("rebuild job.splitmetainfo from the %s of job.split", render.Count(len(p.splits), "record"))
	case p.Meta.Err != nil && p.Meta.Header.Count < 0:
		p.change("correct the header of job.splitmetainfo")
	case p.Meta.Header.Count != len(p.splits):
		p.change("correct the count in job.splitmetainfo to %d, from %d", len(p.splits), p.Meta.Header.Count)
	case p.Meta.Err != nil:
		p.change("rebuild the entries of %s and later tasks", render.Task(p.Counted))
	case p.Meta.Trailing > 0 || len(p.Entries) > p.Counted:
		p.change("cut the trailing bytes off job.splitmetainfo")
	case len(p.Meta.Notes) > 0:
		p.change("encode job.splitmetainfo as Hadoop does")
	}
}

func (p *Plan) reviewChecksums() error {
	config, err := p.Job.ConfFile()
	for _, file := range []*staging.File{p.Job.Split, p.Job.Meta, config} {
		if file == nil || err != nil {
			continue
		}
		var sums survey.Checksums
		sums, err = p.Checksums(file)
		switch {
		case sums.Bad > 0 && file == config:
			p.force("accept job.xml, although it fails its checksum")
		case sums.Bad > 0 && len(sums.Records) > 0:
			p.force("accept the records of %s, although they fail their checksums", tasks(p.Tasks(sums.Records)))
		case sums.Bad > 0 || sums.Ignored:
			p.change("refresh %s", crcfile.Name(file.Place.Base()))
		}
	}
	return err
}

// verify makes sure that the copy in dir is sound: some faults lie in what repair must not guess.
func (p *Plan) verify(dir string) error {
	j, err := staging.Find(store.Local(dir), false)
	if err != nil {
		return err
	}
	j.Classes = p.Job.Classes
	report, err := check.Run(j, check.Options{SkipJars: true})
	if err != nil {
		return err
	}
	for _, f := range report.Findings {
		switch f.Severity {
		case run.Error:
			return Refusal(fmt.Sprintf("the copy would still have the error %s. %s", f.Code, f.Message))
		case run.Warning:
			p.Warnings = append(p.Warnings, string(f.Code)+": "+f.Message)
		}
	}
	return nil
}
