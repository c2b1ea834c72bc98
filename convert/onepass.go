package convert

import (
	"io"
	"os"

	"splittool/format"
)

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
	odd := func(s *format.Split) bool { return s.Raw || s.Record != "" || s.Entry != "" || len(s.Notes) > 0 }
	set := func(key string, value *format.Field) error {
		if key != "$schema" && key != "schema_version" {
			return errOdd
		}
		return b.set(key, value)
	}
	if b.readInRuns(doc, out, odd, set) != nil || out.Close() != nil {
		return Result{}, false
	}
	return b.finish(), true
}
