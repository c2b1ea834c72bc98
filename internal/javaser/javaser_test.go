package javaser

import (
	"strings"
	"testing"
)

func utf(s string) string { return string([]byte{0, byte(len(s))}) + s }

// class describes a serializable class. Each field is its type code and its name, and for an object its type.
func class(name, flags, super string, fields ...string) string {
	const version = "\x00\x00\x00\x00\x00\x00\x00\x01"
	return "\x72" + utf(name) + version + flags + string([]byte{0, byte(len(fields))}) + strings.Join(fields, "") + "\x78" + super
}

const (
	null       = "\x70"
	plain      = "\x02"
	writesMore = "\x03"
)

func text(s string) string { return "\x74" + utf(s) }

// file is an object of a class with a superclass.
var file = Magic + "\x73" +
	class("File", plain, class("Base", plain, null, "I"+utf("id")), "L"+utf("path")+text("Ljava/lang/String;")) +
	"\x00\x00\x01\x02" + text("/a")

func TestFieldsOfAClassAndItsSuperclass(t *testing.T) {
	v := Parse(file)
	if !v.Is("File") || v.Field("id").Bits != 258 || v.Field("path").Text != "/a" {
		t.Errorf("got %+v", v)
	}
	if v.Field("none").Field("deeper").Is("File") {
		t.Error("a missing field has a class")
	}
}

func TestWhatAClassWritesItself(t *testing.T) {
	const block = "\x77\x02ab"
	v := Parse(Magic + "\x73" + class("List", writesMore, null) + block + text("x") + null + "\x78")
	if v == nil || len(v.Elements) != 2 || v.Elements[0].Text != "x" || v.Elements[1] != nil {
		t.Errorf("got %+v", v)
	}
}

func TestAnArrayMayHoldItself(t *testing.T) {
	const secondHandle = "\x71\x00\x7e\x00\x01"
	v := Parse(Magic + "\x75" + class("[LObject;", plain, null) + "\x00\x00\x00\x01" + secondHandle)
	if v == nil || len(v.Elements) != 1 || v.Elements[0] != v {
		t.Errorf("got %+v", v)
	}
}

func TestBadStreamsGiveNil(t *testing.T) {
	nested := func(depth int) string {
		const inner = "\x75\x71\x00\x7e\x00\x00\x00\x00\x00\x01"
		return Magic + "\x75" + class("[LObject;", plain, null) + "\x00\x00\x00\x01" + strings.Repeat(inner, depth) + null
	}
	if Parse(nested(maxDepth/2)) == nil {
		t.Error("nesting within the limit was refused")
	}
	for name, stream := range map[string]string{
		"no magic":       text("a"),
		"trailing byte":  file + null,
		"unknown handle": Magic + "\x71\x00\x7e\x00\x00",
		"huge array":     Magic + "\x75" + class("[J", plain, null) + "\x7f\xff\xff\xff",
		"too deep":       nested(maxDepth),
	} {
		if Parse(stream) != nil {
			t.Errorf("%s was read", name)
		}
	}
	for size := range len(file) {
		if Parse(file[:size]) != nil {
			t.Errorf("the first %d bytes were read", size)
		}
	}
}
