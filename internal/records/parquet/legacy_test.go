package parquet

import (
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// Arrow writes none of these, so the cases follow the rules in the format's specification.

func TestOldListsAndMaps(t *testing.T) {
	group := func(name string, repetition, children int32) element {
		return element{Name: name, Repetition: repetition, Children: children}
	}
	marked := func(e element, converted int32) element {
		e.Converted = thrift.New(converted)
		return e
	}
	list := marked(group("a", optional, 1), convertedList)
	one := element{Name: "x", Type: thrift.New[int32](typeInt32)}
	many := element{Name: "x", Type: one.Type, Repetition: repeated}
	for _, c := range []struct {
		want   string
		schema []element
	}{
		{"array<int>", []element{many}},
		{"array<int>", []element{list, many}},
		{"array<int>", []element{list, group("bag", repeated, 1), one}},
		{"array<struct<x:int>>", []element{list, group("array", repeated, 1), one}},
		{"array<struct<x:int>>", []element{list, group("a_tuple", repeated, 1), one}},
		{"array<struct<x:int,x:int>>", []element{list, group("item", repeated, 2), one, one}},
		{"array<array<int>>", []element{list, marked(group("array", repeated, 1), convertedList), many}},
		{"map<int,int>", []element{marked(group("a", optional, 1), convertedKeyValue), group("map", repeated, 2), one, one}},
	} {
		fields, _ := readSchema(append([]element{group("root", 0, 1)}, c.schema...))
		if got := fields[0].typeName(); got != c.want || fields[0].rep != 1 {
			t.Errorf("got %s at level %d, want %s at level 1", got, fields[0].rep, c.want)
		}
	}
}

func TestLZ4InHadoopsFraming(t *testing.T) {
	data := "\x00\x00\x00\x03" + "\x00\x00\x00\x03\x20ab" + "\x00\x00\x00\x02\x10c" + // a block of two chunks
		"\x00\x00\x00\x01" + "\x00\x00\x00\x02\x10d"
	if got := new(inflater).inflate(codecLZ4, new([]byte), []byte(data), 4); string(got) != "abcd" {
		t.Errorf("got %q", got)
	}
}

func TestBitPackedLevels(t *testing.T) {
	var levels runs
	(&column{leftInPage: 8}).startLevels(&levels, &cursor{0b00000101, 0b00111001, 0b01110111}, 7, encodingBitPacked)
	for want := range uint32(8) {
		if got := levels.next(); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}
