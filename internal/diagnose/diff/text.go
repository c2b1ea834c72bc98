package diff

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"splittool/internal/render"
)

// On a terminal each kind of change gets this many lines.
const shownOfKind = 10

// WriteText prints a summary, and then the changes. A width of 0 is a pipe, which gets each as it comes.
// A terminal's few rows wait until the end, when it is known how much room their last column has.
func (d *Diff) WriteText(w io.Writer, width int, paint render.Palette) error {
	if _, err := io.WriteString(w, d.heading(width, paint)); err != nil {
		return err
	}
	table, counts := render.NewTable(w, 3), map[Change]int{}
	var waiting [][]string
	var hidden, widest int // widest is of the first two columns together
	err := d.eachChange(func(change Change, how, what string) error {
		if len(counts) == 0 {
			if _, err := io.WriteString(w, "\n"); err != nil {
				return err
			}
		}
		counts[change]++
		if width > 0 && counts[change] > shownOfKind {
			hidden++
			return nil
		}
		row := []string{change.painted(paint), how, render.Printable(what)}
		if width == 0 {
			return table.Row(row...)
		}
		waiting, widest = append(waiting, row), max(widest, max(len(change), len(Removed))+len(how))
		return nil
	})
	for _, row := range waiting {
		err = cmp.Or(err, table.Row(row[0], row[1], render.ElidePath(row[2], max(width-widest-2*render.Gap, 30))))
	}
	if err = cmp.Or(err, table.Flush()); err == nil && hidden > 0 {
		_, err = fmt.Fprintln(w, paint.Dim("and "+render.Number(hidden)+" more: use a pipe or --json to see all"))
	}
	return err
}

func (d *Diff) eachChange(use func(change Change, how, what string) error) error {
	if err := d.Files(func(f FileChange) error { return use(f.Change, f.describe(), f.Path) }); err != nil {
		return err
	}
	return d.Splits(func(s SplitChange) error {
		if s.Change == OtherClass && d.Classes != nil {
			return nil // the heading says it once for all
		}
		return use(s.Change, s.describe(), s.Reads)
	})
}

func (c Change) painted(paint render.Palette) string {
	switch c {
	case Added:
		return paint.Good(string(c))
	case Removed:
		return paint.Bad(string(c))
	}
	return paint.Warn(string(c))
}

// heading is all that comes before the list of files and splits.
func (d *Diff) heading(width int, paint render.Palette) string {
	var b strings.Builder
	for _, sentence := range d.summary() {
		b.WriteString(paint.Bold(strings.TrimSuffix(render.Paragraph("", sentence, width), "\n")) + "\n")
	}
	if !d.Same {
		fmt.Fprintf(&b, "A: %s\nB: %s\n", d.A, d.B)
	}
	if !d.ComparedSettings {
		b.WriteString(paint.Dim("Settings were not compared: both jobs need a job.xml.") + "\n")
	}
	if len(d.Settings)+len(d.Classes) > 0 {
		b.WriteString("\n")
	}
	notSet := "(not set)"
	for _, s := range d.Settings {
		b.WriteString(paint.Warn("setting  ") + s.Key + "\n")
		b.WriteString(render.Paragraph("      A  ", *cmp.Or(s.A, &notSet), width))
		b.WriteString(render.Paragraph("      B  ", *cmp.Or(s.B, &notSet), width))
	}
	for _, c := range d.Classes {
		side := "A"
		if c.A == 0 {
			side = "B"
		}
		text := fmt.Sprintf("%s: %s, only in %s", c.Class, render.Count(c.A+c.B, "split"), side)
		b.WriteString(render.Paragraph(paint.Warn("class    "), text, width))
	}
	return b.String()
}

// summary returns the first lines.
func (d *Diff) summary() []string {
	if d.Same {
		return []string{"No difference: " + d.A.String() + "."}
	}
	changes := d.countChanges()
	switch {
	case d.sameBytes && d.Matched < max(d.A.Splits, d.B.Splits):
		same := fmt.Sprintf("Both jobs read the same bytes: A in %s, B in %s.",
			render.Count(d.A.Splits, "task"), render.Count(d.B.Splits, "task"))
		return []string{same, changes + "."}
	case d.Matched == 0:
		return []string{changes + ". No split reads the same input in both."}
	case d.Matched == 1:
		return []string{changes + ". In both, 1 split reads the same input."}
	}
	return []string{changes + ". In both, " + render.Count(d.Matched, "split") + " read the same input."}
}

// countChanges returns, for example, "2 files added, 1 setting changed".
func (d *Diff) countChanges() string {
	var parts []string
	count := func(n int, noun, how string) {
		if n > 0 {
			parts = append(parts, render.Count(n, noun)+" "+how)
		}
	}
	for _, change := range []Change{Added, Removed, Grown, Shrunk} {
		count(d.fileChanges[change], "file", string(change))
	}
	count(d.fileChanges[Recut], "file", "cut differently")
	count(d.splitChanges[Added], "split", "added")
	count(d.splitChanges[Removed], "split", "removed")
	count(d.splitChanges[OtherClass], "split", "of another class")
	count(d.splitChanges[OtherFields], "split", "with other fields")
	count(d.splitChanges[OtherLength], "split", "with another input_length")
	count(d.splitChanges[OtherHosts], "split", "on other hosts")
	count(len(d.Settings), "setting", "changed")
	return strings.Join(parts, ", ")
}

func (t Totals) String() string {
	splits := render.Count(t.Splits, "split")
	if t.Files == 0 {
		return splits
	}
	return splits + " for " + render.Size(t.InputBytes) + " in " + render.Count(t.Files, "file")
}

func (e *Extent) describe() string {
	return render.Size(e.Bytes) + " in " + render.Count(e.Ranges, "range")
}

func (f FileChange) describe() string {
	switch {
	case f.A == nil || f.B == nil:
		return cmp.Or(f.A, f.B).describe()
	case f.Change == Recut && f.A.Bytes == f.B.Bytes:
		return render.Number(f.A.Ranges) + " -> " + render.Count(f.B.Ranges, "range")
	case f.Change == Recut:
		return f.A.describe() + " -> " + f.B.describe()
	case render.Size(f.A.End) == render.Size(f.B.End): // rounding would hide the change
		return "by " + render.Size(max(f.B.End-f.A.End, f.A.End-f.B.End))
	}
	return render.Size(f.A.End) + " -> " + render.Size(f.B.End)
}

func (s SplitChange) describe() string {
	switch {
	case s.A == nil:
		return render.Task(*s.B) + " of B"
	case s.B == nil:
		return render.Task(*s.A) + " of A"
	}
	return render.Task(*s.A) + " -> " + render.Task(*s.B)
}
