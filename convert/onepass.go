package convert

import (
	"cmp"
	"errors"
	"io"
	"os"

	"splittool/format"
)

// errNotOrdinary ends a try at building in one pass.
var errNotOrdinary = errors.New("the document is not an ordinary one")

// buildInOnePass builds an ordinary document: a pair of files, with fields for every split, and no
// fault. Any other needs its head read first, so for that it leaves nothing behind and reports false.
func buildInOnePass(dir string, doc io.ReadSeeker) (Result, bool) {
	if present, err := os.ReadDir(dir); err != nil || len(present) > 0 {
		return Result{}, false
	}
	out, err := format.Create(dir)
	if err != nil {
		return Result{}, false
	}
	defer out.Discard()

	b := builder{head: newHead()}
	b.result = Result{Files: []string{format.SplitFile, format.MetaFile}, Classes: b.Classes}
	write := func(s *format.Split) error {
		if s.Raw || s.Record != "" || s.Entry != "" {
			return errNotOrdinary
		}
		if err := out.Write(s); err != nil || len(s.Notes) > 0 {
			return errNotOrdinary
		}
		b.result.Splits++
		return nil
	}
	if b.readOrdinary(doc, write) != nil || out.Close() != nil {
		return Result{}, false
	}
	return b.finish(), true
}

func (b *builder) readOrdinary(doc io.ReadSeeker, write func(*format.Split) error) error {
	p, err := newParser(doc)
	if err != nil {
		return err
	}
	hasSplits := false
	err = p.eachKey(func(key string) error {
		switch key {
		case "splits":
			hasSplits = true
			return b.writeList(p, write)
		case "$schema", "schema_version":
			value, err := p.next()
			return cmp.Or(err, b.set(key, &value))
		}
		return errNotOrdinary
	})
	if err != nil || !hasSplits {
		return errNotOrdinary
	}
	return p.end()
}
