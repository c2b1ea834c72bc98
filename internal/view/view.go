// Package view shows what the other packages work out, as text, JSON or CSV.
// All that a user sees passes through its screen, so it is the one place that hides secrets.
package view

import (
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"splittool/dump"
	"splittool/format"
	"splittool/internal/diagnose/blame"
	"splittool/internal/fields"
	"splittool/internal/hadoop"
	"splittool/internal/render"
	"splittool/internal/run"
	"splittool/internal/secret"
	"splittool/internal/shell"
)

// A View is one stream of output.
type View struct {
	Out    io.Writer
	Width  int // of the terminal, or 0 for a pipe
	Paint  render.Palette
	Screen secret.Screen
}

// Paragraph returns a label and a text as lines that fit.
func (v View) Paragraph(label, text string) string {
	return render.Paragraph(label, v.Screen.Text(text), v.Width)
}

// line is Paragraph for what must stay on one line.
func (v View) line(label, text string) string { return label + v.cell(text) + "\n" }

func (v View) cell(text string) string { return render.Printable(v.Screen.Text(text)) }

// Command spells a command. It is never wrapped, so that it can be copied.
func (v View) Command(words shell.Command) string {
	return shell.Command(v.Screen.Words(words)).String()
}

// Print writes text that has been through the screen.
func (v View) Print(text string) error {
	_, err := io.WriteString(v.Out, text)
	return err
}

// Say writes a message.
func (v View) Say(label, text string) { _ = v.Print(v.Paragraph(label, text)) }

// Remark writes warnings and notes.
func (v View) Remark(remarks ...run.Remark) {
	for _, remark := range remarks {
		if remark.IsWarning {
			v.Say(v.Paint.Warn("warning: "), remark.Text)
		} else {
			v.Say("note: ", remark.Text)
		}
	}
}

// Hint suggests a command, if there is one.
func (v View) Hint(command shell.Command) {
	if command != nil {
		_ = v.Print(v.Paint.Dim("try: ") + v.Command(command) + "\n")
	}
}

// JSON writes a document. Every string in it goes through the screen.
func (v View) JSON(document any) error {
	write := func(enc *jsontext.Encoder, s string) error {
		return enc.WriteValue(render.AppendJSONString(enc.AvailableBuffer(), s))
	}
	return render.WriteJSON(v.Out, document,
		json.MarshalToFunc(func(enc *jsontext.Encoder, s *string) error { return write(enc, v.Screen.Text(*s)) }),
		json.MarshalToFunc(func(enc *jsontext.Encoder, t *blame.Text) error { return write(enc, string(*t)) }),
		json.MarshalToFunc(func(enc *jsontext.Encoder, c *shell.Command) error { return write(enc, v.Command(*c)) }),
		json.MarshalToFunc(func(enc *jsontext.Encoder, s *run.Setting) error {
			type plain run.Setting
			shown := plain(*s)
			if s.Value != nil {
				shown.Value = new(v.Screen.Value(s.Key, *s.Value))
			}
			return json.MarshalEncode(enc, shown)
		}))
}

// DumpOptions has package dump show splits in the same way.
func (v View) DumpOptions() dump.Options {
	return dump.Options{Width: v.Width, Color: bool(v.Paint), ShowSecrets: v.Screen.Open}
}

// Input says in a few words what a task reads, or returns "".
func (v View) Input(in run.Input) string {
	ranges, verb := in.Ranges, ""
	if in.Copies != nil {
		ranges, verb = in.Copies, "copies "
	} else if in.Begun != nil {
		ranges, verb = in.Begun, "began "
	}
	switch {
	case in.Copies != nil && len(ranges) == 0:
		return "copies only directories"
	case len(ranges) == 0:
		return strings.Join(strings.Fields(v.words(in)), " ")
	case len(ranges) == 1:
		return verb + hadoop.RangeText(ranges[0])
	}
	return fmt.Sprintf("%s%s and %d more", verb, hadoop.RangeText(ranges[0]), len(ranges)-1)
}

// words describes an input that is no range of a file.
func (v View) words(in run.Input) string {
	if in.Text != "" || len(in.Ranges) > 0 || in.Split == nil || in.Split.Class == "" {
		return in.Text
	}
	return strings.Join(append([]string{render.ShortClass(in.Split.Class)}, fields.Describe(in.Split, v.Screen)...), " ")
}

// Reads returns each range of a split, or else its class and fields.
func (v View) Reads(s *format.Split) (ranges []string) {
	for _, in := range s.Inputs {
		ranges = append(ranges, hadoop.RangeText(in))
	}
	if ranges != nil {
		return ranges
	}
	all := format.Field{Kind: format.Struct, Fields: fields.All(s, v.Screen)}
	return []string{render.ShortClass(s.Class) + " " + all.String()}
}
