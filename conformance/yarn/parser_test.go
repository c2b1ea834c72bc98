//go:build conformance && linux

package yarn

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"splittool/internal/mapreduce/jhist/jhisttest"
)

const ownClassPath = "target/classes:target/lib/hadoop/*"

var update = flag.Bool("update", false, "write the fixtures of internal/history again")

// TestParser compares every field with JobHistoryParser. Each release's Avro schema gives the real
// runs a new form, which that release's own parser then reads.
func TestParser(t *testing.T) {
	histories, _ := filepath.Glob("../../testdata/runs/*/history/*.jhist")
	unfinished, _ := filepath.Glob("../../testdata/runs/[ak]*/staging/*_1.jhist")
	jars, _ := filepath.Glob("target/lib/releases/*.jar")
	if len(histories) == 0 || len(unfinished) == 0 || len(jars) == 0 {
		t.Fatal("the runs or the jars are missing")
	}
	histories = append(histories, unfinished...)

	t.Run("as written", func(t *testing.T) {
		answers := bytes.Split(output(t, java(ownClassPath, "Parser", histories...)), []byte("\n"))
		for i, history := range histories {
			compare(t, answers[i], history)
		}
	})
	for _, jar := range jars {
		release := strings.TrimSuffix(jar[strings.LastIndex(jar, "-")+1:], ".jar")
		t.Run(release, func(t *testing.T) {
			dir := t.TempDir()
			parser := java(jar+":"+ownClassPath, "Parser", append([]string{"-rewrite", dir}, histories...)...)
			answers := bytes.Split(output(t, parser), []byte("\n"))
			for i, history := range histories {
				json, binary := fmt.Sprintf("%s/%d.json", dir, i), fmt.Sprintf("%s/%d.binary", dir, i)
				compare(t, answers[i], json)
				compare(t, answers[i], binary)
				if *update && strings.Contains(history, "combine-bad") {
					prefix := "../../internal/mapreduce/jhist/testdata/" + release
					writeGzip(t, prefix+"-json.jhist.gz", read(t, json))
					writeGzip(t, prefix+"-binary.jhist.gz", read(t, binary))
					writeGzip(t, prefix+"-expected.json.gz", answers[i])
				}
			}
		})
	}
}

func compare(t *testing.T, answer []byte, history string) {
	t.Helper()
	if diff := jhisttest.Diff(answer, read(t, history)); diff != "" {
		t.Fatalf("%s:\n%s", history, diff)
	}
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return data
}

func write(t *testing.T, name string, data []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, data, 0o644))
}

func writeGzip(t *testing.T, name string, data []byte) {
	t.Helper()
	var packed bytes.Buffer
	out := gzip.NewWriter(&packed)
	_, err := out.Write(data)
	must(t, err)
	must(t, out.Close())
	write(t, name, packed.Bytes())
}
