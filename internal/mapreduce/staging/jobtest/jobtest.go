// Package jobtest makes and damages staging directories for tests.
package jobtest

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"splittool/convert"
	"splittool/format"
	"splittool/internal/conf"
	"splittool/internal/crcfile"
	"splittool/internal/mapreduce/staging"
	"splittool/internal/store"
)

// Testdata is the top-level folder of fixtures, as seen from the package that is being tested.
var Testdata = func() string {
	up := "../"
	for range 8 {
		if _, err := os.Stat(up + "go.mod"); err == nil {
			break
		}
		up += "../"
	}
	return up + "testdata/"
}()

// Settings are the properties of a job.xml.
type Settings map[string]string

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Build writes a job into a new directory. With nil settings it has no job.xml.
// Otherwise that has the number of maps too, unless the settings give it.
func Build(t testing.TB, settings Settings, splits ...Split) (dir string) {
	t.Helper()
	document, err := json.Marshal(map[string]any{"splits": append([]Split{}, splits...)})
	Must(t, err)
	dir = t.TempDir()
	_, err = convert.FromJSON(dir, bytes.NewReader(document), nil)
	Must(t, err)
	if settings == nil {
		return dir
	}
	all := maps.Clone(settings)
	if all[conf.KeyMaps]+all["mapred.map.tasks"] == "" {
		all[conf.KeyMaps] = strconv.Itoa(len(splits))
	}
	var text bytes.Buffer
	for _, key := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintf(&text, "<property><name>%s</name><value>", key)
		Must(t, xml.EscapeText(&text, []byte(all[key])))
		text.WriteString("</value></property>\n")
	}
	Write(t, dir, conf.JobFile, "<configuration>\n"+text.String()+"</configuration>\n")
	return dir
}

// Copy copies a folder of the fixtures into a new directory.
func Copy(t testing.TB, fixture string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	Must(t, os.CopyFS(dir, os.DirFS(Testdata+fixture)))
	return dir
}

// Read returns the content of a file.
func Read(t testing.TB, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	Must(t, err)
	return string(data)
}

// Write writes a file. It removes its checksums, which a copy from HDFS does not have either.
func Write(t testing.TB, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(t, os.WriteFile(path, []byte(content), 0o600))
	err := os.Remove(filepath.Join(dir, crcfile.Name(name)))
	if !errors.Is(err, fs.ErrNotExist) {
		Must(t, err)
	}
}

// Remove removes a file.
func Remove(t testing.TB, dir, name string) {
	t.Helper()
	Must(t, os.Remove(filepath.Join(dir, name)))
}

// Replace changes bytes everywhere in a file, as sed does. They must be there.
func Replace(t testing.TB, dir, name, from, to string) {
	t.Helper()
	data := []byte(Read(t, dir, name))
	if !bytes.Contains(data, []byte(from)) {
		t.Fatalf("no %q in %s", from, name)
	}
	Write(t, dir, name, string(bytes.ReplaceAll(data, []byte(from), []byte(to))))
}

// Open finds the job in a directory.
func Open(t testing.TB, dir string) *staging.Job {
	t.Helper()
	j, err := staging.Find(store.Local(dir), false)
	Must(t, err)
	return j
}

// Splits reads a sound job.
func Splits(t testing.TB, dir string) (splits []*format.Split) {
	t.Helper()
	j, err := format.Open(dir)
	Must(t, err)
	for s, err := range j.All() {
		Must(t, err)
		splits = append(splits, s.Clone())
	}
	Must(t, j.Close())
	return splits
}

// Cases returns the rows of the cases.tsv in a folder of the fixtures, without the heading.
func Cases(t testing.TB, folder string) [][]string {
	t.Helper()
	r := csv.NewReader(bytes.NewBufferString(Read(t, Testdata+folder, "cases.tsv")))
	r.Comma, r.LazyQuotes = '\t', true
	rows, err := r.ReadAll()
	Must(t, err)
	if len(rows) < 2 {
		t.Fatalf("%s has no cases", folder)
	}
	return rows[1:]
}

// Says fails the test unless a text has each of the words. It must not have one that starts with "!".
func Says(t testing.TB, name, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		bare, unwanted := strings.CutPrefix(word, "!")
		if strings.Contains(text, bare) == unwanted {
			t.Errorf("%s: want %q, got\n%s", name, word, text)
		}
	}
}

// Reading returns the settings of a job with an input format, and any more as KEY=VALUE.
// A class in a package named mapred is of the old API, as are Hive's two.
func Reading(inputFormat string, more ...string) Settings {
	settings := Settings{conf.KeyNewAPI: "true", conf.KeyNewFormat: inputFormat}
	if strings.Contains(inputFormat, ".mapred.") || strings.HasSuffix(inputFormat, "HiveInputFormat") {
		settings = Settings{conf.KeyNewAPI: "false", conf.KeyOldFormat: inputFormat}
	}
	for _, setting := range more {
		key, value, _ := strings.Cut(setting, "=")
		settings[key] = value
	}
	return settings
}
