package mapreduce

import (
	"cmp"

	"splittool/internal/conf"
	"splittool/internal/plan"
	"splittool/internal/render"
	"splittool/internal/run"
)

// Plan gives a job's maps, and then the reduces that its settings ask for. After damage it returns a plan and an error.
func Plan(r *run.Run, opts plan.Options) (*plan.Plan, error) {
	maps, damage := plan.OfInput(r.InputStage(), opts)
	if maps == nil {
		return nil, damage
	}
	settings, settingsErr := r.Settings, error(nil)
	if r.SettingsDamage != nil && settings.Get(conf.KeyReduces) == "" { // it may be in the damaged part
		settings, settingsErr = nil, r.SettingsDamage
	}
	p, err := addReduces(maps, settings, opts)
	if damage != nil {
		p.Warnings = append(p.Warnings, "the plan has only the splits that could be read")
	}
	return p, cmp.Or(damage, settingsErr, err)
}

// addReduces completes the plan. Without a config, or with an error, it has the maps alone.
func addReduces(maps *plan.Stage, config *conf.Conf, opts plan.Options) (*plan.Plan, error) {
	j := &plan.Job{ID: plan.Unknown, Action: config.Get(conf.KeyJobName), Stages: []*plan.Stage{maps}}
	p := &plan.Plan{Title: "MapReduce", Jobs: []*plan.Job{j}}
	j.Submitted = j.Stages
	if config == nil {
		p.Caveat = "No job.xml was read, so whether a reduce stage follows is unknown."
		return p, nil
	}
	_, class := config.InputFormat()
	maps.Phase.Starts += ", read by " + render.ShortClass(class)
	reduces, err := reduceStage(maps, config, opts)
	switch {
	case err != nil:
	case reduces.NumTasks == 0:
		maps.Kind, p.Caveat = plan.Result, conf.KeyReduces+" is 0, so the maps write the job's output."
	default:
		maps.Kind = plan.ShuffleMap
		j.Stages = append(j.Stages, reduces)
		j.Submitted = j.Stages
	}
	return p, err
}

func reduceStage(maps *plan.Stage, config *conf.Conf, opts plan.Options) (*plan.Stage, error) {
	const key = conf.KeyReduces
	s := &plan.Stage{
		ID: 1, Kind: plan.Result, Shuffle: plan.Unknown, Parents: []*plan.Stage{maps}, NumTasks: 1,
		Phase: &plan.Phase{
			Name:   "reduce",
			Starts: "at the shuffle of the maps' output",
			Count:  "Hadoop's default, as job.xml does not set " + key,
		},
	}
	if config.Get(key) != "" {
		n, ok := config.Int(key)
		if !ok || n < 0 || n > plan.MaxPartitions {
			return nil, plan.Invalid("job.xml: %s is %q: expected a number from 0 to %s",
				key, config.Get(key), render.Number(plan.MaxPartitions))
		}
		s.NumTasks, s.Phase.Count = int(n), "set by "+key+" in job.xml"
	}
	if !opts.Tasks {
		return s, nil
	}
	s.Tasks = func(use func(plan.Task) error) error {
		for i := range s.NumTasks {
			if err := use(plan.Task{Partition: i, Preference: plan.Prefer(nil)}); err != nil {
				return err
			}
		}
		return nil
	}
	return s, new(plan.Cost).List(s.NumTasks)
}
