package repair

import (
	"bufio"
	"cmp"
	"io"
	"math"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/crcfile"
	"splittool/internal/mapreduce/staging/survey"
	"splittool/internal/output"
	"splittool/internal/store"
)

// Save writes the repaired copy of the whole directory. A plan can be written or tried once.
func (p *Plan) Save(out output.Output) error {
	if home := p.Job.Home(); home != nil && p.Job.Document == nil {
		home.MarkAsInput()
	}
	other := store.Local(out.Path).Join(conf.JobFile)
	_, absent := other.Stat()
	if own, _ := p.Job.ConfFile(); absent == nil && own == nil {
		p.Warnings = append(p.Warnings, other.String()+" was there already, and may be another job's")
	}
	return out.WriteDir(func(dir string) error {
		if err := p.write(dir); err != nil {
			return err
		}
		return p.copyRest(dir, out.Path)
	})
}

// Try writes the copy to a temporary directory. Only that shows whether it would be sound.
func (p *Plan) Try() error {
	dir, err := output.TempDir("")
	if err != nil {
		return err
	}
	return p.write(dir)
}

// write writes the repaired split files and job.xml into an empty directory, and checks them.
func (p *Plan) write(dir string) error {
	err := create(dir, format.SplitFile, p.writeSplit)
	if err == nil && !p.Split.Header.SingleFile {
		err = create(dir, format.MetaFile, func(w io.Writer) error { return p.writeMeta(w, allHosts) })
	}
	if err := cmp.Or(err, p.writeConf(dir)); err != nil {
		return err
	}
	p.Release()
	return p.verify(dir)
}

func allHosts(int) int { return math.MaxInt }

func create(dir, name string, write func(io.Writer) error) error {
	file, err := crcfile.Create(dir, name)
	if err != nil {
		return err
	}
	return cmp.Or(write(file), file.Close())
}

func (p *Plan) splitHeader() []byte {
	if p.Split.Header.SingleFile {
		return format.AppendVLong([]byte("SPL\x00"), int64(len(p.splits)))
	}
	return []byte(survey.SplitHeader)
}

// writeSplit copies each record byte for byte, and each run of neighbours at once.
func (p *Plan) writeSplit(w io.Writer) error {
	source := &store.LazyFile{Place: p.Job.Split.Place}
	defer source.Close()
	out := bufio.NewWriter(w)
	_, err := out.Write(p.splitHeader())
	for rest := p.splits; len(rest) > 0 && err == nil; {
		run := 1
		for run < len(rest) && rest[run].record == rest[run-1].record+1 {
			run++
		}
		err = p.copyStretch(out, source, p.Records[rest[0].record].Offset, p.End(int(rest[run-1].record)))
		rest = rest[run:]
	}
	return cmp.Or(err, out.Flush())
}

// copyStretch copies part of job.split, with the true size before each string that was edited.
func (p *Plan) copyStretch(out *bufio.Writer, source io.ReaderAt, start, end int64) error {
	in := bufio.NewReader(io.NewSectionReader(source, start, end-start))
	for _, patch := range p.patchesIn(start, end) {
		if _, err := io.CopyN(out, in, patch.Offset-start); err != nil {
			return err
		}
		_, skipErr := in.Discard(int(patch.Old))
		_, writeErr := out.Write(patch.Bytes[:patch.New])
		if err := cmp.Or(skipErr, writeErr); err != nil {
			return err
		}
		start = patch.Offset + int64(patch.Old)
	}
	_, err := io.CopyN(out, in, end-start)
	return err
}

// writeMeta gives each entry at most keep(task) of its hosts.
func (p *Plan) writeMeta(w io.Writer, keep func(task int) int) error {
	out := format.NewWriter(nil, w, format.Header{Count: len(p.splits)}, format.Options{})
	var entry format.Split
	for task, s := range p.splits {
		hosts := p.AppendHosts(entry.Locations[:0], int(s.record))
		entry.Offset, entry.InputLength, entry.Locations = s.offset, s.length, hosts[:min(int(s.hosts), keep(task))]
		if err := out.Write(&entry); err != nil {
			return err
		}
	}
	return out.Close()
}

func (p *Plan) writeConf(dir string) error {
	file, err := p.Job.ConfFile()
	if file == nil {
		return err
	}
	return create(dir, conf.JobFile, func(w io.Writer) error {
		if maps, ok := p.config.Int(conf.KeyMaps); ok && maps != int64(len(p.splits)) {
			_, err := w.Write(p.config.With(conf.KeyMaps, len(p.splits)))
			return err
		}
		return file.CopyTo(w)
	})
}
