package convert

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"splittool/format"
	"splittool/internal/crcfile"
	"splittool/internal/hadoop"
)

// A Result says what FromJSON built.
type Result struct {
	Files    []string // their names, sidecars aside
	Splits   int
	Warnings []string        // one for each kind of problem, with a count
	Classes  *format.Classes // with which to read the files
}

// FromJSON builds the files that a document describes, with their .crc sidecars, in an existing
// directory. It overwrites nothing, and leaves nothing behind if it fails. The document may have a
// BOM or be UTF-16, and may be read more than once. A fault in it is reported as an [*Error].
//
// Classes, which may be nil, serve where the document carries no layout of its own.
func FromJSON(dir string, doc io.ReadSeeker, classes *format.Classes) (Result, error) {
	if classes.Defined() == nil {
		if result, ok := buildInOnePass(dir, doc); ok {
			return result, nil
		}
	}
	h, err := readHead(doc, classes)
	if err != nil {
		return Result{}, locate(doc, err)
	}
	b := builder{head: h, result: Result{Splits: h.Count, Classes: h.Classes}}
	err = b.create(dir)
	if err == nil {
		err = b.writeSplits(doc)
	}
	for _, file := range b.files {
		err = cmp.Or(err, file.Close())
	}
	if err == nil {
		err = b.verify(dir)
	}
	if err != nil {
		for _, file := range b.files {
			file.Remove()
		}
		return Result{}, locate(doc, err)
	}
	return b.finish(), nil
}

// finish adds the warnings to the result.
func (b *builder) finish() Result {
	for _, d := range b.warnings {
		if d.count > 1 {
			d.message += fmt.Sprintf(" (%d splits in all)", d.count)
		}
		b.result.Warnings = append(b.result.Warnings, d.message)
	}
	return b.result
}

type builder struct {
	head
	files       []*crcfile.File
	split, meta io.Writer
	result      Result
	warnings    []*warning
}

type warning struct {
	kind, message string
	count, latest int // splits, and the index of the last
}

func (b *builder) create(dir string) (err error) {
	create := func(name string) (io.Writer, error) {
		file, err := crcfile.Create(dir, name)
		if err == nil {
			b.files, b.result.Files = append(b.files, file), append(b.result.Files, name)
		}
		return file, err
	}
	if b.HasSplit {
		b.split, err = create(format.SplitFile)
	}
	if b.HasMeta && err == nil {
		b.meta, err = create(format.MetaFile)
	}
	return err
}

func (b *builder) writeSplits(doc io.ReadSeeker) error {
	p, err := newParser(doc)
	if err != nil {
		return err
	}
	w := format.NewWriter(b.split, b.meta, b.Header, format.Options{Classes: b.Classes})
	err = p.eachKey(func(key string) error {
		if key == "splits" {
			return b.writeList(p, w.Write)
		}
		_, err := p.next()
		return err
	})
	if err != nil {
		return err
	}
	return cmp.Or(w.Close(),
		writeTrailing(b.split, b.splitTrailing, "split_trailing"),
		writeTrailing(b.meta, b.metaTrailing, "metainfo_trailing"))
}

func writeTrailing(w io.Writer, raw, key string) error {
	if raw == "" {
		return nil
	} else if w == nil {
		return errorAt("the document builds no such file", key)
	}
	_, err := io.WriteString(w, raw)
	return err
}

func (b *builder) writeList(p *parser, write func(*format.Split) error) error {
	if err := p.open('[', "a list", "splits"); err != nil {
		return err
	}
	var s format.Split
	index := -1
	return p.elements(func(value *format.Field) error {
		index++
		if err := b.readSplit(&s, value); err != nil {
			return under(err, "splits", strconv.Itoa(index))
		}
		kept := s.Record
		err := write(&s)
		if _, invalid := errors.AsType[*format.FieldError](err); invalid {
			return under(err, "splits", strconv.Itoa(index))
		}
		if err == nil {
			b.review(&s, kept != "" && s.Record == "")
		}
		return err
	})
}

// review notes what an edit may have overlooked.
func (b *builder) review(s *format.Split, droppedRecord bool) {
	if b.HasEntries() && !b.NoLengths && s.Unit != format.UnknownUnit && s.InputLength != s.Length {
		b.warn(s, "input_length", "is %d, but the fields give %d; remove it to have it worked out",
			s.InputLength, s.Length)
	}
	if problem := s.Inconsistency(); problem != nil {
		b.warn(s, "fields", "%s: expected %s, found %s", problem.Field, problem.Expected, problem.Found)
	}
	for _, in := range s.Inputs {
		if exception := hadoop.PathException(in.Path); exception != "" {
			b.warn(s, "fields", "Hadoop refuses the path %q: %s", in.Path, exception)
		} else if in.Start < 0 {
			b.warn(s, "fields", "no task can read from the start %d", in.Start)
		}
	}
	if droppedRecord {
		b.warn(s, "original_record", "no longer agrees with the fields, so the fields were written")
	}
}

func (b *builder) warn(s *format.Split, key, message string, args ...any) {
	for _, d := range b.warnings {
		if d.kind == message {
			if d.latest != s.Index {
				d.count, d.latest = d.count+1, s.Index
			}
			return
		}
	}
	text := fmt.Sprintf(".splits[%d].%s: ", s.Index, key) + fmt.Sprintf(message, args...)
	b.warnings = append(b.warnings, &warning{kind: message, message: text, count: 1, latest: s.Index})
}

// verify reads back what was built, because raw bytes can add up to files that do not decode.
func (b *builder) verify(dir string) error {
	readers := map[string]io.Reader{}
	for _, name := range b.result.Files {
		file, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		readers[name] = file
	}
	r := format.NewReader(readers[format.SplitFile], readers[format.MetaFile], format.Options{Classes: b.Classes})
	err := format.InBatches(r, func() format.Batch { return discard{} })
	if damage, ok := errors.AsType[*format.Error](err); ok {
		problem := "would give a file that does not decode: " + damage.Error()
		if damage.Split < 0 || damage.Split >= b.Count {
			return errorAt(problem)
		}
		return errorAt(problem, "splits", strconv.Itoa(damage.Split))
	}
	return err
}

type discard struct{}

func (discard) Add(*format.Split) {}
func (discard) Flush() error      { return nil }
