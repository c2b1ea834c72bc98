package survey

import (
	"splittool/format"
	"splittool/internal/render"
)

// Unrepairable says why no sound job can be made from job.split, which must be there, or returns "".
func (s *Survey) Unrepairable() string {
	const editAgain = "; fetch the files again, and make the edit in the JSON from splittool convert"
	switch {
	case len(s.Job.Split.Head) == 0:
		return "job.split is empty, and only it has the paths"
	case s.Edit != nil && s.Edit.Stuck >= 0:
		return "job.split was edited as text, and nothing confirms what the record of " +
			render.Task(s.Edit.Stuck) + " should be" + editAgain
	}
	if resized := s.Resized(); resized != nil {
		return "the records of " + render.Tasks(resized, 50) + " have changed in size, " +
			"and no layout is known that could show that they are whole" + editAgain
	}
	confirmed := 0
	for i := range s.Records {
		if !s.Confirmed(i) {
			continue
		}
		if s.MaybeEdited[i] {
			return "text in the record of " + render.Task(s.Task(i)) + " may have been edited, " +
				"and no entry or other record shows where it ends" + editAgain
		}
		confirmed++
	}
	if confirmed == 0 && (len(s.Records) > 0 || s.Split.Err != nil || s.Counted > 0) {
		return "job.split holds no record that can be read, and that its entry or its neighbours confirm"
	}
	return ""
}

// LeastMetaSize returns a size that no metainfo file for the confirmed records can be under.
func (s *Survey) LeastMetaSize() int64 {
	if s.Split.Header.SingleFile {
		return 0
	}
	size := int64(len("META-SPL\x01\x00"))
	var entry []byte
	for i, record := range s.Records {
		if s.Confirmed(i) {
			entry = format.AppendVLong(append(entry[:0], 0), record.Offset) // no hosts
			size += int64(len(format.AppendVLong(entry, max(record.Length, 0))))
		}
	}
	return size
}
