//go:build conformance

package records

import (
	"slices"
	"testing"

	"splittool/internal/records"
)

// soundJobs gives a file of each codec and of each kind of SequenceFile.
func (d dice) soundJobs(t *testing.T) (jobs []job) {
	for _, suffix := range append(streamSuffixes, ".bz2") {
		text := d.text(3000, "a", "b", "some words", "\n")
		jobs = append(jobs, job{name: "part" + suffix, data: d.compress(t, "part"+suffix, text, 600)})
	}
	for _, compression := range []string{"NONE", "RECORD", "BLOCK"} {
		jobs = append(jobs, d.sequenceJob(t, "Long", "Text", compression, "default", 40))
	}
	return jobs
}

func (d dice) withData(j job, data []byte) job {
	j.data, j.oldAPI = data, d.IntN(2) == 0
	j.splits = []split{{0, int64(len(data))}}
	if j.format == records.SequenceFile || j.name == "part.bz2" {
		j.splits = append(j.splits, cutEvery(len(data)/3+1, len(data))...)
	}
	return j
}

// A cut file gives the records that Hadoop gives. Where Hadoop does not report the cut, we say so.
func TestCutFiles(t *testing.T) {
	d, sum := newDice(t), newTally(t)
	for _, whole := range d.soundJobs(t) {
		for range 60 {
			sum.compareWith(t, d.withData(whole, whole.data[:d.IntN(len(whole.data))]), sameOrWarns)
		}
	}
}

// After a changed bit, two decoders notice the damage at different points. So this holds less: our records agree with
// Hadoop's as far as both go, and if we report nothing, then Hadoop has the same records and no error.
func TestChangedBits(t *testing.T) {
	d, sum := newDice(t), newTally(t)
	for _, whole := range d.soundJobs(t) {
		for range 60 {
			j := d.withData(whole, slices.Clone(whole.data))
			at := d.IntN(len(j.data))
			if j.format == records.SequenceFile {
				const classNames = 64 // A changed name is just a class that we do not know.
				at = classNames + d.IntN(len(j.data)-classNames)
			}
			j.data[at] ^= 1 << d.IntN(8)
			sum.files++
			for i, theirs := range j.hadoop(t) {
				ours := j.ours(t, j.splits[i])
				want, got := j.lines(theirs), j.lines(ours)
				n := min(len(want), len(got))
				allClear := ours.Failure == ""
				if !slices.Equal(want[:n], got[:n]) || allClear && (len(want) != len(got) || theirs.Failure != "") {
					t.Errorf("byte %d changed in %s\nHadoop: %d records, error %q\nours: %d records, error %q",
						at, j.describe(j.splits[i]), len(want), theirs.Failure, len(got), ours.Failure)
				}
				sum.count(theirs)
			}
		}
	}
}
