// Package cat prints the records that a job's record reader hands to a map.
package cat

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strconv"
	"time"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/inputformat"
	"splittool/internal/inputformat/record"
	"splittool/internal/job"
	"splittool/internal/render"
	"splittool/internal/secret"
	"splittool/internal/store"
)

// Options say where the input is, how the job reads it, and how to print it.
type Options struct {
	Job     *conf.Conf         // the job's settings; nil if they are not known
	Choice  inputformat.Choice // what the user says on top of those
	Layouts *format.Classes
	Listing *job.Listing // of a job of DistCp
	From    *store.Chosen

	Submitted time.Time // when the job's splits were made; zero for ranges that the user typed
	Force     bool      // print a file that has changed since

	Offsets bool // put the path and offset before each record
	Limit   int  // the most records to print; 0 for all
	Escape  bool // the output is a terminal

	ShowSecrets bool // in paths; records are always exact

	Remark func(job.Remark)
}

// A Printer prints the records of one split after another.
type Printer struct {
	Options
	out     *bufio.Writer
	config  *conf.Conf
	parter  hadoop.Parter
	framing framing
	printed int
	said    map[string]bool
}

// errEnough stops the reading once Limit records are printed.
var errEnough = errors.New("enough records")

// NewPrinter returns a printer that writes to w.
func NewPrinter(w io.Writer, opts Options) (*Printer, error) {
	config, err := opts.Choice.Over(opts.Job)
	if err != nil {
		return nil, err
	}
	p := &Printer{Options: opts, out: bufio.NewWriterSize(w, 64<<10), config: config, said: map[string]bool{}}
	p.parter.Layouts = opts.Layouts
	p.framing = p.framingOf(config)
	return p, nil
}

// Print prints the records of all splits of src. With an error, it has printed those before it.
func (p *Printer) Print(src format.Source) error {
	err := format.Each(src, p.split)
	if flushErr := p.out.Flush(); err == nil || err == errEnough {
		return flushErr
	}
	return err
}

func (p *Printer) split(s *format.Split) error {
	if p.Listing != nil {
		return p.copies(s)
	}
	if len(s.Inputs) == 0 {
		return p.withoutFiles(s)
	}
	// Every reader is chosen first, so that nothing is printed of a split whose classes are refused.
	parts := p.parter.Parts(s)
	readers := make([]reader, len(parts))
	for i, part := range parts {
		var err error
		readers[i], err = p.readerOf(s, part)
		if err != nil {
			return err
		}
	}
	for i, part := range parts {
		if err := p.read(part.Range, readers[i]); err != nil {
			return err
		}
	}
	return nil
}

func (p *Printer) read(in format.Range, how reader) error {
	file, info, err := p.open(in.Path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	at, ok := file.(io.ReaderAt)
	if !ok {
		return fmt.Errorf("%s: expected a file that can be read from an offset", in.Path)
	}
	how, err = p.lookAt(at, in, how)
	if err != nil {
		return err
	}
	if changed := p.change(in, info); changed != nil && !p.Force {
		return changed
	} else if changed != nil {
		p.warn("%v", changed)
	}
	opts := record.Options{Format: how.Records, OldAPI: how.OldAPI, Config: p.config, RawBytes: p.framing.rawBytes}
	opts.JoinLines = !p.Offsets && !p.Escape && p.Limit == 0 && !p.framing.offsetAsKey
	path := render.Printable(p.hide(in.Path))
	return record.Read(at, info.Size(), in, opts, func(rec *record.Record) error { return p.print(path, rec) })
}

func (p *Printer) open(path string) (fs.File, fs.FileInfo, error) {
	place, err := p.From.Resolve(p.config.Qualify(path))
	if err != nil {
		return nil, nil, err
	}
	return place.OpenRegular()
}

// A ChangedError says that a file is not as the job read it.
type ChangedError struct{ Path, How string }

func (e *ChangedError) Error() string {
	return e.Path + " has changed since the job was submitted, so the task got other records: " + e.How
}

// change returns how a file differs from the one that a range was made of, or nil.
func (p *Printer) change(in format.Range, now fs.FileInfo) error {
	const clockSkew = time.Minute
	end := hadoop.Sum(in.Start, in.Length)
	switch {
	case p.Submitted.IsZero():
	case end > now.Size() && end != math.MaxInt64: // that length means "all the rest"
		return &ChangedError{in.Path, fmt.Sprintf("it now has %s, and the split ends at byte %s",
			render.Count(now.Size(), "byte"), render.Number(end))}
	case now.ModTime().After(p.Submitted.Add(clockSkew)) && !p.From.IsCopy(p.config.Qualify(in.Path)):
		return &ChangedError{in.Path, "it was written at " + now.ModTime().UTC().Format(time.DateTime) + " UTC"}
	}
	return nil
}

// copies prints the records of a map of DistCp: the path under the target, the source, and its bytes.
func (p *Printer) copies(s *format.Split) error {
	if p.Listing.Problem != "" {
		return fmt.Errorf("the files that this job of DistCp copies are not known: %s", p.Listing.Problem)
	}
	if len(s.Inputs) == 0 {
		return p.withoutFiles(s)
	}
	copies, damage := p.Listing.Copies(s)
	for _, c := range copies {
		bytes := fmt.Sprintf("%d+%d", c.Start, c.Length)
		if c.IsDir {
			bytes = "directory"
		}
		rec := record.Record{Offset: c.Offset, HasKey: true, Key: []byte(c.Target)}
		rec.Value = []byte(p.hide(c.Source) + "\t" + bytes)
		if err := p.print(render.Printable(s.Inputs[0].Path), &rec); err != nil {
			return err
		}
	}
	return damage
}

func (p *Printer) hide(path string) string {
	if p.ShowSecrets {
		return path
	}
	return secret.HidePath(path)
}

// print relies on a bufio.Writer keeping its first error.
func (p *Printer) print(path string, rec *record.Record) error {
	if p.Offsets {
		line := append(append(p.out.AvailableBuffer(), path...), '\t')
		_, _ = p.out.Write(append(strconv.AppendInt(line, rec.Offset, 10), '\t'))
	}
	if !rec.HasKey && p.framing.offsetAsKey {
		p.write(append(strconv.AppendInt(nil, rec.Offset, 10), p.framing.separator...))
	} else if rec.HasKey && !p.framing.dropKey {
		p.write(rec.Key)
		p.write([]byte(p.framing.separator))
	}
	p.write(rec.Value)
	if err := p.out.WriteByte('\n'); err != nil {
		return err
	}
	p.printed++
	if p.printed == p.Limit {
		return errEnough
	}
	return nil
}

func (p *Printer) write(data []byte) {
	if p.Escape {
		_, _ = p.out.WriteString(render.PrintableWithTabs(string(data)))
	} else {
		_, _ = p.out.Write(data)
	}
}

func (p *Printer) warn(text string, args ...any) { p.remark(true, fmt.Sprintf(text, args...)) }
func (p *Printer) note(text string, args ...any) { p.remark(false, fmt.Sprintf(text, args...)) }

// remark says each thing once, after the records that came before it.
func (p *Printer) remark(isWarning bool, text string) {
	if p.said[text] {
		return
	}
	p.said[text] = true
	_ = p.out.Flush()
	p.Remark(job.Remark{Text: text, IsWarning: isWarning})
}
