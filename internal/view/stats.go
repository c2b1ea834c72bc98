package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"splittool/internal/diagnose"
	"splittool/internal/figures"
	"splittool/internal/render"
)

const (
	shown    = 3 // of each list
	barWidth = 40
	indent   = "            "
)

type statsWriter struct {
	strings.Builder
	*diagnose.Stats
	View
}

// Stats prints the conclusion, and then the figures that it rests on.
func (v View) Stats(st *diagnose.Stats) error {
	w := &statsWriter{Stats: st, View: v}
	if st.Stage.Prefix == "" {
		w.WriteString(v.Paragraph("", StageName(st.Stage)))
	}
	headline := Headline(st)
	if len(st.Causes) == 0 && !st.Damaged && st.InputBytes != nil && st.Sizes != nil && st.Sizes.Splits == st.Splits {
		headline += " Nothing stands out in the sizes, files or hosts."
	}
	w.WriteString(w.Paint.Bold(headline) + "\n")
	for _, cause := range st.Causes {
		w.WriteString("\n" + v.cause(cause, st.Stage.Settings != nil))
	}
	if st.Splits > 0 {
		w.WriteString("\n")
		w.say("Rule", st.Rule.Message)
		w.writeSizes()
		w.writeRecords()
		w.writePlaces()
	}
	if m := st.Metainfo; m != nil && m.Limit == 0 {
		w.say("Metainfo", render.Count(m.Bytes, "byte")+", with no limit")
	} else if m != nil {
		w.say("Metainfo", fmt.Sprintf("%s, %.1f%% of the limit of %s",
			render.Count(m.Bytes, "byte"), render.Percent(m.Bytes, m.Limit), render.Number(m.Limit)))
	}
	return v.Print(w.String())
}

// Headline sums a job up in a sentence.
func Headline(st *diagnose.Stats) string {
	maps := st.Stage.CountOf(st.Splits)
	switch {
	case st.Splits == 0:
		return "No splits, so no " + st.Stage.Noun + "s: the input was empty."
	case st.Sizes == nil:
		return maps + ", whose splits do not say how much they read."
	case st.Sizes.Unit == figures.UnknownUnit:
		return maps + ", with lengths that total " + render.Number(st.Sizes.Total) +
			" in a unit that only their class knows."
	case st.Sizes.Unit != figures.Bytes:
		return maps + " for " + render.Count(st.Sizes.Total, strings.TrimSuffix(st.Sizes.Unit, "s")) + "."
	}
	line := maps + " for " + render.Size(st.Sizes.Total)
	if st.Files != nil && *st.Files > 0 {
		line += " in " + render.Count(*st.Files, "file")
	}
	if st.LogBytes > 0 {
		line += ", and " + render.Size(st.LogBytes) + " more in log files"
	}
	if others := st.Splits - st.Sizes.Splits; others > 0 {
		return line + ", not counting " + render.Count(others, "split") + " with no size in bytes."
	}
	return line + "."
}

func (w *statsWriter) label(name string) string { return w.Paint.Bold(name) + indent[len(name):] }

func (w *statsWriter) say(name, content string) {
	w.WriteString(w.Paragraph(w.label(name), content))
}

// rows prints a small table under a label. Its last column gives way to a narrow terminal.
func (w *statsWriter) rows(name string, rows [][]string, right ...int) {
	if len(rows) == 0 {
		return
	}
	last, used := len(rows[0])-1, len(indent)
	for column := range last {
		widest := slices.MaxFunc(rows, func(a, b []string) int {
			return render.Width(a[column]) - render.Width(b[column])
		})
		used += render.Width(widest[column]) + render.Gap
	}
	var drawn strings.Builder
	t := render.NewTable(&drawn, last+1, right...)
	for _, row := range rows {
		if w.Width > 0 {
			row[last] = render.ElidePath(row[last], max(w.Width-used, barWidth))
		}
		_ = t.Row(row...) // a Builder takes everything
	}
	_ = t.Flush()
	for line := range strings.Lines(drawn.String()) {
		w.WriteString(w.label(name) + line)
		name = ""
	}
}

func (w *statsWriter) writeSizes() {
	s := w.Sizes
	if s == nil {
		return
	}
	spell := s.Spell
	name := cmp.Or(map[string]string{figures.Bytes: "Sizes", "rows": "Rows"}[s.Unit], "Lengths")
	w.say(name, fmt.Sprintf("min %s, median %s, p95 %s, max %s",
		spell(s.Min), spell(s.Median), spell(s.P95), spell(s.Max)))
	fullest := slices.MaxFunc(s.Histogram, func(a, b figures.Bucket) int { return a.Splits - b.Splits }).Splits
	var rows [][]string
	for _, b := range s.Histogram {
		rows = append(rows, []string{"up to", spell(b.To), render.Number(b.Splits),
			strings.Repeat("█", (b.Splits*barWidth+fullest-1)/fullest)})
	}
	w.rows("", rows, 1, 2)

	rows = nil
	for _, task := range w.Largest[:min(len(w.Largest), shown)] {
		reads := w.cell(task.Path)
		if task.Ranges > 1 {
			reads += " and " + render.Number(task.Ranges-1) + " more"
		}
		rows = append(rows, []string{w.Paint.Name(task.Task), spell(task.Size), reads})
	}
	w.rows("Largest", rows, 1)
}

func (w *statsWriter) writeRecords() {
	if r := w.Records; r != nil {
		w.say("Records", fmt.Sprintf("%s in %s, by the footers: min %s, median %s, max %s; %s with none",
			render.Number(r.Total), w.Stage.CountOf(r.Known), render.Number(r.Min), render.Number(r.Median), render.Number(r.Max),
			render.Number(r.Empty)))
	}
}

func (w *statsWriter) writePlaces() {
	var dirs, classes, hosts [][]string
	for _, dir := range w.Directories[:min(len(w.Directories), shown)] {
		dirs = append(dirs, []string{render.Count(dir.Splits, "split"), render.Size(dir.Bytes),
			w.cell(cmp.Or(dir.Name, "/"))})
	}
	for _, class := range w.Classes[:min(len(w.Classes), shown)] {
		classes = append(classes, []string{render.Count(class.Splits, "split"), w.cell(class.Name)})
	}
	w.rows("Directories", dirs, 0, 1)
	w.rows("Classes", classes, 0)
	if w.NoHost == nil {
		return
	}
	if len(w.Hosts) == 0 {
		w.say("Hosts", "none: tasks run anywhere")
		return
	}
	w.say("Hosts", fmt.Sprintf("%s; %s with none. The busiest, counting each replica:",
		render.Number(len(w.Hosts)), render.Count(*w.NoHost, "split")))
	for _, host := range w.Hosts[:min(len(w.Hosts), shown)] {
		row := []string{render.Count(host.Splits, "split"), render.Size(host.Bytes), w.cell(host.Name)}
		if w.InputBytes == nil {
			row = slices.Delete(row, 1, 2)
		}
		hosts = append(hosts, row)
	}
	w.rows("", hosts, []int{0, 1}[:len(hosts[0])-1]...)
}
