package records

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"strings"
	"time"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/store"
)

// Files opens the input of a job. The zero value opens none.
type Files struct {
	From      *store.Chosen
	Submitted time.Time // when the job's splits were made; zero if there is no job
	Force     bool      // read a file that has changed since

	// These may be nil.
	Warn     func(text string)
	Progress func(label string, done, all int64)
}

type openFile struct {
	io.ReaderAt
	info   fs.FileInfo
	isCopy bool
}

func (f *Files) open(path string, use func(*openFile) error) error {
	if f.From == nil {
		return errors.New("no file system was chosen")
	}
	place, err := f.From.Resolve(path)
	if err != nil {
		return err
	}
	file, info, err := place.OpenRegular()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return use(&openFile{file.(io.ReaderAt), info, f.From.IsCopy(path)})
}

func (file *openFile) kind() (string, error) {
	head := make([]byte, 64)
	n, err := file.ReadAt(head, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return Sniff(head[:n]), err
}

// Kind returns what [Sniff] makes of a file.
func (f *Files) Kind(path string) (kind string, err error) {
	err = f.open(path, func(file *openFile) error {
		kind, err = file.kind()
		return err
	})
	return kind, err
}

func (f *Files) warn(text string) {
	if f.Warn != nil {
		f.Warn(text)
	}
}

// Read calls emit for each record of a part.
func (f *Files) Read(part Part, emit func(*Record) error) error {
	if part.List != nil {
		return part.List(emit)
	}
	return f.open(part.Config.Qualify(part.Path), func(file *openFile) error {
		if err := f.lookAt(file, &part); err != nil || part.OnlyText && part.Format != Text {
			return err
		}
		if part.Columns != nil && !part.Format.HasRows() {
			return fmt.Errorf("%s has no columns to choose from; only Parquet, ORC and Avro have", part.Path)
		}
		if changed := f.change(part.Range, file); changed != nil && !f.Force {
			return changed
		} else if changed != nil {
			f.warn(changed.Error())
		}
		return Read(file.ReaderAt, file.info.Size(), part.Range, part.Options, emit)
	})
}

// Count returns how many records a part has.
func (f *Files) Count(part Part) (n int64, err error) {
	err = f.Read(part, func(*Record) error { n++; return nil })
	return n, err
}

// A ChangedError says that a file is not as the job read it.
type ChangedError struct{ Path, How string }

func (e *ChangedError) Error() string {
	return e.Path + " has changed since the job was submitted, so the task got other records: " + e.How
}

// change returns how a file differs from the one that a range was made of, or nil. A copy has a time of its own.
func (f *Files) change(in format.Range, file *openFile) error {
	const clockSkew = time.Minute
	end, now := hadoop.Sum(in.Start, in.Length), file.info
	switch {
	case f.Submitted.IsZero():
	case end > now.Size() && end != math.MaxInt64: // that length means "all the rest"
		return &ChangedError{in.Path, fmt.Sprintf("it now has %s, and the split ends at byte %s",
			render.Count(now.Size(), "byte"), render.Number(end))}
	case now.ModTime().After(f.Submitted.Add(clockSkew)) && !file.isCopy:
		return &ChangedError{in.Path, "it was written at " + now.ModTime().UTC().Format(time.DateTime) + " UTC"}
	}
	return nil
}

// lookAt settles a part's format. That is the job's own or, if nothing names one, what the file's first bytes show.
func (f *Files) lookAt(file *openFile, part *Part) error {
	if !part.Assumed && (part.Start > 0 || part.Format == SequenceFile || part.Format.HasRows()) {
		return nil
	}
	kind, err := file.kind()
	switch format, hasRows := TableFormat(kind); {
	case kind == "" && part.Assumed && part.Format == Text:
		// A file of rows whose start is damaged is still no text.
		part.Format, _ = TableFormat(strings.TrimPrefix(path.Ext(part.Path), "."))
	case kind == "":
	case !part.Assumed && kind != "LZO":
		f.warn(fmt.Sprintf("%s is in the %s format, but %s does not know that. These are the pieces that it hands "+
			"to the task, not the file's own records", part.Path, kind, render.ShortClass(part.Reader)))
	case kind == "SequenceFile":
		part.Format = SequenceFile
	case hasRows:
		part.Format = format
	case part.Assumed:
		return fmt.Errorf("%s is in the %s format, whose records splittool cannot read. %s",
			hadoop.RangeText(part.Range), kind, OtherTool(kind))
	}
	return err
}
