package conf

import (
	"errors"
	"strings"
	"testing"
)

// Hadoop 3.4.2 gave these verdicts and values; conformance/jobxml_test.go asks it about many more.

func asUTF16(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

func TestFaultsThatGoLetsPass(t *testing.T) {
	a := prop("a", "1")
	for name, content := range map[string]string{
		"UTF-16 declared as UTF-8": asUTF16(file(`<?xml version="1.0" encoding="UTF-8"?>`, a)),
		"UTF-8 declared as UTF-16": file(`<?xml version="1.0" encoding="UTF-16"?>`, a),
		"Latin-1 in a comment":     file("", "<!-- caf\xe9 -->", a),
		"CDATA after the root":     file("", a) + "<![CDATA[ ]]>",
	} {
		c, err := Read(JobFile, strings.NewReader(content))
		if bad, ok := errors.AsType[*Error](err); !ok || bad.Fault != Malformed || c.Get("a") != "1" {
			t.Errorf("%s: got a=%q and %v", name, c.Get("a"), err)
		}
	}
}

func TestRareXMLGetsNoAllClear(t *testing.T) {
	a := prop("a", "1")
	for name, content := range map[string]string{
		"more than ASCII":        file(`<?xml version="1.0" encoding="US-ASCII"?>`, a, prop("b", "é")),
		"no version":             file(`<?xml encoding="UTF-8"?>`, a),
		"DOCTYPE after the root": file("", a) + "<!DOCTYPE configuration>",
		"attribute twice":        file("", `<property name="b" name="c"/>`, a),
		"prefix not declared":    file("", "<x:note/>", a),
	} {
		c, err := Read(JobFile, strings.NewReader(content))
		if bad, ok := errors.AsType[*Error](err); !ok || bad.Fault != Unsupported || c.Get("a") != "1" {
			t.Errorf("%s: got a=%q and %v", name, c.Get("a"), err)
		}
	}
}

func TestPropertiesAreTakenWhereverTheyStand(t *testing.T) {
	for content, want := range map[string]string{
		"<conf>" + prop("a", "1") + "</conf>":                                      "1",
		file("", file("", prop("a", "1"))):                                         "1",
		file("", prop("a", "1<b>2</b><!-- 3 -->4")):                                "124",
		file("", `<property name="a" value="1 2"/>`):                               "1 2",
		file(`<?xml version="1.0" encoding="ISO-8859-1"?>`, prop("a", "\x80")):     "\u0080",
		asUTF16(file(`<?xml version="1.0" encoding="UTF-16"?>`, prop("a", "one"))): "one",
	} {
		if got := mustRead(t, content).Raw("a"); got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestDepthIsLimitedAsInHadoop(t *testing.T) {
	nested := func(depth int) string {
		return file("", prop("a", "1"), strings.Repeat("<x>", depth-1), strings.Repeat("</x>", depth-1))
	}
	mustRead(t, nested(1000))
	for _, depth := range []int{1001, 1_000_000} {
		c, err := Read(JobFile, strings.NewReader(nested(depth)))
		bad, ok := errors.AsType[*Error](err)
		if !ok || bad.Fault != Malformed || !strings.Contains(bad.Problem, "1,000 deep") || c.Get("a") != "1" {
			t.Errorf("depth %d: got a=%q and %v", depth, c.Get("a"), err)
		}
	}
}

func TestAChangedFileIsSavedAsUTF8(t *testing.T) {
	old := mustRead(t, file(`<?xml version="1.0" encoding="Shift_JIS"?>`, prop("a", "\x93\xfa"), prop("n", "1")))
	if c := mustRead(t, string(old.With("n", 2))); c.Get("a") != "日" || c.Get("n") != "2" {
		t.Errorf("got a=%q and n=%q", c.Get("a"), c.Get("n"))
	}
}
