// Package render writes what every command shows: sizes, counts and task ids, tables, JSON and
// findings. It keeps other people's strings harmless in a terminal, a spreadsheet or a shell.
package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// Printable escapes whatever a terminal would act on or hide: control characters, direction
// overrides and bytes that are not UTF-8.
func Printable(s string) string {
	if plain(s) || strings.IndexFunc(s, unprintable) < 0 {
		return s
	}
	var b strings.Builder
	for s != "" {
		r, n := utf8.DecodeRuneInString(s)
		if unprintable(r) {
			quoted := strconv.Quote(s[:n])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(s[:n])
		}
		s = s[n:]
	}
	return b.String()
}

func unprintable(r rune) bool {
	return r < ' ' || r > '~' && (r == utf8.RuneError || !unicode.IsGraphic(r))
}

// PrintableWithTabs is Printable for text whose tabs separate fields.
func PrintableWithTabs(s string) string {
	fields := strings.Split(s, "\t")
	for i, field := range fields {
		fields[i] = Printable(field)
	}
	return strings.Join(fields, "\t")
}

// Cell makes s safe for CSV: printable, and not a formula to a spreadsheet.
func Cell(s string) string {
	s = Printable(s)
	if trimmed := strings.TrimLeft(s, " "); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + s
	}
	return s
}

// Size spells a byte count in binary units: "128 MiB".
func Size(n int64) string {
	if n < 0 {
		return strconv.FormatInt(n, 10) + " B"
	}
	return humanize.IBytes(uint64(n))
}

// Duration spells a time in its two largest units: "4.2 s", "3 min 20 s", "2 h 5 min".
func Duration(d time.Duration) string {
	seconds := int64(d.Round(time.Second).Seconds())
	switch {
	case seconds < 60:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case seconds < 3600:
		return fmt.Sprintf("%d min %d s", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%d h %d min", seconds/3600, seconds%3600/60)
}

// Number spells n with thousands separators.
func Number[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Count spells n with its noun: "1 split", "8,000 splits", "2 entries".
func Count[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ry"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Task names the map task that runs a split, as it appears within Hadoop's task ids.
func Task(index int) string {
	if index < 0 {
		return fmt.Sprintf("m_%06d", index)
	}
	// dump names millions of tasks, for which Sprintf is too slow.
	digits := strconv.AppendInt(make([]byte, 0, 20), int64(index), 10)
	return "m_000000"[:max(8-len(digits), 2)] + string(digits)
}

// ShortClass drops a class name's package and outer classes.
func ShortClass(name string) string {
	if short := name[strings.LastIndexAny(name, ".$")+1:]; short != "" {
		return short
	}
	return name
}

// Tasks names map tasks in order, with runs as ranges, and stops after most of those.
func Tasks(indexes []int, most int) string { return Runs(indexes, most, Task) }

// Percent returns a part's share of a whole, which may be 0.
func Percent(part, whole int64) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// Runs is Tasks for any way to name one.
func Runs(indexes []int, most int, name func(int) string) string {
	indexes = slices.Compact(slices.Sorted(slices.Values(indexes)))
	var runs []string
	named := 0
	for named < len(indexes) && len(runs) < most {
		end := named + 1
		for end < len(indexes) && indexes[end] == indexes[end-1]+1 {
			end++
		}
		if run := name(indexes[named]); end-named > 2 {
			runs, named = append(runs, run+" to "+name(indexes[end-1])), end
		} else {
			runs, named = append(runs, run), named+1
		}
	}
	return Some(runs, len(runs)+len(indexes)-named)
}
