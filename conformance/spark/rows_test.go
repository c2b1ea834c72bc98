//go:build conformance

package spark

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	rowsSeed = flag.Int("rows-seed", 1, "the seed of the files and cuts of TestRows")
	rowsDir  = flag.String("rows-dir", "", "keep the files and answers of TestRows here, and use those that it has")
)

const (
	rowsInFile = 700
	rowsSchema = "id bigint not null, flag boolean, i8 tinyint, i16 smallint, i32 int, i64 bigint, f32 float, " +
		"f64 double, text string, bytes binary, d9 decimal(9,2), d18 decimal(18,6), d38 decimal(38,10), day date, " +
		"instant timestamp, clock timestamp_ntz, list array<int>, lists array<array<string>>, " +
		"pairs map<string,decimal(5,0)>, deep struct<a:int,b:struct<c:array<struct<d:date,e:map<string,array<double>>>>>>"
)

// A rowsFile is a way to write a file. Settings without "spark." go to the format's library.
type rowsFile struct{ format, codec, name, settings string }

var rowsFiles = []rowsFile{
	{"parquet", "none", "v1", ""},
	{"parquet", "snappy", "int96", int96},
	{"parquet", "gzip", "millis", "spark.sql.parquet.outputTimestampType=TIMESTAMP_MILLIS"},
	{"parquet", "zstd", "plain", "parquet.enable.dictionary=false"},
	{"parquet", "lz4", "legacy", "spark.sql.parquet.writeLegacyFormat=true"},
	{"parquet", "lz4_raw", "full-dictionary", "parquet.dictionary.page.size=300"},
	{"parquet", "snappy", "v2", "parquet.writer.version=v2"},
	{"parquet", "lz4", "v2-plain-int96", "parquet.writer.version=v2 parquet.enable.dictionary=false " + int96},
	{"parquet", "zstd", "v2-streams", "parquet.writer.version=v2 parquet.enable.dictionary=false " +
		"parquet.enable.bytestreamsplit=true"},
	{"orc", "none", "dictionary", "orc.dictionary.key.threshold=1"},
	{"orc", "zlib", "direct", "orc.dictionary.key.threshold=0"},
	{"orc", "snappy", "v11", "orc.write.format=0.11"},
	{"orc", "zstd", "packed", "orc.encoding.strategy=COMPRESSION"},
	{"orc", "lz4", "small-chunks", "orc.compress.size=256 orc.buffer.size.enforce=true"},
	{"orc", "lzo", "bloom", "orc.bloom.filter.columns=text,i32"},
	{"avro", "uncompressed", "blocks", ""},
	{"avro", "deflate", "blocks", ""},
	{"avro", "snappy", "blocks", ""},
	{"avro", "zstandard", "blocks", ""},
	{"avro", "bzip2", "blocks", ""},
	{"avro", "xz", "blocks", ""},
}

const (
	int96 = "spark.sql.parquet.outputTimestampType=INT96"

	// commonSettings give each file a few groups, and each of Parquet's groups a few pages.
	commonSettings = "spark.sql.session.timeZone=UTC spark.sql.datetime.java8API.enabled=true " +
		"spark.sql.files.maxPartitionBytes=128m spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS " +
		"spark.sql.codegen.wholeStage=false spark.sql.orc.columnarWriterBatchSize=50 " +
		"parquet.block.row.count.limit=190 parquet.page.row.count.limit=60 parquet.page.size.row.check.min=10 " +
		"orc.stripe.row.count=200 orc.rows.between.memory.checks=50 avro.mapred.sync.interval=30000"
)

// A rowsAnswer is what splittool.spark.Rows gives. A row's id is its number in the file.
type rowsAnswer struct {
	Rows   []json.RawMessage
	Shares []struct {
		Reader        string
		Start, Length int64
		IDs           []int
	}
}

func (f rowsFile) request(path string, seed int) request {
	settings := map[string]string{}
	for setting := range strings.FieldsSeq(commonSettings + " " + f.settings) {
		key, value, _ := strings.Cut(setting, "=")
		if !strings.HasPrefix(key, "spark.") {
			key = "spark.hadoop." + key
		}
		settings[key] = value
	}
	schema := rowsSchema
	if f.format != "avro" { // whose keys are all strings
		schema += ", numbered map<int,boolean>"
	}
	return request{
		Op: "rows", Source: f.format, Codec: f.codec, To: path, Settings: settings,
		Options: map[string]string{"schema": schema, "seed": strconv.Itoa(seed), "rows": strconv.Itoa(rowsInFile)},
	}
}

func TestRows(t *testing.T) {
	dir := *rowsDir
	if dir == "" {
		dir = t.TempDir()
	}
	dir, err := filepath.Abs(dir)
	must(t, err)
	must(t, os.MkdirAll(dir, 0o700))
	var spark *jvm
	for i, f := range rowsFiles {
		name := fmt.Sprintf("%s-%s-%s", f.format, f.codec, f.name)
		path := filepath.Join(dir, fmt.Sprintf("%s-%d.%s", name, *rowsSeed, f.format))
		kept, err := os.ReadFile(path + ".json")
		if err != nil && spark == nil {
			spark = startSpark(t)
		}
		t.Run(name, func(t *testing.T) {
			if err != nil {
				must(t, os.RemoveAll(path))
				must(t, spark.ask(t, f.request(path, *rowsSeed*len(rowsFiles)+i), (*json.RawMessage)(&kept)))
				must(t, os.WriteFile(path+".json", kept, 0o600))
			}
			if f.format == "orc" {
				// Spark writes an instant as ORC's timestamp, which is a time on the writer's clock.
				kept = bytes.ReplaceAll(kept, []byte(`Z","clock"`), []byte(`","clock"`))
			}
			var answer rowsAnswer
			must(t, json.Unmarshal(kept, &answer))
			t.Parallel()
			compareRows(t, path, answer)
		})
	}
}

func compareRows(t *testing.T, path string, answer rowsAnswer) {
	if len(answer.Rows) != rowsInFile {
		t.Fatalf("Spark read %d rows of %d", len(answer.Rows), rowsInFile)
	}
	groups := 0
	for _, share := range answer.Shares {
		if share.Length == 1 && len(share.IDs) > 0 {
			groups++
		}
		input := fmt.Sprintf("%s:%d+%d", path, share.Start, share.Length)
		out, stderr, err := splittool("cat", "--offsets", input)
		if err != nil {
			t.Fatalf("cat %s: %v\n%s", input, err, stderr)
		}
		lines := slices.Collect(bytes.Lines(out))
		if len(lines) != len(share.IDs) {
			t.Fatalf("cat %s gives %d rows, and %s reads %d", input, len(lines), share.Reader, len(share.IDs))
		}
		for i, id := range share.IDs {
			cells := bytes.SplitN(lines[i], []byte("\t"), 3)
			if len(cells) != 3 || string(cells[1]) != strconv.Itoa(id) {
				t.Fatalf("cat %s: %s reads row %d, found %s", input, share.Reader, id, lines[i])
			}
			if problem := difference(decodeRow(t, cells[2]), decodeRow(t, answer.Rows[id])); problem != "" {
				t.Fatalf("cat %s: row %d%s", input, id, problem)
			}
		}
	}
	if groups < 3 {
		t.Errorf("only %d groups go to a range of one byte, so the cuts miss the edges", groups)
	}
	t.Logf("%d groups, %d ranges", groups, len(answer.Shares))
}

func decodeRow(t *testing.T, text []byte) (row any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	must(t, decoder.Decode(&row))
	return row
}

// difference returns the path to the first value that is not Spark's, with both values, or "".
func difference(got, want any) string {
	switch want := want.(type) {
	case map[string]any:
		keys := slices.Sorted(maps.Keys(want))
		if got, ok := got.(map[string]any); ok && slices.Equal(slices.Sorted(maps.Keys(got)), keys) {
			for _, key := range keys {
				if problem := difference(got[key], want[key]); problem != "" {
					return "." + key + problem
				}
			}
			return ""
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				if problem := difference(got[i], want[i]); problem != "" {
					return fmt.Sprintf("[%d]%s", i, problem)
				}
			}
			return ""
		}
	default:
		if got == want || sameNumber(got, want) {
			return ""
		}
	}
	return fmt.Sprintf(": found %#v, Spark reads %#v", got, want)
}

// sameNumber compares decimals exactly, and floats, which Java gives as "float32 1.5", by their bits.
func sameNumber(got, want any) bool {
	number, ok := got.(json.Number)
	if !ok {
		return false
	}
	if want, ok := want.(json.Number); ok {
		a, _ := new(big.Rat).SetString(number.String())
		b, _ := new(big.Rat).SetString(want.String())
		return a.Cmp(b) == 0
	}
	var bits int
	var text string
	if _, err := fmt.Sscanf(fmt.Sprint(want), "float%d %s", &bits, &text); err != nil {
		return false
	}
	a, errA := strconv.ParseFloat(number.String(), bits)
	b, errB := strconv.ParseFloat(text, bits)
	return errA == nil && errB == nil && math.Float64bits(a) == math.Float64bits(b)
}
