package run

import (
	"slices"
	"strconv"

	"splittool/internal/hadoop"
	"splittool/internal/shell"
)

// Words are the operand and options that give a run to another command. They are nil if it came from a pipe.
type Words []string

// Command returns a command line for the run, or nil if there is none.
func (words Words) Command(name string, options ...string) shell.Command {
	if words == nil {
		return nil
	}
	return shell.Splittool(name).With(words...).With(options...)
}

// StageCommand returns a command about one stage, or nil if the run came from a pipe.
func (r *Run) StageCommand(name string, s *Stage) shell.Command {
	if s.Prefix == "" {
		return r.Words.Command(name, "--stage", s.ID)
	}
	return r.Words.Command(name)
}

// TaskCommand is StageCommand for one task.
func (r *Run) TaskCommand(name string, s *Stage, index int) shell.Command {
	if s.Prefix != "" && s.Splits == nil {
		return r.StageCommand(name, s).With("--task", s.TaskName(index))
	}
	return r.StageCommand(name, s).With("--task", strconv.Itoa(index))
}

// BlameCommand returns the command that looks through a task's records, or nil if its files are not known.
func (r *Run) BlameCommand(s *Stage, t *Task) shell.Command {
	if cat := r.CatCommand(s, t); cat == nil || r.Words == nil {
		return cat
	}
	return r.TaskCommand("blame", s, t.Index)
}

// CatCommand returns the command that prints a task's records, or nil if its files are not known.
func (r *Run) CatCommand(s *Stage, t *Task) shell.Command {
	ranges := slices.Concat(t.Input.Ranges, t.Input.Begun)
	if len(ranges) == 0 {
		return nil
	}
	command := r.TaskCommand("cat", s, t.Index)
	if command == nil {
		command = shell.Splittool("cat")
		for _, in := range ranges {
			command = append(command, shell.Operand(hadoop.RangeText(in)))
		}
	}
	return command.With("--offsets")
}
