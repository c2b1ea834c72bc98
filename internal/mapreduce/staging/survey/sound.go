package survey

import (
	"errors"
	"io"

	"splittool/format"
	"splittool/internal/mapreduce/staging"
)

// A job.split of this size is first taken to be sound, as most are. Its two files can then be read together, on several cores.
const soundFrom = 1 << 20

var errNotSound = errors.New("the job needs a closer look")

// runSound surveys a job, with its contents, whose splits all read files. At the first oddity it gives up, and returns nil.
func runSound(j *staging.Job) *Survey {
	s := newSurvey(j, Options{Contents: true})
	err := s.pass(j.Split, func(split io.Reader) error {
		return s.pass(j.Meta, func(meta io.Reader) error {
			return s.readSound(format.NewReader(split, meta, format.Options{Classes: j.Classes}))
		})
	})
	if err != nil || len(s.Records) == 0 {
		return nil
	}
	s.Contents.Finish()
	s.match()
	return s
}

func (s *Survey) readSound(r *format.Reader) error {
	header, err := r.Header()
	if err != nil || len(header.Notes) > 0 {
		return errNotSound
	}
	s.Split.Header, s.Meta.Header, s.Counted = header, header, header.Count
	room := min(header.Count, int(s.Job.Meta.Size()/32))
	s.Entries, s.Records = make([]Entry, 0, room), make([]Record, 0, room)
	s.Contents.Reserve(room)
	err = format.InBatches(r, func() format.Batch { return &soundBatch{Survey: newSurvey(s.Job, s.opts), into: s} })
	if split, meta := r.Rest(); split.Offset < s.Job.Split.Size() || meta.Offset < s.Job.Meta.Size() {
		return errNotSound
	}
	return err
}

// A soundBatch is the survey of some splits, on its way into that of the job.
type soundBatch struct {
	*Survey
	into  *Survey
	isOdd bool
}

func (b *soundBatch) Add(split *format.Split) {
	record := b.recordOf(split)
	b.isOdd = b.isOdd || len(split.Notes) > 0 || split.Inferred || len(split.Inputs) == 0 || record.Impossible ||
		!record.HasLength || record.Length != split.InputLength || b.refusal(split) != nil
	b.Records = append(b.Records, record)
	b.addEntry(split)
	b.Contents.Add(split.Index, split)
}

func (b *soundBatch) Flush() error {
	if b.isOdd {
		return errNotSound
	}
	s := b.into
	s.Entries, s.Records, s.HostBytes = append(s.Entries, b.Entries...), append(s.Records, b.Records...), s.HostBytes+b.HostBytes
	for hosts, entries := range b.HostLists {
		s.countHostLists(hosts, entries)
	}
	b.Contents.MoveTo(&s.Contents)
	b.Entries, b.Records, b.HostBytes, b.HostLists = b.Entries[:0], b.Records[:0], 0, nil
	return nil
}
