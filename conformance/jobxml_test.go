//go:build conformance

package conformance

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"splittool/internal/conf"
)

const (
	xmlFile    = "job.xml"
	xmlHead    = `<?xml version="1.0" encoding="UTF-8" standalone="no"?>`
	endOfRoot  = "</configuration>"
	metaLimit  = "mapreduce.job.split.metainfo.maxsize"
	xincludeNS = `xmlns:xi="http://www.w3.org/2001/XInclude"`
)

func property(name, value string) string {
	return "<property><name>" + name + "</name><value>" + value + "</value></property>\n"
}

// An xmlEdit changes a job.xml that starts with xmlHead.
type xmlEdit func(string) string

func replacing(old, with string) xmlEdit {
	return func(s string) string { return strings.Replace(s, old, with, 1) }
}
func declaring(head string) xmlEdit { return replacing(xmlHead, head) }
func before(text string) xmlEdit    { return declaring(text + xmlHead) }
func after(text string) xmlEdit     { return func(s string) string { return s + text } }
func adding(text string) xmlEdit    { return replacing(endOfRoot, text+endOfRoot) }
func valued(value string) xmlEdit   { return adding(property("a", value)) }
func encoded(name string) xmlEdit   { return replacing("UTF-8", name) }

func (first xmlEdit) and(second xmlEdit) xmlEdit {
	return func(s string) string { return second(first(s)) }
}

func savedAsUTF16(order binary.AppendByteOrder, bom string) xmlEdit {
	return func(s string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(bom + s)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
}

var xml11 = replacing(`"1.0"`, `"1.1"`)

// xmlEdits are ways in which people and tools change the file. Hadoop says which of them are faults.
var xmlEdits = map[string]xmlEdit{
	"log line first":         before("WARN no native library\n"),
	"blank line first":       before("\n"),
	"comment first":          before("<!-- saved -->"),
	"text after":             after("done\n"),
	"comment after":          after("<!-- end -->\n"),
	"CDATA after":            after("<![CDATA[ ]]>"),
	"reference after":        after("&#32;"),
	"zeros after":            after("\x00\x00"),
	"two roots":              after("<configuration/>"),
	"two files":              func(s string) string { return s + s },
	"cut":                    func(s string) string { return s[:len(s)/2] },
	"empty":                  func(string) string { return "" },
	"CRLF":                   valued("x\ny").and(func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }),
	"another root":           func(s string) string { return strings.ReplaceAll(s, "configuration>", "conf>") },
	"no declaration":         declaring(""),
	"single quotes":          declaring(`<?xml version = '1.0' encoding='utf-8' ?>`),
	"style sheet":            declaring(xmlHead + `<?xml-stylesheet type="text/xsl" href="configuration.xsl"?>`),
	"declaration in a value": declaring("").and(valued(`<![CDATA[<?xml version="1.1"?>]]>`)),

	"BOM":                     before("\uFEFF"),
	"BOM and a Latin-1 byte":  before("\uFEFF").and(valued("caf\xe9")),
	"Latin-1":                 encoded("ISO-8859-1").and(valued("caf\xe9\x80")),
	"Latin-1, not declared":   valued("caf\xe9"),
	"Latin-1 in a comment":    adding("<!-- caf\xe9 -->"),
	"Windows-1252":            encoded("windows-1252").and(valued("\x80")),
	"Shift JIS":               encoded("Shift_JIS").and(valued("\x93\xfa")),
	"UTF8":                    encoded("UTF8").and(valued("é")),
	"UTF-16":                  encoded("UTF-16").and(valued("😀é")).and(savedAsUTF16(binary.LittleEndian, "\uFEFF")),
	"UTF-16, big-endian":      encoded("UTF-16").and(savedAsUTF16(binary.BigEndian, "\uFEFF")),
	"UTF-16, not declared":    declaring("").and(savedAsUTF16(binary.LittleEndian, "\uFEFF")),
	"UTF-16, declared UTF-8":  savedAsUTF16(binary.LittleEndian, "\uFEFF"),
	"UTF-8, declared UTF-16":  encoded("UTF-16"),
	"control reference":       valued("&#1;"),
	"control byte":            valued("\x01"),
	"control in a comment":    adding("<!-- \x01 &#1; -->"),
	"reference in a comment":  adding("<!-- &#1; -->"),
	"reference in CDATA":      valued("<![CDATA[&#0;]]>"),
	"zero reference":          valued("&#0;"),
	"surrogate reference":     valued("&#xD83D;"),
	"surrogate pair":          valued("&#55357;&#56832;"),
	"reference to U+FFFE":     valued("&#xFFFE;"),
	"reference past Unicode":  valued("&#x110000;"),
	"U+FFFF":                  valued("\uFFFF"),
	"1.1, control reference":  xml11.and(valued("&#1;&#x1f;")),
	"1.1, control byte":       xml11.and(valued("\x01")),
	"1.1, zero reference":     xml11.and(valued("&#0;")),
	"1.1, delete":             xml11.and(valued("\x7f")),
	"1.0, delete":             valued("\x7f\u0085\u0090"),
	"bare ampersand":          valued("jdbc:db?a=1&b=2"),
	"HTML entity":             valued("&nbsp;"),
	"bare less-than":          valued("a < b"),
	"end of CDATA":            valued("a]]>b"),
	"two dashes in a comment": adding("<!-- a -- b -->"),
	"1,000 deep":              adding(strings.Repeat("<x>", 999) + strings.Repeat("</x>", 999)),
	"1,001 deep":              adding(strings.Repeat("<x>", 1000) + strings.Repeat("</x>", 1000)),
	"wrong end tag":           adding("<property><name>a</value></property>"),

	"attributes":           adding(`<property name="a" value="1" final="true"/>` + property("a", "2")),
	"attribute, no quotes": adding(`<property name=a/>`),
	"nested properties":    adding("<configuration>" + property("a", "1") + endOfRoot),
	"markup in a value":    valued("1<b>2</b><!-- 3 -->4"),
	"two values":           adding("<property><name>a</name><value>1</value><value>2</value><value/></property>"),
	"name with spaces":     adding(property("\n a ", " 1 ") + property("\u00a0b", "2")),
	"no name":              adding("<property><value>1</value></property>"),
	"set twice":            valued("1").and(valued("2")).and(valued("")),

	"variable":              valued("${b}-${c}").and(adding(property("b", "1"))),
	"variable in a name":    valued("${${b}}").and(adding(property("b", "c") + property("c", "2"))),
	"variable with default": valued("${env.SPLITTOOL_UNSET:-1}${env.SPLITTOOL_UNSET-2}${env.SPLITTOOL_UNSET}"),
	"not a variable":        valued("${} ${ b} $b ${b").and(adding(property("b", "1"))),
	"variable of itself":    valued("1${a}"),
	"itself, after another": valued("${b}${a}").and(adding(property("b", "1"))),
	"variable with a tab":   valued("${\tb}").and(adding(property("b", "1"))),
	"19 variables":          valued(strings.Repeat("${b}", 19)).and(adding(property("b", "1"))),
}

// uncheckedEdits use parts of XML that splittool does not read. It has to say so, and not accuse the job.
var uncheckedEdits = map[string]xmlEdit{
	"entity":          declaring(xmlHead + `<!DOCTYPE configuration [<!ENTITY x "1">]>`).and(valued("&x;")),
	"missing DTD":     declaring(xmlHead + `<!DOCTYPE configuration SYSTEM "missing.dtd">`),
	"XInclude":        adding(`<xi:include ` + xincludeNS + ` href="missing.xml"><xi:fallback/></xi:include>`),
	"UTF-16, no BOM":  encoded("UTF-16LE").and(savedAsUTF16(binary.LittleEndian, "")),
	"Java's encoding": encoded("Cp1252"),

	"instruction":             after("<?done?>"),
	"DOCTYPE after":           after("<!DOCTYPE configuration>"),
	"no version":              declaring(`<?xml encoding="UTF-8"?>`),
	"version 1.2":             declaring(`<?xml version="1.2"?>`),
	"declaration in capitals": declaring(`<?XML version="1.0"?>`),
	"standalone maybe":        declaring(`<?xml version="1.0" standalone="maybe"?>`),
	"encoding last":           declaring(`<?xml version="1.0" standalone="no" encoding="UTF-8"?>`),
	"ASCII":                   encoded("US-ASCII"),
	"ASCII with more":         encoded("US-ASCII").and(valued("é")),
	"unknown markup":          adding("<!note>"),
	"plain DOCTYPE":           declaring(xmlHead + "<!DOCTYPE configuration>"),
	"attribute twice":         adding(`<property name="a" name="b" value="1"/>`),
	"attributes that touch":   adding(`<property name="a"value="1"/>`),
	"prefix, not declared":    adding("<x:note/>"),
	"prefix, declared":        adding(`<x:property xmlns:x="urn:x"><x:name>a</x:name><value>1</value></x:property>`),
}

// A setting is what each of Hadoop's getters makes of a property: a number, or an exception.
type setting struct {
	Text    string `json:"text"`
	AsInt   string `json:"as_int"`
	AsLong  string `json:"as_long"`
	AsBytes string `json:"as_bytes"`
	AsFloat string `json:"as_float"` // only "Float" if it is one
}

func settingOf(config *conf.Conf, key string) setting {
	show := func(value any, err error) string {
		if bad, ok := errors.AsType[*conf.ValueError](err); ok {
			return bad.Exception()
		}
		return fmt.Sprint(value)
	}
	return setting{config.Raw(key), show(config.Int32(key, 0)), show(config.Long(key, 0)),
		show(config.LongBytes(key, 0)), show("Float", config.CheckFloat(key))}
}

// compareXML holds the conf package to Hadoop's reading of a file. It reports whether splittool gave a verdict.
func compareXML(t *testing.T, java *jvm, file, content string) (hadoopFails, judged bool) {
	t.Helper()
	must(t, os.WriteFile(file, []byte(content), 0o644))
	keys := []string{"a", "b", "c"}
	var want map[string]setting
	threw := java.try(t, &want, append([]string{"call", "Settings", file}, keys...)...)
	hadoopFails = threw.Failure != ""
	config, err := conf.Read(xmlFile, strings.NewReader(content))
	if bad, ok := errors.AsType[*conf.Error](err); ok && bad.Fault == conf.Unsupported {
		return hadoopFails, false
	}
	if hadoopFails != (err != nil) {
		t.Errorf("splittool says %v, and Hadoop %.300q, of\n%.600q", err, threw.Failure, content)
	}
	if hadoopFails || err != nil {
		return hadoopFails, true
	}
	for _, key := range keys {
		wanted, isSet := want[key]
		if got := settingOf(config, key); isSet != config.Has(key) || isSet && got != wanted {
			t.Errorf("splittool reads %s as %q, and Hadoop as %q, in\n%.600q", key, got, wanted, content)
		}
	}
	return false, true
}

// TestJobXMLEdits wants an error from check exactly where Hadoop cannot read the job.
func TestJobXMLEdits(t *testing.T) {
	java := startJVM(t, hadoop3)
	job := loadSoundJob(t, java, "corpus/multi-block")
	edits := maps.Clone(xmlEdits)
	maps.Copy(edits, uncheckedEdits)
	for _, limit := range []string{"10m", " 9999 ", "0x2710", "-1", "+9999", "1e7", "10,000", " ", "", "9", "${b}",
		"${" + metaLimit + "}", "${mapreduce.job.maps}000", "${mapreduce.job.maps}",
		"${env.SPLITTOOL_UNSET:-9999}", "9223372036854775808"} {
		edits["limit of "+limit] = adding(property(metaLimit, limit))
	}
	for name, edit := range edits {
		t.Run(name, func(t *testing.T) {
			dir := (&mutant{files: job.files}).save(t)
			must(t, os.RemoveAll(filepath.Join(dir, sidecar(xmlFile))))
			_, judged := compareXML(t, java, filepath.Join(dir, xmlFile), edit(string(job.files[xmlFile])))
			if judged == (uncheckedEdits[name] != nil) {
				t.Errorf("splittool gave a verdict: %t", judged)
			}
			threw, findings := java.try(t, new([]task), "read", dir), check(t, dir)
			hasError := slices.ContainsFunc(findings, isError)
			if judged && hasError != (threw.Failure != "") {
				t.Errorf("check finds %v, and Hadoop throws %.300q", findings, threw.Failure)
			}
			if !judged && (hasError || len(findings) == len(job.findings)) {
				t.Errorf("check finds %v, but should say that the settings were not checked", findings)
			}
		})
	}
}

// TestJobXMLMutants makes random edits of a few bytes, in a file as Hadoop writes it and in one as people do.
func TestJobXMLMutants(t *testing.T) {
	java := startJVM(t, hadoop3)
	samples := []string{
		xmlHead + "<configuration>\n" + property("a", "1 &lt; é") + property("b", "${a}") + endOfRoot,
		"<?xml version='1.1'?>\n<!-- note -->\n<?xml-stylesheet a?>\n<configuration " + xincludeNS + ">\n" +
			`<property name="a" value="&#1;" final="true"/>` + property("b", "<![CDATA[<]]>&#x41;") + endOfRoot + "\n",
	}
	pieces := []string{"<", ">", "/", "&", ";", "#", "\"", "'", "=", "!", "?", "-", "]]>", ":", " ", "\n", "\r", "\t",
		"\x00", "\x01", "\xe9", "é", "x", "0", "$", "{", "<a/>", "<!--", "-->", "&#1;", "&amp;", "<value>", "</value>", ""}
	file := filepath.Join(t.TempDir(), xmlFile)
	const count = 6000
	refused, unchecked := 0, 0
	for i := range count {
		random := rand.New(rand.NewPCG(*seed, uint64(i)))
		content := []byte(samples[i%len(samples)])
		for range 1 + random.IntN(4)/3 {
			at := random.IntN(len(content))
			end := min(at+random.IntN(3), len(content))
			content = slices.Replace(content, at, end, []byte(pieces[random.IntN(len(pieces))])...)
		}
		hadoopFails, judged := compareXML(t, java, file, string(content))
		if hadoopFails {
			refused++
		}
		if !judged {
			unchecked++
		}
	}
	t.Logf("Hadoop refused %d of %d; splittool gave no verdict on %d", refused, count, unchecked)
	if refused < count/4 || refused > count*19/20 || unchecked > count/3 {
		t.Error("the mutants are too one-sided for the test to mean much")
	}
}

// TestGetters compares the parsing of numbers, on random mixtures of their parts.
func TestGetters(t *testing.T) {
	java := startJVM(t, hadoop3)
	pieces := []string{"", "0", "1", "7", "12", "2147483647", "2147483648", "9223372036854775807", "-", "+", "0x", "0X",
		"f", "d", "e", "E", "p", "k", "M", "g", "L", ".", " ", "_", "\n", "NaN", "Infinity", "inf"}
	file := filepath.Join(t.TempDir(), xmlFile)
	for i := range 1500 {
		random := rand.New(rand.NewPCG(*seed, uint64(i)))
		content := "<configuration>"
		for _, key := range []string{"a", "b", "c"} {
			value := ""
			for range 1 + random.IntN(4) {
				value += pieces[random.IntN(len(pieces))]
			}
			content += property(key, value)
		}
		compareXML(t, java, file, content+endOfRoot)
	}
}
