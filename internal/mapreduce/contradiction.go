package mapreduce

import (
	"cmp"
	"fmt"
	"slices"

	"splittool/internal/records"
	"splittool/internal/render"
	"splittool/internal/rule"
	"splittool/internal/run"
)

// mostCounted is how many bytes of input are read to count their records.
const mostCounted = 256 << 20

// contradiction returns the first thing that is known of the job and does not fit the splits, or nil.
func (in *inference) contradiction(splits []rule.Split) error {
	if len(splits) != in.maps.Count {
		return fmt.Errorf("today's files give %s, and the job had %s",
			render.Count(len(splits), "split"), render.Count(in.maps.Count, "map"))
	}
	left := int64(mostCounted)
	for _, t := range in.maps.Ran {
		if t.Index >= len(splits) {
			continue
		}
		split := splits[t.Index]
		if t.Input.Evidence != "" && !sameRanges(t.Input.Ranges, split.Inputs) || !in.hostsFit(t, split) {
			return fmt.Errorf("today's files give %s another split than it had", in.maps.TaskName(t.Index))
		}
		a := t.Main()
		if a == nil || a.State != run.Succeeded {
			continue
		}
		if read, ok := bytesRead(a); ok && !in.bytesFit(read, split) {
			return fmt.Errorf("%s read %s, and today's files give it %s",
				in.maps.TaskName(t.Index), render.Count(read, "byte"), render.Number(split.Length()))
		}
		if a.Records < 0 || split.Length() > left {
			continue
		}
		left -= split.Length()
		if count, err := in.countRecords(split); err != nil {
			return err
		} else if count != a.Records {
			return fmt.Errorf("%s read %s, and today's files give it %s",
				in.maps.TaskName(t.Index), render.Count(a.Records, "record"), render.Number(count))
		}
	}
	return nil
}

// hostsFit looks only at combined splits, which are made by their hosts. The blocks of others may move freely.
func (in *inference) hostsFit(t *run.Task, split rule.Split) bool {
	if in.client.Rule != rule.Combined || in.isCopy || len(t.Input.Hosts) == 0 {
		return true
	}
	return slices.ContainsFunc(t.Input.Hosts, func(host string) bool { return slices.Contains(split.Hosts, host) })
}

// bytesRead returns the count of either API. A reader that does not keep it leaves 0.
func bytesRead(a *run.Attempt) (int64, bool) {
	n := a.Counters.Get("org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter", "BYTES_READ")
	return n, n > 0
}

// bytesFit reports whether a map of the split could have read so many bytes.
// A reader of lines reads all of its range, and then on to the end of a line and of its buffer.
func (in *inference) bytesFit(read int64, split rule.Split) bool {
	const mostAhead = 4 << 20
	if in.client.Rule != rule.BySize || in.client.Records == records.SequenceFile ||
		in.client.Records == records.FixedLength {
		return true
	}
	return read >= split.Length() && read-split.Length() <= mostAhead
}

func (in *inference) countRecords(split rule.Split) (count int64, err error) {
	opts := records.Options{Format: in.client.Records, OldAPI: in.client.OldAPI, Config: in.Settings}
	files := records.Files{From: in.opts.From, Warn: func(string) {}}
	for _, r := range split.Inputs {
		err = cmp.Or(err, files.Read(records.Part{Range: r, Options: opts}, func(*records.Record) error { count++; return nil }))
	}
	return count, err
}
