package convert

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"splittool/format"
	"splittool/internal/crcfile"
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
	b := builder{head: h, result: Result{Classes: h.Classes}}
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
	for _, w := range b.warnings {
		b.result.Warnings = append(b.result.Warnings, w.String())
	}
	return b.result
}

type builder struct {
	head
	files       []*crcfile.File
	split, meta io.Writer
	result      Result
	warnings    warnings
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
	w := format.NewWriter(b.split, b.meta, b.Header, format.Options{Classes: b.Classes})
	keepsEntry := func(s *format.Split) bool { return s.Entry != "" } // which holds an offset that no run knows
	if b.readInRuns(doc, w, keepsEntry, func(string, *format.Field) error { return nil }) != nil {
		if err := b.readPlainly(doc, w); err != nil {
			return err
		}
	}
	return cmp.Or(w.Close(),
		writeTrailing(b.split, b.splitTrailing, "split_trailing"),
		writeTrailing(b.meta, b.metaTrailing, "metainfo_trailing"))
}

// readPlainly goes through a document on one core, and finds its first fault.
func (b *builder) readPlainly(doc io.ReadSeeker, w *format.Writer) error {
	p, err := newParser(doc)
	if err != nil {
		return err
	}
	return p.eachKey(func(key string) error {
		if key == "splits" {
			return b.writeRest(p, w)
		}
		_, err := p.next()
		return err
	})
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

// writeRest writes the splits that no run has written.
func (b *builder) writeRest(p *parser, w *format.Writer) error {
	if err := p.open('[', "a list", "splits"); err != nil {
		return err
	}
	var s format.Split
	for index := 0; ; index++ {
		if more, err := p.more(); !more {
			return err
		}
		if index < b.result.Splits {
			if err := p.skip(); err != nil {
				return err
			}
			continue
		}
		value, err := p.next()
		if err != nil {
			return err
		}
		if err := b.readSplit(&s, value); err != nil {
			return under(err, "splits", strconv.Itoa(index))
		}
		kept := s.Record
		err = w.Write(&s)
		if _, invalid := errors.AsType[*format.FieldError](err); invalid {
			return under(err, "splits", strconv.Itoa(index))
		} else if err != nil {
			return err
		}
		b.warnings.review(&b.head, &s, kept)
		b.result.Splits++
	}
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
