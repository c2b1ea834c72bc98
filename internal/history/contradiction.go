package history

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"splittool/format"
	"splittool/internal/history/jhist"
	"splittool/internal/inputformat"
	"splittool/internal/inputformat/record"
	"splittool/internal/render"
)

// mostCounted is how many bytes of input are read to count their records.
const mostCounted = 256 << 20

// contradiction returns the first thing that is known of the job and does not fit the splits, or nil.
func (in *inference) contradiction(splits []inputformat.Split) error {
	if len(splits) != in.Maps {
		return fmt.Errorf("today's files give %s, and the job had %s",
			render.Count(len(splits), "split"), render.Count(in.Maps, "map"))
	}
	left := int64(mostCounted)
	for _, t := range in.maps {
		if t.Index >= len(splits) {
			continue
		}
		split := splits[t.Index]
		if t.Source != "" && !sameRanges(t.Inputs, split.Inputs) || !in.hostsFit(t, split) {
			return fmt.Errorf("today's files give %s another split than it had", t.Name())
		}
		a := t.Main()
		if a == nil || a.State != jhist.Succeeded {
			continue
		}
		if read, ok := bytesRead(a); ok && !in.bytesFit(read, split) {
			return fmt.Errorf("%s read %s, and today's files give it %s",
				t.Name(), render.Count(read, "byte"), render.Number(split.Length()))
		}
		if t.Records(a) < 0 || split.Length() > left {
			continue
		}
		left -= split.Length()
		if records, err := in.countRecords(split); err != nil {
			return err
		} else if records != t.Records(a) {
			return fmt.Errorf("%s read %s, and today's files give it %s",
				t.Name(), render.Count(t.Records(a), "record"), render.Number(records))
		}
	}
	return nil
}

// hostsFit looks only at combined splits, which are made by their hosts. The blocks of others may move freely.
func (in *inference) hostsFit(t *Task, split inputformat.Split) bool {
	if in.client.Rule != inputformat.Combined || in.isCopy || len(t.Hosts) == 0 {
		return true
	}
	return slices.ContainsFunc(t.Hosts, func(host string) bool { return slices.Contains(split.Hosts, host) })
}

// bytesRead returns the count of either API. A reader that does not keep it leaves 0.
func bytesRead(a *jhist.Attempt) (int64, bool) {
	n, _ := a.Counters.Get("org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter", "BYTES_READ")
	return n, n > 0
}

// bytesFit reports whether a map of the split could have read so many bytes.
// A reader of lines reads all of its range, and then on to the end of a line and of its buffer.
func (in *inference) bytesFit(read int64, split inputformat.Split) bool {
	const mostAhead = 4 << 20
	if in.client.Rule != inputformat.BySize || in.client.Records == record.SequenceFile ||
		in.client.Records == record.FixedLength {
		return true
	}
	return read >= split.Length() && read-split.Length() <= mostAhead
}

func (in *inference) countRecords(split inputformat.Split) (count int64, err error) {
	opts := record.Options{Format: in.client.Records, OldAPI: in.client.OldAPI, Config: in.Config}
	for _, r := range split.Inputs {
		err = cmp.Or(err, in.readRange(r, opts, func(*record.Record) error { count++; return nil }))
	}
	return count, err
}

func (in *inference) readRange(r format.Range, opts record.Options, emit func(*record.Record) error) error {
	place, err := in.opts.From.Resolve(r.Path)
	if err != nil {
		return err
	}
	file, info, err := place.OpenRegular()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return record.Read(file.(io.ReaderAt), info.Size(), r, opts, emit)
}
