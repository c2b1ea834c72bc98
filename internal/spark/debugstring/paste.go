package debugstring

import (
	"cmp"
	"strconv"
	"strings"

	"splittool/internal/plan"
	"splittool/internal/textfile"
)

// A debugLine is one RDD's entry in a debug string.
type debugLine struct {
	number int
	rdd    plan.RDD // partitions is known on the line that heads a stage
	margin string   // up to and including the | or + that ties it to a stage; "" on the first line
	head   string   // "(n)" if it heads a stage
}

var (
	firstMargin = textfile.Pattern(`^(?:[ >#]*|.*[ ='"\x60:>])(\(\d{1,10}\)) +`)
	laterMargin = textfile.Pattern(`^([ >#|]*)(?:\+-(\(\d{1,10}\)) +|\|(?: +|$))`)
	rddMark     = textfile.Pattern(`([\w$]*)\[(\d{1,10})\] at `)
	levelMark   = textfile.Pattern(` \[[\w ]*\]$`)
	cacheLine   = textfile.Pattern(`^CachedPartitions: (\d{1,10});`)
	oldStyle    = textfile.Pattern(`\(\d+ partitions\)$`)
	runOn       = textfile.Pattern(`\](\\n)* +(\| |\+-\().*\[\d+\] at `)
	colorCode   = textfile.Pattern(`\x1b\[[\d;]*m`)
	quotedStart = textfile.Pattern(`(['"])\(\d+\) `)
)

// A pasteReader picks the RDDs out of a paste, which may have prompts or log lines around it.
type pasteReader struct {
	number int // of the current line
	lines  []debugLine
	open   debugLine // its text is still being gathered, since a name may span lines
	parts  []string  // of that text
	level  string    // the storage level that ends every entry
	stray  int       // the first line after the entries that is not one
}

func debugLines(paste string) ([]debugLine, error) {
	var r pasteReader
	for line := range strings.Lines(unquote(tidy(paste))) {
		r.number++
		if err := r.take(strings.TrimRight(line, " \r\n")); err != nil {
			return nil, err
		}
	}
	if len(r.lines) == 0 {
		return nil, plan.Invalid(
			"not a staging directory, split file, lineage document, event log or toDebugString text")
	}
	if r.parts != nil {
		return nil, notAnRDD(r.open.number)
	}
	return r.lines, nil
}

func (r *pasteReader) take(line string) error {
	if line == "" {
		return nil
	}
	if runOn().MatchString(line) {
		return plan.Invalid("line %d holds several RDDs; the paste must keep its line breaks", r.number)
	}
	begun, gathering := len(r.lines) > 0, r.parts != nil
	next, rest, startsEntry := cutMargin(line, !begun)
	switch {
	case startsEntry && begun && gathering:
		return notAnRDD(r.open.number)
	case startsEntry && r.stray > 0:
		return plan.Invalid("line %d: expected | or +- at the start; was the paste wrapped?", r.stray)
	case startsEntry:
		r.open, r.parts = next, nil
		r.open.number = r.number
	case begun && !gathering:
		return r.afterEntries(line)
	case !begun:
		if err := r.beforeEntries(line); err != nil || !gathering {
			return err
		}
	}
	return r.gather(rest)
}

// beforeEntries lets a line pass, unless it shows that the paste cannot be read.
func (r *pasteReader) beforeEntries(line string) error {
	switch {
	case oldStyle().MatchString(line):
		return plan.Invalid("line %d: this debug string is from Spark 1.0 or older, which does not mark shuffles",
			r.number)
	case laterMargin().MatchString(line) && rddMark().MatchString(line):
		return plan.Invalid("line %d: the top of the paste is cut off: "+
			`expected a first line like "(2) ShuffledRDD[4] at ..."`, r.number)
	}
	return nil
}

// afterEntries notes a line that is no entry. That is an error only if more entries follow.
func (r *pasteReader) afterEntries(line string) error {
	if firstMargin().MatchString(line) && rddMark().MatchString(line) {
		return plan.Invalid("line %d: a second debug string starts here; plan one at a time", r.number)
	}
	r.stray = cmp.Or(r.stray, r.number)
	return nil
}

// gather adds text to the open entry, and ends the entry if the text names an RDD.
func (r *pasteReader) gather(text string) error {
	isFirst := len(r.lines) == 0
	if m := cacheLine().FindStringSubmatch(text); m != nil && !isFirst {
		r.lines[len(r.lines)-1].rdd.Stored, _ = strconv.Atoi(m[1])
		return nil
	}
	r.parts = append(r.parts, text)
	if !rddMark().MatchString(text) {
		return nil
	}
	if isFirst {
		r.level = levelMark().FindString(text)
	}
	entry, whole := strings.CutSuffix(strings.Join(r.parts, " "), r.level)
	if !whole || !r.open.describe(entry) {
		return plan.Invalid("line %d is cut off or wrapped: expected it to end in%s, as the first does",
			r.number, r.level)
	}
	r.open.rdd.Cached = isFirst && len(r.level) > len(" []")
	r.lines, r.parts = append(r.lines, r.open), nil
	if len(r.lines) > plan.MaxObjects {
		return plan.Invalid("line %d: a debug string may have at most %d entries", r.number, plan.MaxObjects)
	}
	return nil
}

func notAnRDD(line int) error {
	return plan.Invalid("line %d is cut off or is no RDD: "+
		`expected text like "ShuffledRDD[4] at reduceByKey at ..."`, line)
}

// cutMargin takes the drawing off the left of a line, and reports whether there was one.
func cutMargin(line string, first bool) (l debugLine, rest string, ok bool) {
	if first {
		m := firstMargin().FindStringSubmatchIndex(line)
		if m == nil {
			return l, line, false
		}
		return debugLine{head: line[m[2]:m[3]]}, line[m[1]:], true
	}
	m := laterMargin().FindStringSubmatch(line)
	if m == nil {
		return l, line, false
	}
	return debugLine{margin: line[:len(m[1])+1], head: m[2]}, line[len(m[0]):], true
}

// describe fills in l.rdd from "[name ]Class[id] at call site", where the name may look like the rest.
func (l *debugLine) describe(entry string) bool {
	marks := rddMark().FindAllStringSubmatchIndex(entry, -1)
	if marks == nil {
		return false
	}
	m := marks[len(marks)-1]
	l.rdd = plan.RDD{
		Name: strings.TrimSpace(entry[:m[0]]), Class: entry[m[2]:m[3]], CallSite: entry[m[1]:],
		Partitions: plan.Unknown,
	}
	l.rdd.ID, _ = strconv.Atoi(entry[m[4]:m[5]])
	if l.head != "" {
		l.rdd.Partitions, _ = strconv.Atoi(strings.Trim(l.head, "()"))
	}
	return true
}

// tidy undoes what terminals, editors and web pages do to text.
func tidy(paste string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\t", "        ").
		Replace(colorCode().ReplaceAllString(paste, ""))
}

// unquote returns the text inside a string literal, which is what PySpark prints: b'(2) ...\n...'.
// Any other paste is returned as it is.
func unquote(paste string) string {
	m := quotedStart().FindStringSubmatchIndex(paste)
	if m == nil || rddMark().MatchString(paste[:m[0]]) {
		return paste
	}
	quote, rest := paste[m[2]], paste[m[3]:]
	if line, _, _ := strings.Cut(rest, "\n"); strings.Contains(line, `\n`) {
		rest = strings.ReplaceAll(rest, "\n", "") // a terminal wrapped the one line
	}
	var b []byte
	for rest != "" && rest[0] != quote {
		r, multibyte, tail, err := strconv.UnquoteChar(rest, quote)
		switch {
		case err != nil:
			b, tail = append(b, rest[0]), rest[1:]
		case multibyte:
			b = append(b, string(r)...)
		default:
			b = append(b, byte(r))
		}
		rest = tail
	}
	return string(b)
}
