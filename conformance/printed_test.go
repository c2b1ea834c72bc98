//go:build conformance

package conformance

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/mapreduce/splittext"
)

// printedKinds are those whose text must be read back, with the job's input format where the text needs that.
var printedKinds = map[string]string{
	"pig-0.13.0-split": "", "pig-0.17.0-split": "", "pig-0.17.0-compressed": "",
	"hbase-1.2.6-table": "", "hbase-1.2.6-old-table": "", "hbase-2.6.4-table": "", "hbase-2.6.4-old-table": "",
	"hbase-0.94.27-table":     "org.apache.hadoop.hbase.mapreduce.TableInputFormat",
	"hbase-0.94.27-old-table": "org.apache.hadoop.hbase.mapred.TableInputFormat",
	"cassandra-3.11.16-split": "", "sqoop-1.4.7-cloudera-db-clauses": "", "sqoop-1.4.7-db-rows": "", "mongo-2.0.2-split": "",
	"accumulo-1.10.4-range":     "org.apache.accumulo.core.client.mapreduce.AccumuloInputFormat",
	"accumulo-1.10.4-batch":     "org.apache.accumulo.core.client.mapreduce.AccumuloInputFormat",
	"accumulo-1.10.4-old-range": "org.apache.accumulo.core.client.mapred.AccumuloInputFormat",
	"accumulo-1.10.4-old-batch": "org.apache.accumulo.core.client.mapred.AccumuloInputFormat",
	"hive-3.1.3-input":          "", "hive-3.1.3-combine": "", "hive-3.1.3-orc": "", "hive-3.1.3-tez-orc": "",
	"hive-3.1.3-bucketized": "org.apache.hadoop.hive.ql.io.BucketizedHiveInputFormat",
	"hudi-0.14.1-hive":      "org.apache.hudi.hadoop.hive.HoodieCombineHiveInputFormat",
	"hudi-0.14.1-realtime":  "", "hudi-0.14.1-combine": "", "parquet-1.16.0-split": "", "tez-0.10.4-old-grouped": "",
}

// readsPrinted compares each split of a job with what splittool makes of the text that its class prints.
func readsPrinted(t *testing.T, java *jvm, name, dir string) {
	inputFormat, listed := printedKinds[name]
	if !listed {
		return
	}
	settings := conf.New()
	settings.Set(conf.KeyOldFormat, inputFormat)
	printed := ask[[]struct{ Text string }](t, java, "read", dir)
	job, err := format.Open(dir)
	must(t, err)
	defer func() { must(t, job.Close()) }()

	read := 0
	for want, err := range job.All() {
		must(t, err)
		text := printed[want.Index].Text
		got := splittext.Parse(text, settings)
		if got == nil { // random values can make a text ambiguous
			continue
		}
		read++
		if got.Class != want.Class || got.HasLength && got.InputLength != want.InputLength {
			t.Fatalf("%q: got %s of %d, want %s of %d", text, got.Class, got.InputLength, want.Class, want.InputLength)
		}
		unqualified := cmp.Transformer("path", func(r format.Range) string {
			r.Path = hadoop.Unqualified(r.Path)
			return hadoop.RangeText(r)
		})
		if diff := cmp.Diff(want.Inputs, got.Inputs, unqualified); got.Inputs != nil && diff != "" {
			t.Fatalf("%q (-job.split +text):\n%s", text, diff)
		}
		for _, f := range got.Fields {
			for _, stored := range want.Fields {
				// A log loses the spaces at the end of a message.
				if f.Name == stored.Name && f.Kind < format.List && f.String() != stored.String() &&
					f.String() != strings.TrimSpace(stored.String()) {
					t.Fatalf("%q: got %s=%q, want %q", text, f.Name, f, stored)
				}
			}
		}
	}
	t.Logf("%d of %d texts were read back", read, len(printed))
	// Few random clauses are SQL.
	if read == 0 || read < len(printed)*3/4 && !strings.HasSuffix(name, "-clauses") {
		t.Errorf("only %d of %d texts were read back, and the first is %q", read, len(printed), printed[0].Text)
	}
}
