package survey_test

import (
	"fmt"
	"strings"
	"testing"

	"splittool/conformance/largejob"
	"splittool/format"
	"splittool/internal/mapreduce/staging/jobtest"
	"splittool/internal/mapreduce/staging/survey"
)

func TestALargeJobIsSurveyedAsASmallOneIs(t *testing.T) {
	dir := t.TempDir()
	jobtest.Must(t, largejob.WriteDir(dir, 9000))
	split, meta := jobtest.Read(t, dir, format.SplitFile), jobtest.Read(t, dir, format.MetaFile)
	path := strings.LastIndex(split, "hdfs:")
	for name, files := range map[string][2]string{
		"sound":          {split, meta},
		"a byte after":   {split + "\x00", meta},
		"an entry after": {split, meta + "\x00\x8b\x01\x00\x00\x00\x00\x01"},
		"cut":            {split, meta[:len(meta)-1]},
		"another length": {split, meta[:len(meta)-1] + "\x7f"},
		"a refused path": {split[:path] + "://" + split[path+3:], meta},
		"a zero in path": {split[:path+20] + "\x00" + split[path+21:], meta},
	} {
		jobtest.Write(t, dir, format.SplitFile, files[0])
		jobtest.Write(t, dir, format.MetaFile, files[1])
		describe := func(opts survey.Options) string {
			s, err := survey.Run(jobtest.Open(t, dir), opts)
			jobtest.Must(t, err)
			return fmt.Sprint(s.Entries, s.Counted, s.HostBytes, s.HostLists, s.Records, s.Faults, s.Match, s.Meta.Err,
				s.Split.Trailing, s.Meta.Trailing, s.Contents.Spans, s.Contents.Paths(), s.Contents.Dirs.BySplits()[0].Bytes)
		}
		// Asking for hosts rules out the short way.
		if describe(survey.Options{Contents: true}) != describe(survey.Options{Contents: true, Hosts: true}) {
			t.Errorf("%s: the surveys differ", name)
		}
	}
}
