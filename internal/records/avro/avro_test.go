package avro

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"splittool/internal/records/table"
)

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/rows/avro/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func open(data []byte) (table.File, error) { return Open(bytes.NewReader(data), int64(len(data))) }

// rowsOf reads all columns, if none is given.
func rowsOf(data []byte, columns ...int) (string, error) {
	f, err := open(data)
	if err != nil {
		return "", err
	}
	if columns == nil {
		for i := range f.Columns() {
			columns = append(columns, i)
		}
	}
	var out []byte
	emit := func(row []byte) error { out = append(append(out, row...), '\n'); return nil }
	for g, err := range f.Groups(0, int64(len(data)), true) {
		if err == nil {
			err = f.Rows(g, columns, emit)
		}
		if err != nil {
			return string(out), err
		}
	}
	return string(out), nil
}

func isDamage(err error, text string) bool {
	var d *table.Damage
	return errors.As(err, &d) && strings.Contains(d.Error(), text)
}

func sized(s string) string { return string(binary.AppendVarint(nil, int64(len(s)))) + s }

// withRows makes a file with one block for each row.
func withRows(schema string, rows ...string) []byte {
	const marker = "0123456789abcdef"
	data := []byte(magic + "\x02" + sized("avro.schema") + sized(schema) + "\x00" + marker)
	for _, row := range rows {
		data = append(data, "\x02"+sized(row)+marker...)
	}
	return data
}

func TestRowsAreThoseOfFastavro(t *testing.T) {
	for _, name := range strings.Fields(`types-null types-deflate types-snappy types-zstandard types-bzip2 types-xz
		logical recursive no-record no-rows`) {
		expected := name
		if strings.HasPrefix(name, "types") {
			expected = "types"
		}
		want := string(fixture(t, expected+".jsonl"))
		if got, err := rowsOf(fixture(t, name+".avro")); err != nil || got != want {
			t.Errorf("%s: got %v\n%s\nwant\n%s", name, err, got, want)
		}
	}
}

func TestChosenColumns(t *testing.T) {
	got, err := rowsOf(fixture(t, "types-null.avro"), 10, 0)
	if err != nil || !strings.HasSuffix(got, `{"suit":"X","id":8}`+"\n"+`{"suit":"Y","id":9}`+"\n") {
		t.Errorf("got %v\n%s", err, got)
	}
}

func TestValuesByTheSpecification(t *testing.T) {
	const badDefault = `{"type":"record","name":"a-b","fields":[{"name":"x y","type":"int","default":null}]}`
	for _, c := range []struct{ schema, row, sparkType, want string }{
		{`{"type":"array","items":"int"}`, "\x03\x04\x02\x04\x02\x06\x00", "array<int>", `{"value":[1,2,3]}`},
		{`{"type":"bytes","logicalType":"big-decimal"}`, sized("\x02\x85\x04"), "decimal", `{"value":-1.23}`},
		{`{"type":"bytes","logicalType":"decimal","precision":1,"scale":2}`, sized("a"), "binary", `{"value":"YQ=="}`},
		{`{"type":"long","logicalType":"timestamp-nanos"}`, "\x01", "timestamp",
			`{"value":"1969-12-31T23:59:59.999999999Z"}`},
		{`{"type":"fixed","name":"U","size":16,"logicalType":"uuid"}`, "0123456789abcdef", "string",
			`{"value":"30313233-3435-3637-3839-616263646566"}`},
		{`{"type":"fixed","name":"D","size":12,"logicalType":"duration"}`,
			"\x01\x00\x00\x00\x02\x00\x00\x00\x03\x00\x00\x00",
			"struct<months:bigint,days:bigint,milliseconds:bigint>",
			`{"value":{"months":1,"days":2,"milliseconds":3}}`},
		{`["null","long","int"]`, "\x04\x02", "bigint", `{"value":1}`},
		{badDefault, "\x02", "int", `{"x y":1}`},
	} {
		data := withRows(c.schema, c.row)
		if got, err := rowsOf(data); err != nil || got != c.want+"\n" {
			t.Errorf("%s: got %s, %v", c.schema, got, err)
		} else if f, _ := open(data); f.Columns()[0].Type != c.sparkType {
			t.Errorf("%s: got %v", c.schema, f.Columns())
		}
	}
}

func TestBlockGoesToTheRangeWithItsMarker(t *testing.T) {
	data := fixture(t, "types-null.avro")
	f, err := open(data)
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for line := range strings.Lines(string(fixture(t, "types-null.blocks"))) {
		want = append(want, line)
	}
	for _, numbered := range []bool{false, true} {
		var got []string
		for at := range int64(len(data)) {
			for g, err := range f.Groups(at, 1, numbered) {
				if err != nil || g.Anchor != at || g.Start != at+16 || numbered && g.Index != len(got) {
					t.Fatalf("byte %d got %+v, %v", at, g, err)
				}
				got = append(got, fmt.Sprintln(g.Start, g.Length, g.Rows))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBlocksAcrossPages(t *testing.T) {
	var rows []string
	want := ""
	for i, size := range []int{pageSize - 100, 300, 2 * pageSize, pageSize - 9, 6 * pageSize, 1} {
		text := strings.Repeat(fmt.Sprint(i), size)
		rows, want = append(rows, sized(text)), want+`{"value":"`+text+"\"}\n"
	}
	if got, err := rowsOf(withRows(`"string"`, rows...)); err != nil || got != want {
		t.Errorf("got %d bytes, %v; want %d", len(got), err, len(want))
	}
}

func TestCutFile(t *testing.T) {
	data, all := fixture(t, "types-deflate.avro"), string(fixture(t, "types.jsonl"))
	for size := range len(data) {
		got, err := rowsOf(data[:size])
		isWhole := bytes.HasSuffix(data[:size], data[len(data)-16:])
		if !strings.HasPrefix(all, got) || isDamage(err, "") == isWhole {
			t.Fatalf("cut at %d: got %v\n%s", size, err, got)
		}
	}
}

func TestDamage(t *testing.T) {
	const endless = `{"type":"record","name":"R","fields":[{"name":"r","type":["R"]}]}`
	flipped := func(name string, fromEnd int) []byte {
		data := fixture(t, name)
		data[len(data)-fromEnd] ^= 1
		return data
	}
	for want, data := range map[string][]byte{
		"expected the sync marker": flipped("types-null.avro", 1),
		"expected the checksum":    flipped("types-snappy.avro", 17),
		"expected a schema":        withRows(`"nothing"`),
		"found 1 more bytes":       withRows(`"int"`, "\x00\x00"),
		"too many values":          withRows(`{"type":"array","items":"null"}`, "\xfe\xff\xff\xff\xff\x01"),
		"nested at most":           withRows(endless, strings.Repeat("\x00", 9000)),

		"block 1, column value: expected an index below 2, found 2": withRows(`["null","int"]`, "\x00", "\x04"),
	} {
		if _, err := rowsOf(data); !isDamage(err, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
