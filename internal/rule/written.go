package rule

import (
	"io"

	"splittool/format"
	"splittool/internal/hadoop"
)

// Written gives splits that have only a class and ranges as the client would have written them.
type Written struct {
	format.Source
	onlyWhole bool
	writer    *format.Writer // works out the offsets
	metaBytes byteCounter

	lengths, paths, starts []format.Field // of the last combined split
}

// AsWritten adds fields and offsets to the splits of Hadoop's own formats. With onlyWhole, any other loses its class.
func AsWritten(src format.Source, onlyWhole bool) *Written {
	w := &Written{Source: src, onlyWhole: onlyWhole}
	header, _ := src.Header()
	w.writer = format.NewWriter(io.Discard, &w.metaBytes, format.Header{Count: header.Count}, format.Options{})
	return w
}

// Next implements [format.Source].
func (w *Written) Next() (*format.Split, error) {
	s, err := w.Source.Next()
	if err != nil {
		return nil, err
	}
	if fields := w.fieldsOf(s); fields != nil {
		*s = format.Split{Index: s.Index, Class: s.Class, Fields: fields, Locations: s.Locations}
		return s, w.writer.Write(s)
	}
	if w.onlyWhole {
		s.Class, s.Fields = "", nil
	}
	return s, nil
}

// MetaSize returns how large job.splitmetainfo would be. It uses the source up.
func (w *Written) MetaSize() (int64, error) {
	if err := format.Each(w, func(*format.Split) error { return nil }); err != nil {
		return 0, err
	}
	err := w.writer.Close()
	return int64(w.metaBytes), err
}

type byteCounter int64

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

// fieldsOf returns nil for a class that has more in it than its ranges.
func (w *Written) fieldsOf(s *format.Split) []format.Field {
	switch s.Class {
	case hadoop.NewFileSplit, hadoop.OldFileSplit:
		in := s.Inputs[0]
		return format.NewFileSplit(in.Path, in.Start, in.Length).Fields
	case newPackage + "CombineFileSplit", oldLibPackage + "CombineFileSplit":
		lengths, paths, starts := w.lengths[:0], w.paths[:0], w.starts[:0]
		for _, in := range s.Inputs {
			lengths = append(lengths, format.Field{Kind: format.Int, Int: in.Length})
			paths = append(paths, format.Field{Kind: format.String, Text: in.Path})
			starts = append(starts, format.Field{Kind: format.Int, Int: in.Start})
		}
		w.lengths, w.paths, w.starts = lengths, paths, starts
		return []format.Field{
			{Name: "total_length", Kind: format.Int, Int: hadoop.Length(s.Inputs)},
			{Name: "lengths", Kind: format.List, Fields: lengths},
			{Name: "paths", Kind: format.List, Fields: paths},
			{Name: "starts", Kind: format.List, Fields: starts},
		}
	}
	return nil
}
