package view

import (
	"bufio"
	"cmp"
	"errors"
	"strconv"

	"splittool/format"
	"splittool/internal/records"
	"splittool/internal/render"
	"splittool/internal/run"
)

// A RecordPrinter prints the records of one split after another.
type RecordPrinter struct {
	View
	Force   bool     // read a file that has changed since the job
	Offsets bool     // put the path and offset before each record
	Columns []string // of a format of rows; nil for all
	Limit   int      // the most records to print; 0 for all
	Escape  bool     // the output is a terminal
	Tell    func(...run.Remark)

	files   records.Files
	out     *bufio.Writer
	printed int
	told    map[run.Remark]bool
}

// errEnough stops the reading once Limit records are printed.
var errEnough = errors.New("enough records")

// Splits prints the records of a stage's splits. With an error, it has printed those before it.
func (p *RecordPrinter) Splits(stage *run.Stage, src format.Source) error {
	p.out, p.told = bufio.NewWriterSize(p.Out, 64<<10), map[run.Remark]bool{}
	p.files = stage.Files
	p.files.Force = p.Force
	p.files.Warn = func(text string) { p.tell(run.Remark{Text: text, IsWarning: true}) }
	err := format.Each(src, func(s *format.Split) error {
		parts, err := stage.Parts(s) // all first, so that nothing is printed of a split that is refused
		for i := 0; i < len(parts) && err == nil; i++ {
			err = p.part(parts[i])
		}
		return err
	})
	if flushErr := p.out.Flush(); err == nil || err == errEnough {
		return flushErr
	}
	return err
}

func (p *RecordPrinter) part(part records.Part) error {
	for _, note := range part.Notes {
		p.tell(run.Remark{Text: note})
	}
	part.Columns, part.Numbered = p.Columns, p.Offsets
	part.JoinLines = !p.Offsets && !p.Escape && p.Limit == 0 && !part.Framing.OffsetAsKey
	path := render.Printable(p.Screen.Path(part.Path))
	var line []byte
	return p.files.Read(part, func(rec *records.Record) error {
		if part.List != nil {
			rec.Value = []byte(p.Screen.Path(string(rec.Value)))
		}
		if p.Offsets {
			line = append(strconv.AppendInt(append(append(line[:0], path...), '\t'), rec.Offset, 10), '\t')
			_, _ = p.out.Write(line) // bufio keeps its first error
		}
		line = part.Framing.AppendKey(line[:0], rec)
		p.write(line)
		p.write(rec.Value)
		err := p.out.WriteByte('\n')
		if p.printed++; p.printed == p.Limit {
			return cmp.Or(err, errEnough)
		}
		return err
	})
}

func (p *RecordPrinter) write(data []byte) {
	if p.Escape {
		_, _ = p.out.WriteString(render.PrintableWithTabs(string(data)))
	} else {
		_, _ = p.out.Write(data)
	}
}

// tell says each thing once, after the records that came before it.
func (p *RecordPrinter) tell(remark run.Remark) {
	if !p.told[remark] {
		p.told[remark] = true
		_ = p.out.Flush()
		p.Tell(remark)
	}
}
