package plan

import (
	"slices"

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

// eachInput calls use for each split, up to any damage.
func eachInput(from *run.Stage, opts Options, use func(Task) error) error {
	_, err := from.Read(run.How{Again: true}, func(src format.Source) error {
		header, err := src.Header()
		if err != nil {
			return err
		}
		return format.InBatches(src, func() format.Batch { return &inputBatch{header: header, opts: opts, use: use} })
	})
	return err
}

type inputBatch struct {
	header format.Header
	opts   Options
	use    func(Task) error
	tasks  []Task
}

func (b *inputBatch) Add(s *format.Split) {
	t := Task{Partition: s.Index}
	if b.opts.Tasks && b.header.HasEntries() {
		t.Preference = Prefer(slices.Clone(s.Locations))
	}
	if b.opts.Tasks && b.header.HasSplit {
		t.Splits = b.opts.Describe(s)
	}
	b.tasks = append(b.tasks, t)
}

func (b *inputBatch) Flush() error {
	for _, t := range b.tasks {
		if err := b.use(t); err != nil {
			return err
		}
	}
	b.tasks = b.tasks[:0]
	return nil
}
