package run

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"splittool/format"
	"splittool/internal/hadoop"
	"splittool/internal/render"
)

// TaskName names a task as its engine does: "m_000003" or "task 3".
func (s *Stage) TaskName(index int) string {
	if s.Prefix == "" {
		return s.Noun + " " + strconv.Itoa(index)
	}
	return fmt.Sprintf("%s%06d", s.Prefix, index)
}

// FullName is TaskName, with the stage where that does not tell it.
func (s *Stage) FullName(index int) string {
	if s.Prefix == "" {
		return s.TaskName(index) + " in stage " + s.ID
	}
	return s.TaskName(index)
}

// TaskNames names some tasks in order, with runs as ranges, and stops after most of those.
func (s *Stage) TaskNames(indexes []int, most int) string {
	return render.Runs(indexes, most, s.TaskName)
}

// CountOf spells a number of the stage's tasks: "8 maps".
func (s *Stage) CountOf(n int) string { return render.Count(n, s.Noun) }

// Task returns the task of an index, or nil if nothing tells that it ran.
func (s *Stage) Task(index int) *Task {
	if index >= 0 && index < len(s.Ran) && s.Ran[index].Index == index { // as when all of them ran
		return s.Ran[index]
	}
	at, found := slices.BinarySearchFunc(s.Ran, index, func(t *Task, index int) int { return cmp.Compare(t.Index, index) })
	if !found {
		return nil
	}
	return s.Ran[at]
}

// Tasks yields the tasks that ran, or else one for each split. Those stream, so each is valid until the next.
// After damage it yields nil and the error.
func (s *Stage) Tasks() iter.Seq2[*Task, error] {
	return func(yield func(*Task, error) bool) {
		for _, t := range s.Ran {
			if !yield(t, nil) {
				return
			}
		}
		if s.Ran != nil || s.Splits == nil {
			return
		}
		var t Task
		_, err := s.Read(How{Again: true}, func(src format.Source) error {
			return format.Each(src, func(split *format.Split) error {
				t = Task{Index: split.Index, Input: Input{Ranges: split.Inputs, Split: split, Hosts: split.Locations, Evidence: FromStaging}}
				s.Measure(&t.Input)
				if !yield(&t, nil) {
					return errStop
				}
				return nil
			})
		})
		if err != nil && !errors.Is(err, errStop) {
			yield(nil, err)
		}
	}
}

var errStop = errors.New("no more tasks are wanted")

// Measure sets an input's size from its ranges, or from the files that they list.
func (s *Stage) Measure(in *Input) {
	ranges := in.Ranges
	if in.Size = Unknown; len(ranges) == 0 {
		return
	}
	if s.Copies != nil {
		files, listed, err := s.Copies(&format.Split{Inputs: ranges})
		if err != nil {
			return
		} else if listed {
			in.Copies = append([]format.Range{}, files...)
			ranges = files
		}
	}
	in.Size = hadoop.Length(ranges)
}

// Clone returns an input that shares no memory with a reader. A split that is only its ranges is left behind.
func (in Input) Clone() Input {
	in.Ranges, in.Hosts = slices.Clone(in.Ranges), slices.Clone(in.Hosts)
	for i := range in.Ranges {
		in.Ranges[i].Path = strings.Clone(in.Ranges[i].Path)
	}
	for i, host := range in.Hosts {
		in.Hosts[i] = strings.Clone(host)
	}
	if len(in.Ranges) == 0 && in.Split != nil && in.Split.Class != "" {
		in.Split = in.Split.Clone()
	} else {
		in.Split = nil
	}
	return in
}

// Source gives the inputs of so many tasks as splits. Those that have ranges are of a class, which may be "".
func Source(count int, class string, input func(index int) Input) format.Source {
	return &source{count: count, class: class, input: input}
}

// RanSource is Source for the tasks that ran.
func (s *Stage) RanSource(class string) format.Source {
	return Source(s.Count, class, func(index int) Input {
		if t := s.Task(index); t != nil {
			return t.Input
		}
		return Input{}
	})
}

type source struct {
	count, given int
	class        string
	input        func(int) Input
	next         format.Split
}

func (s *source) Header() (format.Header, error) {
	return format.Header{HasSplit: true, HasMeta: true, Count: s.count}, nil
}

func (s *source) Next() (*format.Split, error) {
	if s.given >= s.count {
		return nil, io.EOF
	}
	in := s.input(s.given)
	switch {
	case in.Split != nil:
		s.next = *in.Split
	case in.Ranges != nil:
		length := hadoop.Length(in.Ranges)
		s.next = format.Split{Class: s.class, Length: length, InputLength: length, HasLength: true, Unit: format.ByteUnit}
	default:
		s.next = format.Split{}
	}
	s.next.Index, s.next.Inputs, s.next.Locations = s.given, in.Ranges, in.Hosts
	s.given++
	return &s.next, nil
}

func (s *source) Rest() (split, meta format.Remainder) {
	none := format.Remainder{Reader: strings.NewReader("")}
	return none, none
}
