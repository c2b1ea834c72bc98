package format

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"splittool/internal/crcfile"
)

// A JobWriter writes a new job's two files and their checksums. They appear once Close succeeds.
type JobWriter struct {
	dir, work string
	split     *crcfile.File
	records   *Writer
	spool     *os.File // of the entries: their count must be written before them
	entries   *bufio.Writer
	entry     []byte
	err       error
}

// Create starts a job in dir, which it makes if need be. It never replaces split files.
// Classes of your own go in opts, of which there may be one.
func Create(dir string, opts ...Options) (*JobWriter, error) {
	if err := cmp.Or(os.MkdirAll(dir, 0o777), hasNoSplitFiles(dir)); err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp(dir, ".splittool-partial-")
	if err != nil {
		return nil, err
	}
	w := &JobWriter{dir: dir, work: work}
	w.spool, err = os.Create(filepath.Join(work, "entries"))
	if err == nil {
		w.split, err = crcfile.Create(work, SplitFile)
	}
	if err != nil {
		w.Discard()
		return nil, err
	}
	w.records = NewWriter(w.split, nil, Header{}, cmp.Or(opts...))
	w.entries = bufio.NewWriterSize(w.spool, chunkSize)
	return w, nil
}

func hasNoSplitFiles(dir string) error {
	for _, name := range []string{SplitFile, MetaFile} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return &fs.PathError{Op: "create", Path: filepath.Join(dir, name), Err: fs.ErrExist}
		}
	}
	return nil
}

// Write adds a split, as [Writer.Write] does. After an error, Close fails too.
func (w *JobWriter) Write(s *Split) error {
	if w.err == nil {
		w.err = w.records.Write(s)
	}
	if w.err == nil {
		w.entry = appendEntry(w.entry[:0], s)
		w.err = checkEntry(s, len(w.entry))
	}
	if w.err == nil {
		_, w.err = w.entries.Write(w.entry)
	}
	return w.err
}

// NewPart returns an empty part for [JobWriter.Append].
func (w *JobWriter) NewPart() *Part { return w.records.NewPart() }

// Append adds the splits of a part, and empties it. After an error, Close fails too.
func (w *JobWriter) Append(p *Part) error {
	if w.err == nil {
		w.err = w.records.appendPart(p, w.entries)
	}
	return w.err
}

// Close puts the files in place. If it fails, it leaves none.
func (w *JobWriter) Close() error {
	defer w.Discard()
	if w.err != nil {
		return w.err
	}
	if err := cmp.Or(w.records.Close(), w.split.Close(), w.writeMeta(), hasNoSplitFiles(w.dir)); err != nil {
		return err
	}
	// The metainfo file comes last, so that a job is never found with only a part of its splits.
	names := []string{crcfile.Name(SplitFile), SplitFile, crcfile.Name(MetaFile), MetaFile}
	for i, name := range names {
		if err := os.Rename(filepath.Join(w.work, name), filepath.Join(w.dir, name)); err != nil {
			for _, placed := range names[:i] {
				err = errors.Join(err, os.Remove(filepath.Join(w.dir, placed)))
			}
			return err
		}
	}
	return nil
}

func (w *JobWriter) writeMeta() error {
	meta, err := crcfile.Create(w.work, MetaFile)
	if err != nil {
		return err
	}
	_, headerErr := meta.Write(AppendVLong([]byte(metaMagic+"\x01"), int64(w.records.count)))
	flushErr := w.entries.Flush()
	_, copyErr := io.Copy(meta, fromStart(w.spool))
	return cmp.Or(headerErr, flushErr, copyErr, meta.Close())
}

// Discard gives the job up, and removes what was written. After Close it does nothing.
func (w *JobWriter) Discard() {
	if w.split != nil {
		_ = w.split.Close()
	}
	_ = w.spool.Close()
	_ = os.RemoveAll(w.work)
	w.err = cmp.Or(w.err, fs.ErrClosed)
}
