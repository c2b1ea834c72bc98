package store

import (
	"io"
	"io/fs"
)

// A LazyFile is opened only if it is read, which spares a cluster the round trips.
type LazyFile struct {
	Place *Place
	file  fs.File
}

// ReadAt implements [io.ReaderAt].
func (f *LazyFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.file == nil {
		file, err := f.Place.Open()
		if err != nil {
			return 0, err
		}
		f.file = file
	}
	return f.file.(io.ReaderAt).ReadAt(p, offset)
}

// Close closes the file, if it was opened.
func (f *LazyFile) Close() {
	if f.file != nil {
		_ = f.file.Close()
		f.file = nil
	}
}
