package sparkrule

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"splittool/internal/conf"
	"splittool/internal/hadoop"
	"splittool/internal/rule"
	"splittool/internal/store"
)

// These cases are worked out from Spark's rules. conformance/spark compares with Spark itself.

const mib = 1 << 20

func configOf(t *testing.T, pairs ...string) *conf.Conf {
	t.Helper()
	xml := "<configuration>"
	for i := 0; i < len(pairs); i += 2 {
		xml += fmt.Sprintf("<property><name>%s</name><value>%s</value></property>", pairs[i], pairs[i+1])
	}
	config, err := conf.Read("test", strings.NewReader(xml+"</configuration>"))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func notGzip(path string) bool { return !strings.HasSuffix(path, ".gz") }

func TestPacking(t *testing.T) {
	files := []hadoop.FileStatus{
		{Path: "/a", Size: 25 * mib}, {Path: "/b.gz", Size: 30 * mib}, {Path: "/c", Size: mib},
		{Path: "/d", Size: mib}, {Path: "/empty"}, {Path: "/_SUCCESS", Size: 1},
	}
	for _, c := range []struct {
		settings   []string
		want, rule string
	}{
		{
			[]string{KeyMaxPartitionBytes, "10MB"},
			"b.gz:0+30 | a:0+10 | a:10+10 | a:20+5 c:0+1 | d:0+1",
			"4 files of 57 MiB in all; split size = min(maxPartitionBytes 10 MiB, max(openCostInBytes 4.0 MiB, " +
				"37 MiB for each of 2 cores (assumed; set spark.default.parallelism))) = 10 MiB; " +
				"1 larger file cannot be split; " +
				"packing 6 pieces up to that size, largest first and each with the open cost, gives 5 partitions",
		},
		{[]string{keyMaster, "local"}, "b.gz:0+30 a:0+25 c:0+1 d:0+1", "73 MiB for each of 1 core (spark.master)"},
		{
			[]string{KeyParallelism, "1", KeyMinPartitionNum, "3", KeyOpenCost, "0"},
			"b.gz:0+30 | a:0+19 | a:19+6 c:0+1 d:0+1", "3 cores (spark.sql.files.minPartitionNum)",
		},
		{
			[]string{KeyMaxPartitionBytes, "10m", KeyMaxPartitionNum, "2"},
			"b.gz:0+30 | a:0+10 a:10+10 a:20+5 c:0+1 | d:0+1",
			"over maxPartitionNum 2, so packing again up to 41 MiB gives 3",
		},
	} {
		partitions, rule, err := FilePartitions(files, configOf(t, c.settings...), notGzip)
		var got []string
		for _, p := range partitions {
			for _, in := range p.Inputs {
				got = append(got, fmt.Sprintf("%s:%d+%d", in.Path[1:], in.Start/mib, in.Length/mib))
			}
			got = append(got, "|")
		}
		if err != nil || strings.Join(got, " ") != c.want+" |" || !strings.Contains(rule, c.rule) {
			t.Errorf("%v: got %v (%s), %v; want %s (%s)", c.settings, got, rule, err, c.want, c.rule)
		}
	}
}

func TestHostsWithTheMostBytesComeFirst(t *testing.T) {
	files := []hadoop.FileStatus{
		{Path: "/a", Size: 10, Blocks: []hadoop.Block{
			{Length: 4, Hosts: []string{"small"}}, {Offset: 4, Length: 6, Hosts: []string{"x", "y", "localhost"}},
		}},
		{Path: "/b", Size: 5, Blocks: []hadoop.Block{{Length: 5, Hosts: []string{"y", "z"}}}},
		{Path: "/c", Size: 1, Blocks: []hadoop.Block{{Length: 1, Hosts: []string{"w"}}}},
	}
	partitions, _, err := FilePartitions(files, configOf(t, KeyParallelism, "1"), notGzip)
	if err != nil || len(partitions) != 1 || !cmp.Equal(partitions[0].Hosts, []string{"y", "x", "z"}) {
		t.Errorf("got %v, %v", partitions, err)
	}
}

func TestBadSettings(t *testing.T) {
	files := []hadoop.FileStatus{{Path: "/a", Size: 1 << 40}}
	for _, c := range [][3]string{
		{KeyMaxPartitionBytes, "1.5g", `maxPartitionBytes is "1.5g": expected a whole number of bytes`},
		{KeyMaxPartitionBytes, "128MiB", "expected a whole number of bytes"},
		{KeyMaxPartitionBytes, "9000p", "less than 8192p"},
		{KeyMaxPartitionBytes, "0", "step cannot be 0"},
		{KeyMaxPartitionBytes, "128", "into 8,589,934,592 pieces, and the limit is 50,000,000"},
		{KeyOpenCost, "8000p", "too large"},
		{KeyOpenCost, "1p", "too large: 8,192 times"},
		{KeyMaxPartitionNum, "0", "from 1 to"},
		{KeyParallelism, "many", "from 1 to"},
	} {
		_, _, err := FilePartitions(files, configOf(t, c[0], c[1]), notGzip)
		if !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%s=%s: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestTextFileAsksForOneOrTwoSplits(t *testing.T) {
	for setting, want := range map[[2]string]int{
		{KeyParallelism, "1"}: 1, {KeyParallelism, "64"}: 2, {keyMaster, "local[1,3]"}: 1, {keyMaster, "yarn"}: 2,
		{KeyMinPartitionNum, "1"}: 2,
	} {
		if got, err := TextFileMinPartitions(configOf(t, setting[:]...)); got != want || err != nil {
			t.Errorf("%v: got %d, %v; want %d", setting, got, err, want)
		}
	}
}

func TestDataFiles(t *testing.T) {
	for _, c := range [][3]string{
		{"/t", "/t/a /t/sub/b", "/t/a"},
		{"/t/sub/b /t", "/t/a /t/sub/b /t/sub/c", "/t/sub/b /t/a"},
		{"/t /t/a", "/t/a /t/b", "/t/a /t/b /t/a"},
		{"/t", "/t/a /t/d=1/b /t/d=2/sub/c", "/t/d=1/b /t/d=2/sub/c"},
		{"/t/d=1 /t/d=2", "/t/d=1/a /t/d=2/b", "/t/d=1/a /t/d=2/b"},
		{"/t", "/t/sub/a /t/d=1/b", "Conflicting directory structures"},
		{"/t", "/t/d=1/a /t/e=1/b", "Conflicting partition column names"},
		{"/t", "/t/d=/a", "Empty partition column"},
	} {
		var files []hadoop.FileStatus
		for path := range strings.FieldsSeq(c[1]) {
			files = append(files, hadoop.FileStatus{Path: path})
		}
		files, err := dataFiles(strings.Fields(c[0]), files)
		var got []string
		for _, file := range files {
			got = append(got, file.Path)
		}
		if strings.Join(got, " ") != c[2] && (err == nil || !strings.Contains(err.Error(), `"`+c[2])) {
			t.Errorf("%s in %s: got %v, %v; want %s", c[1], c[0], got, err, c[2])
		}
	}
}

func TestListFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	tree := fstest.MapFS{"t/a": {}, "t/_SUCCESS": {}, "t/_temporary/b": {}, "t/_temporary/.c": {}, "p/d=1/e": {}}
	if err := os.CopyFS(".", tree); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ paths, recursive, want string }{
		{"t", "true", "a"},
		{"t/_SUCCESS t/a", "false", "a"},
		{"t/_temporary", "false", "b"},
		{"t/*", "false", "b a"},
		{"t t", "false", "a a"},
		{"t t", "true", "a"},
		{"p p", "false", "e"},
	} {
		from := store.NewChosen(t.Context())
		lister := &rule.Lister{From: from, Config: conf.New()}
		lister.Config.Set(conf.KeyRecursive, c.recursive)
		files, err := ListFiles(lister, strings.Fields(c.paths))
		var got []string
		for _, file := range files {
			got = append(got, nameOf(file.Path))
		}
		if err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%v: got %v, %v", c, got, err)
		}
	}
}
