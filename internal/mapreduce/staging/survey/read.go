package survey

import (
	"cmp"
	"io"

	"splittool/format"
)

// readRecords reads job.split to its end, past any damage.
func (s *Survey) readRecords(file io.Reader) (err error) {
	in, claims := format.NewSplitReader(file, format.Options{Classes: s.Job.Classes}), s.claims()
	s.Split.Header, err = in.Header()
	s.Split.Err, err = damage(err)
	if err != nil {
		return err
	}
	s.Split.Notes.Add(s.Split.Header.Notes)
	in.Salvage()
	if s.Split.Err != nil && s.Split.Header.SingleFile {
		s.Split.Trailing = s.Job.Split.Size()
		return nil
	}
	if s.Split.Err != nil {
		if err := in.Skip(claims.after(0)); err != nil {
			return err
		}
	}
	if s.opts.Contents {
		s.Contents.Reserve(len(s.Entries))
	}
	s.Records = make([]Record, 0, cap(s.Entries))
	misfits, outer := misfits{}, outerClasses{known: map[string]bool{}}
	size, isSingle := s.Job.Split.Size(), s.Split.Header.SingleFile
	var split format.Split
	for {
		start := in.Offset()
		ended := in.Next(&split, claims.end(start))
		broken, err := damage(ended)
		switch {
		case err != nil:
			return err
		case ended == nil:
			s.addRecord(&split)
			outer.add(s, &split)
			misfits.add(s, &split)
			continue
		case broken == nil || isSingle && start == size:
			s.Split.Err, s.Split.Trailing = cmp.Or(s.Split.Err, broken), size-start
			misfits.excuse(s)
			return nil
		}
		s.addUnreadable(start, broken)
		if isSingle {
			return nil
		}
		if err := in.Skip(claims.after(start)); err != nil {
			return err
		}
	}
}
