package blame_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
)

// A maker writes seeded records. What is rare happens about once or twice in a file, where it is most like a fault.
type maker struct {
	*rand.Rand
	size int
}

func (m maker) pick(from ...string) string { return from[m.IntN(len(from))] }

func (m maker) rarely(rare, usual string) string {
	if m.IntN(m.size) == 0 {
		return rare
	}
	return usual
}

func (m maker) words() string {
	text := m.pick("Order", "Käse", "東京", "A")
	for range m.IntN(12) {
		text += m.pick(" sent", " to the", " store 12", " late")
	}
	return text
}

func (m maker) row(separator, note string) string {
	amount := m.rarely(m.pick("", "NULL", `\N`, "N/A", "#N/A", "NaN", "-1.5e3", "(null)"), fmt.Sprintf("%.2f", 100*m.Float64()))
	return strings.Join([]string{fmt.Sprint(m.IntN(1e6)), note, "2026-12-15 08:04:00", amount, m.pick("new", "paid")}, separator)
}

func (m maker) message() string { return m.rarely("a, b; c | d", "read 5 rows, kept 4") }

// A kind is a shape of sound data. The separator is set if it has fields.
type kind struct {
	name, separator, head, foot string
	line                        func(m maker) string
}

func table(name, separator, head, foot string) kind {
	return kind{name, separator, head, foot, func(m maker) string { return m.row(separator, m.words()) }}
}

const header = "id,note,time,amount,state\n"

var kinds = []kind{
	table("csv", ",", "", ""),
	table("units", ",", header+",,UTC,EUR,\n", ""),
	table("titles", ",", "Orders,,,,\nAll shops,,,,\nMade on,2026-12-15\n\n"+header, ""),
	table("total", ",", header, "Total,,,1234.50,\n"),
	table("comments", ";", "# by night\n", "\n  \n"),
	table("trailer", "|", "HDR|20261215\n", "TRL|1000\n"),
	table("tsv", "\t", strings.ReplaceAll(header, ",", "\t"), "(1000 rows)\n"),
	table("hive", "\x01", "", ""),
	{"quotes", ",", header, "", func(m maker) string {
		return m.row(",", m.rarely(m.pick(`"a ""b"", c"`, `"a \"b\", c"`, `5" disk`, `"C:\"`, `""`), `"`+m.words()+`, too"`))
	}},
	{"rare lines", ",", header, "", func(m maker) string { return m.row(",", m.rarely("\"one,\n\n\"\"two\"\"\n#3\"", m.words())) }},
	{"many lines", ",", header, "", func(m maker) string { return m.row(",", m.pick("\"one\ntwo\"", "a", "b", "c")) }},
	{"json", "", "", "", func(m maker) string {
		return fmt.Sprintf(`{"id":%d,"note":%q,"n":%s%s}`, m.IntN(1e6), m.words(), m.rarely(m.pick("null", "NaN"), "4.5"),
			m.rarely(`,"more":{"a":[1,"}"]}`, ""))
	}},
	{"text", "", "", "", func(m maker) string { return m.words() + m.pick(".", ", and", "", `: "so`) }},
	{"log4j", "", "", "", func(m maker) string {
		trace := "\njava.io.IOException: closed" + strings.Repeat("\n\tat a.B.run(B.java:7)", 120)
		return "2026-12-15 08:04:00,123 " + m.pick("INFO", "WARN") + " [main] a.B: " + m.message() + m.rarely(trace, "")
	}},
	{"apache", "", "", "", func(m maker) string {
		return `192.0.2.1 - - [15/Dec/2026:08:04:00 +0000] "GET / HTTP/1.1" 200 5 "-" "` + m.rarely("curl", "Mozilla (X11; Linux)") + `"`
	}},
	{"syslog", "", "", "", func(m maker) string { return "Dec  5 08:04:00 dn01 cron[12]: " + m.message() }},
	{"rsyslog", "", "", "", func(m maker) string { return "2026-12-15T08:04:00.1+00:00 dn01 cron[12]: " + m.message() }},
}

func (k kind) lines(m maker) (lines []string) {
	for range m.size {
		lines = append(lines, k.line(m)+"\n")
	}
	return lines
}

var forms = map[string]func(string) string{
	"plain": func(text string) string { return text },
	"BOM":   func(text string) string { return "\ufeff" + text },
	"CRLF":  func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"UTF-16": func(text string) string {
		wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
		return string(wide)
	},
}

func TestSoundDataHasNoSuspect(t *testing.T) {
	dir, files := t.TempDir(), 0
	for i, k := range kinds {
		for _, size := range []int{1, 20, 101, 150, 300, 700, 2600} {
			text := k.head + strings.Join(k.lines(maker{rand.New(rand.NewPCG(uint64(i), uint64(size))), size}), "") + k.foot
			for name, form := range forms {
				files++
				if got := search(t, write(t, dir, "data", form(text))).Suspects; len(got) > 0 {
					t.Errorf("%s, %d records, %s: %s", k.name, size, name, shown(got))
				}
			}
		}
	}
	t.Logf("%d files", files)
}

// faultsOf returns what can go wrong with a line of some kind.
func faultsOf(k kind, line string) []string {
	faults := []string{line[:1] + "\x00\x00" + line[1:], line + strings.Repeat("x", 60_000)}
	if k.separator != "" {
		faults = append(faults, line[:strings.LastIndex(line, k.separator)], line+k.separator+"x", "O"+line, `"`+line)
	} else if k.name == "json" {
		faults = append(faults, line[:len(line)/2], line+line, strings.Replace(line, `"id":`, `"id":"x","was":`, 1))
	}
	return faults
}

func TestSeededFaults(t *testing.T) {
	dir, found, all := t.TempDir(), 0, 0
	for i, k := range kinds {
		for _, size := range []int{150, 700, 2000} {
			m := maker{rand.New(rand.NewPCG(uint64(i), uint64(size))), size}
			lines, at := k.lines(m), m.IntN(size)
			before, after := k.head+strings.Join(lines[:at], ""), strings.Join(lines[at+1:], "")+k.foot
			for n, fault := range faultsOf(k, strings.TrimSuffix(lines[at], "\n")) {
				all++
				got := search(t, write(t, dir, "data", before+fault+"\n"+after)).Suspects
				if len(got) == 0 {
					t.Logf("missed: %s, %d records, fault %d", k.name, size, n)
				} else if into := int(*got[0].Offset) - len(before); into < 0 || into > len(fault) {
					t.Errorf("%s, %d records, fault %d: %s", k.name, size, n, shown(got))
				} else {
					found++
				}
			}
		}
	}
	if t.Logf("found %d of %d", found, all); 100*found < 85*all {
		t.Error("too few")
	}
}
