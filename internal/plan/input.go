package plan

import (
	"splittool/format"
	"splittool/internal/run"
)

// OfInput returns the stage that has a task for each of a run's splits. With damage it has those before it, if any.
func OfInput(from *run.Stage, opts Options) (*Stage, error) {
	s := &Stage{Shuffle: Unknown, Phase: &Phase{Name: from.Noun, Starts: "at the job's input", Count: "one for each split"}}
	damage := eachInput(from, Options{}, func(Task) error { s.NumTasks++; return nil })
	if s.NumTasks == 0 && damage != nil {
		return nil, damage
	}
	if s.NumTasks > 0 && opts.Tasks {
		s.Tasks = func(use func(Task) error) (err error) {
			_ = eachInput(from, opts, func(t Task) error { err = use(t); return err }) // the damage is known
			return err
		}
	}
	return s, damage
}

// InputsOf returns a stage's splits for [Options.Splits]. Without opts.Tasks, it only counts them.
func InputsOf(from *run.Stage, opts Options) (tasks []Task, err error) {
	err = eachInput(from, opts, func(t Task) error {
		t.Hosts = run.Input{Hosts: t.Hosts}.Clone().Hosts
		tasks = append(tasks, t)
		return nil
	})
	return tasks, err
}

// eachInput calls use for each split, up to any damage. Its hosts are valid only during the call.
func eachInput(from *run.Stage, opts Options, use func(Task) error) error {
	_, err := from.Read(run.How{Again: true}, func(src format.Source) error {
		header, err := src.Header()
		if err != nil {
			return err
		}
		return format.Each(src, func(s *format.Split) error {
			t := Task{Partition: s.Index}
			if opts.Tasks && header.HasEntries() {
				t.Preference = Prefer(s.Locations)
			}
			if opts.Tasks && header.HasSplit {
				t.Splits = opts.Describe(s)
			}
			return use(t)
		})
	})
	return err
}
