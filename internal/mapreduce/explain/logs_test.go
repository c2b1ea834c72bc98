package explain_test

import (
	"fmt"
	"testing"

	"splittool/format"
	"splittool/internal/diagnose"
	"splittool/internal/mapreduce"
	"splittool/internal/mapreduce/historytest"
	"splittool/internal/mapreduce/staging/jobtest"
	"splittool/internal/run"
	"splittool/internal/store"
)

// statsOfLogs runs a staged job on paper, and returns the stats of what is left when its split files are gone.
func statsOfLogs(t *testing.T, dir string, printed func(*format.Split) string) *diagnose.Stats {
	t.Helper()
	splits := jobtest.Splits(t, dir)
	job := historytest.Healthy(len(splits), 8)
	var texts []string
	for i, s := range splits {
		texts = append(texts, printed(s))
		job.Maps[i].Attempts[0].Records, job.Maps[i].Attempts[0].HBaseBytes = s.InputLength, s.InputLength
	}
	history, logs := job.WriteFinished(t, texts)
	files := mapreduce.Files{Histories: []store.Place{store.Local(history)}, Logs: new(store.Local(logs))}
	r, err := mapreduce.Read(files, run.Options{Need: run.NeedSettings, From: store.NewChosen(t.Context())})
	jobtest.Must(t, err)
	st, err := diagnose.StatsOf(r.InputStage(), run.How{})
	jobtest.Must(t, err)
	return st
}

// printing fills a template with fields.
func printing(template string, names ...string) func(*format.Split) string {
	return func(s *format.Split) string {
		var values []any
		for _, name := range names {
			for _, f := range s.Fields {
				if f.Name == name {
					values = append(values, f)
				}
			}
		}
		return fmt.Sprintf(template, values...)
	}
}

func TestLogsGiveTheCausesOfTheSplitFiles(t *testing.T) {
	const reports = "../../../testdata/reports/"
	ofPig := func(s *format.Split) string {
		return fmt.Sprintf("Number of splits :1\nTotal Length = %d\nInput split[0]:\n   Length = %[1]d\n  Locations:\n", s.Length)
	}
	skewed := append(files(pig, 1, 20*gib, "/big/%d"), files(pig, 9, 100*mib, "/in/%d")...)
	for name, c := range map[string]struct {
		dir, cause, words string
		printed           func(*format.Split) string
	}{
		"small Pig":  {jobtest.Build(t, nil, files(pig, 30, mib, "/in/%d")...), "small-files", "not their files", ofPig},
		"skewed Pig": {jobtest.Build(t, nil, skewed...), "straggler", "Lower the split size", ofPig},
		"HBase": {reports + "hbase-region-skew", "straggler small-regions", "counted as read",
			printing("Split(tablename=t, scan=, startrow=%s, endrow=%s, regionLocation=rs1, regionname=3b)", "start_row", "end_row")},
		"Cassandra": {reports + "cassandra-vnodes", "small-token-ranges", "counters",
			printing("ColumnFamilySplit((%s, '%s] @[dn1])", "start_token", "end_token")},
		"Sqoop": {reports + "sqoop-date-skew", "stretched-range", "--boundary-query",
			printing("%s AND %s", "lower_clause", "upper_clause")},
	} {
		expect(t, name+", staged", statsOf(t, c.dir), c.cause)
		expect(t, name+", logged", statsOfLogs(t, c.dir, c.printed), c.cause, c.words, "!not known")
	}

	nameOnly := printing("org.apache.hadoop.mapreduce.lib.db.DBInputFormat$DBInputSplit@341814d3")
	expect(t, "no toString", statsOfLogs(t, reports+"sqoop-date-skew", nameOnly), "", "split files are needed")
}
