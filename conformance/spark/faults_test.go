//go:build conformance

package spark

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	orderFiles  = 4
	numbers     = "id bigint, item string, quantity int, price double"
	texts       = "id bigint, item string, quantity string, price double"
	orderAsCSV  = "%d,%s,%s,%.2f"
	orderAsJSON = `{"id":%d,"item":%q,"quantity":%s,"price":%.2f}`
)

// A fault is one way to make an application fail.
type fault struct {
	name, format string
	job          string // one of those in Faults.java that use textFile; without it, spark.read reads the files
	schema       string // of the query, and of sound files
	spoil        spoiler
	thrown       string // a part of Spark's error, which shows that it failed as planned
	kind         string
}

// A spoiler is what is wrong with the input.
type spoiler int

const (
	nothing spoiler = iota
	letterInNumber
	shortRecord
	longRecord
	cutFile
	damagedPage
	otherType
)

var faults = []fault{
	{"csv-failfast", "csv", "", numbers, letterInNumber, "MALFORMED_RECORD_IN_PARSING", "record"},
	{"parquet-cast", "parquet", "", texts, letterInNumber, "CAST_INVALID_INPUT", "record"},
	{"orc-cast", "orc", "", texts, letterInNumber, "CAST_INVALID_INPUT", "record"},
	{"text-quoted", "csv", "parse", "", letterInNumber, "NumberFormatException", "record"},
	{"text-short", "csv", "parse", "", shortRecord, "ArrayIndexOutOfBoundsException", "record"},
	{"json-malformed", "json", "", numbers, shortRecord, "MALFORMED_RECORD_IN_PARSING", "record"},
	{"gzip-cut", "csv.gz", "parse", "", cutFile, "Unexpected end of input stream", "damaged-input"},
	{"parquet-page", "parquet", "", numbers, damagedPage, "FAILED_READ_FILE", "damaged-input"},
	{"parquet-type", "parquet", "", numbers, otherType, "PARQUET_COLUMN_DATA_TYPE_MISMATCH", "damaged-input"},
	{"missing-class", "csv", "load-class", "", nothing, "ClassNotFoundException", "setup"},
	{"memory-long-record", "csv", "square", "", longRecord, "OutOfMemoryError", "memory"},
	{"memory-sound-input", "csv", "hoard", "", nothing, "OutOfMemoryError", "memory"},
}

// A culprit is where a fault was put. Without a path, the input is sound.
type culprit struct {
	Path        string
	Offset, Row *span // if set, a suspect's must be within it
}

// A span includes both of its ends.
type span struct{ First, Last int64 }

func (s *span) admits(n *int64) bool { return s == nil || n != nil && s.First <= *n && *n <= s.Last }

// orders returns some lines, one of them spoilt, with that one's number and offset.
func (f fault) orders(random *rand.Rand, spoil spoiler) (data []byte, row, offset int64) {
	count := 1200 + random.Int64N(800)
	row = random.Int64N(count)
	layout := orderAsCSV
	if f.format == "json" {
		layout = orderAsJSON
	}
	for i := range count {
		item, quantity := fmt.Sprint("item-", random.IntN(300)), fmt.Sprint(1+random.IntN(999))
		switch {
		case i == row && spoil == letterInNumber:
			quantity += "O4"
		case i == row && spoil == longRecord:
			item = strings.Repeat(item, 10_000)
		}
		line := fmt.Sprintf(layout, 10_000+i, item, quantity, 100*random.Float64())
		if i == row {
			if offset = int64(len(data)); spoil == shortRecord {
				line = line[:strings.Index(line, "item-")+len("item")]
			}
		}
		data = append(append(data, line...), '\n')
	}
	return data, row, offset
}

// writeInput fills dir with files of orders, and puts the fault in one of them.
func (f fault) writeInput(t *testing.T, spark *jvm, random *rand.Rand, dir string) (want culprit) {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o700))
	isColumnar := f.format == "parquet" || f.format == "orc"
	columns := request{Op: "columns", Source: f.format}
	bad := random.IntN(orderFiles)
	for i := range orderFiles {
		path, schema, spoil := filepath.Join(dir, fmt.Sprintf("orders-%d.%s", i, f.format)), f.schema, nothing
		if i == bad && f.spoil != nothing {
			want.Path, spoil = path, f.spoil
		}
		data, row, offset := f.orders(random, spoil)
		if f.format == "csv.gz" {
			data = gzipped(t, data)
		}
		switch spoil {
		case letterInNumber, shortRecord, longRecord:
			if isColumnar {
				want.Row = &span{row, row}
			} else {
				want.Offset = &span{offset, offset}
			}
		case cutFile:
			data = data[:len(data)/4+random.IntN(len(data)/2)]
		case otherType:
			schema = texts
		}
		must(t, os.WriteFile(path, data, 0o600))
		columns.Paths, columns.Words = append(columns.Paths, path), append(columns.Words, schema)
	}
	if !isColumnar {
		return want
	}
	var chunks [][]struct{ Start, Length int64 }
	must(t, spark.ask(t, columns, &chunks))
	if f.spoil == damagedPage {
		// The chunk has one page, whose header stays whole. The last group may be too small for that.
		chunk := chunks[bad][random.IntN(len(chunks[bad])-1)]
		data, err := os.ReadFile(want.Path)
		must(t, err)
		copy(data[chunk.Start+chunk.Length/2:], bytes.Repeat([]byte{0xff}, int(chunk.Length/4)))
		must(t, os.WriteFile(want.Path, data, 0o600))
		want.Offset = &span{chunk.Start, chunk.Start + chunk.Length - 1}
	}
	return want
}

func gzipped(t *testing.T, data []byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(data)
	must(t, err)
	must(t, w.Close())
	return packed.Bytes()
}
