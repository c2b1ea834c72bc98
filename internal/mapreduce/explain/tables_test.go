package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"splittool/format"
	"splittool/internal/mapreduce/staging/jobtest"
)

// regions returns the splits of an HBase scan, which may differ from region to region.
func regions(count int, size int64, scan func(region int) string) (splits []jobtest.Split) {
	for i := range count {
		splits = append(splits, jobtest.Split{
			Class: "org.apache.hadoop.hbase.mapreduce.TableSplit",
			Fields: jobtest.Fields{
				"version": -2, "table": "t", "start_row": fmt.Sprint(i), "end_row": fmt.Sprint(i + 1),
				"host": "rs1", "scan": scan(i), "length": size, "region": "r",
			},
		})
	}
	return splits
}

func noScan(int) string { return "" }

func TestSmallRegions(t *testing.T) {
	const cause = "small-regions"
	const table, perRegion = "org.apache.hadoop.hbase.mapreduce.TableInputFormat", "hbase.mapreduce.tableinput.mappers.per.region"
	tiny := regions(30, mib, noScan)
	expectAll(t, map[string]situation{
		"all tiny": {reading(table), tiny, cause, says("30 of 30", "Merge", noSetting, "!fileinputformat")},
		"divided":  {reading(table, perRegion+"=10"), tiny, cause, says("unset "+perRegion, "!Merge", noSetting)},

		"few":          {reading(table), tiny[:10], "", nil},
		"large":        {reading(table), regions(30, gib, noScan), "", nil},
		"not measured": {reading(table), regions(30, 0, noScan), "", nil},
	})
}

func TestLargeRecords(t *testing.T) {
	filter := strings.Repeat("QUJD", 5000)
	grouped := files(pig, 3, 100*mib, "/in/%d")
	for _, s := range grouped {
		s.Fields["target_ops"] = strings.Repeat("ab", 9000)
	}
	expectAll(t, map[string]situation{
		"scan": {nil, regions(3, gib, func(int) string { return filter }), "large-records", says("the scan field", "3 splits")},
		"Pig":  {nil, grouped, "large-records", says("the target_ops field", "!region")},

		"short scan":      {nil, regions(3, gib, func(int) string { return filter[:400] }), "", nil},
		"different scans": {nil, regions(3, gib, func(i int) string { return fmt.Sprint(filter, i) }), "", nil},
		"one split":       {nil, regions(1, gib, func(int) string { return filter }), "", nil},
	})
}

func TestTokenRanges(t *testing.T) {
	ring := func(count int, rows int64) (splits []jobtest.Split) {
		for i := range count {
			splits = append(splits, jobtest.Split{
				Class: "org.apache.cassandra.hadoop.ColumnFamilySplit",
				Fields: jobtest.Fields{
					"start_token": fmt.Sprint(i), "end_token": fmt.Sprint(i + 1), "hosts": []string{}, "length": rows,
				},
			})
		}
		return splits
	}
	const cause = "small-token-ranges"
	expectAll(t, map[string]situation{
		"no job.xml": {nil, ring(48, 10), cause, says("48 maps for 480 rows", "num_tokens", noSetting)},
		"large size": {jobtest.Settings{"cassandra.input.split.size": "1000000"}, ring(48, 60000), cause, says("cannot lower")},

		"full ranges": {nil, ring(48, 60000), "", nil},
		"few ranges":  {nil, ring(6, 10), "", nil},
	})
}

func TestStretchedRanges(t *testing.T) {
	dates := func(days ...string) []jobtest.Split {
		for i := range days {
			days[i] = "'" + days[i] + "'"
		}
		return jobtest.Ranges("valid_to", days...)
	}
	ofHadoop := dates("1970-01-01", "1998-01-01", "2026-01-01")
	for i := range ofHadoop {
		ofHadoop[i].Class = "org.apache.hadoop.mapreduce.lib.db.DataDrivenDBInputFormat$DataDrivenDBInputSplit"
	}
	const cause = "stretched-range"
	expectAll(t, map[string]situation{
		"far future": {nil, dates("2019-05-01", "6009-09-01", "9999-12-31"), cause,
			says("valid_to", "9999-12-31 looks like", "the first of the 2 maps", "--boundary-query")},
		"both ends": {nil, dates("1900-01-01", "5950-01-01", "9999-12-31"), cause, says("one of the 2 maps")},
		"not Sqoop": {nil, ofHadoop, cause, says("the last of the 2 maps", "!--")},

		"birthdays":  {nil, dates("1931-04-17", "1970-01-01", "2008-09-30"), "", nil},
		"short span": {nil, dates("1970-01-01", "1972-01-01", "1974-01-01"), "", nil},
		"one map":    {nil, dates("1900-01-01", "2026-01-01"), "", nil},
		"numbers":    {nil, jobtest.Ranges("id", "1900", "1963", "2026"), "", nil},
	})
}

func TestEntriesInAnotherOrder(t *testing.T) {
	dir := jobtest.Build(t, reading(jobtest.NewText), jobtest.Cut(jobtest.File, "/a", 300*mib, 128*mib)...)
	s := jobtest.Splits(t, dir)
	jobtest.Replace(t, dir, format.MetaFile, s[0].Entry+s[1].Entry+s[2].Entry, s[2].Entry+s[0].Entry+s[1].Entry)
	expect(t, "last entry first", statsOf(t, dir), "", "3 maps for 300 MiB", "m_000000   44 MiB")
}
