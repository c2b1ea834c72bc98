package survey

import (
	"cmp"
	"io"

	"splittool/format"
)

// A recordReader reads job.split to its end, past any damage.
type recordReader struct {
	*Survey
	in     *format.SplitReader
	claims *claims

	misfits misfits
	outer   outerClasses
}

func (s *Survey) readRecords(file io.Reader) (err error) {
	r := &recordReader{
		Survey: s, in: format.NewSplitReader(file, format.Options{Classes: s.Job.Classes}), claims: s.claims(),
		misfits: misfits{}, outer: outerClasses{known: map[string]bool{}},
	}
	s.Split.Header, err = r.in.Header()
	s.Split.Err, err = damage(err)
	if err != nil {
		return err
	}
	s.Split.note(s.Split.Header.Notes)
	r.in.Salvage()
	if s.Split.Err != nil && s.Split.Header.SingleFile {
		s.Split.Trailing = s.Job.Split.Size()
		return nil
	}
	if s.Split.Err != nil {
		if err := r.in.Skip(r.claims.after(0)); err != nil {
			return err
		}
	}
	if s.opts.Contents {
		s.Contents.Reserve(len(s.Entries))
	}
	s.Records = make([]Record, 0, cap(s.Entries))
	return r.readAll()
}

func (r *recordReader) readAll() error {
	size, isSingle := r.Job.Split.Size(), r.Split.Header.SingleFile
	var split format.Split
	for {
		start := r.in.Offset()
		ended := r.in.Next(&split, r.claims.end(start))
		broken, err := damage(ended)
		switch {
		case err != nil:
			return err
		case ended == nil:
			r.addRecord(&split)
			r.outer.add(r.Survey, &split)
			r.misfits.add(r.Survey, &split)
			continue
		case broken == nil || isSingle && start == size:
			r.Split.Err, r.Split.Trailing = cmp.Or(r.Split.Err, broken), size-start
			r.misfits.excuse(r.Survey)
			return nil
		}
		r.addUnreadable(start, broken)
		if isSingle {
			return nil
		}
		if err := r.in.Skip(r.claims.after(start)); err != nil {
			return err
		}
	}
}
